"""The AI that plays Tandem."""

"""The rules of Tandem."""

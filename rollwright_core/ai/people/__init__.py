"""The opponent that errs like a person, at any strength."""

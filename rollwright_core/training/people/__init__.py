"""Fits the opponent that errs like a person, and sets its scale of PR."""

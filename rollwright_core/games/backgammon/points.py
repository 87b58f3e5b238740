"""The two places that are not points, in a player's own numbering, and the mark of a pin."""

OFF = 0
BAR = 25

PINNED = 0x81
"""Stands in place of the count of 1 where a checker is pinned. As a signed byte it is negative."""

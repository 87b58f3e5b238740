"""The two places that are not points, in a player's own numbering."""

OFF = 0
BAR = 25

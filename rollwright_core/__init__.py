"""The rules, the records and the AI of Rollwright's games, as a library."""

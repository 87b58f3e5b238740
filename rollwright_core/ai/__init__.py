"""The AI of each game, and the nets that they share."""

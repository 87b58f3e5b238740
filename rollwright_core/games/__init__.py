"""The rules of each game, behind one protocol."""

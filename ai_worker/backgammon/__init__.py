"""The backgammon AI."""

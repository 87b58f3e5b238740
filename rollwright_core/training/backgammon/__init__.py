"""Backgammon's self-play and learner."""

"""Tandem's self-play and learner."""

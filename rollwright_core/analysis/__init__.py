"""Analyses, rollouts and reviews: what to ask the workers, and what their answers add up to."""

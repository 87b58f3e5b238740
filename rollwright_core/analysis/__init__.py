"""Analyses, rollouts and reviews: what to ask the AI, and what its answers add up to."""

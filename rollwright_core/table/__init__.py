"""A game in progress as the service holds it: the rules' state, its dice, and its token."""

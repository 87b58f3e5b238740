"""Games written down move by move: their checking, their replay and their files."""

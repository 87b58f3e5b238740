"""Neural nets, for any game: running them, and keeping them in files."""

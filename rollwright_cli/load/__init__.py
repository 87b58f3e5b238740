"""The load generator: plays real games against a server, and measures how it copes."""

"""Play in the terminal: a frontend that knows the games only through the API."""

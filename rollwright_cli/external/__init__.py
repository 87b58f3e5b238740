"""GNU Backgammon's external-player protocol, answered through the API."""

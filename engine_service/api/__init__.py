"""Requests to rules and back. Nothing here knows which transport a call came by."""

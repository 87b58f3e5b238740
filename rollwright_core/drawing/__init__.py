"""Boards as SVG, drawn from the API's messages."""

"""Boards as SVG, with the layout and the colours of the elements in web/."""

"""SVG on standard input to PNG on standard output. A process, since resvg never frees the GIL.

A server may have no fonts, so the text is in the ASCII letters of Google's Roboto Medium, which is
under the Apache License 2.0.
"""

import os.path
import sys

from resvg_py import svg_to_bytes

if __name__ == "__main__":
    font = f"{os.path.dirname(__file__)}/roboto-ascii.ttf"  # noqa: PTH120
    svg = sys.stdin.buffer.read().decode()
    png = svg_to_bytes(svg, skip_system_fonts=True, font_files=[font], sans_serif_family="Roboto")
    sys.stdout.buffer.write(png)

"""SVG elements. Styles are attributes, since many programs that show SVG read no CSS."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import hypot
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

Point = tuple[float, float]
Theme = Mapping[str, str]

LEGEND_HEIGHT = 44

_PIPS = ((4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))
"""Each face of a die, as cells of a 3 x 3 grid."""


class Picture(NamedTuple):
    width: int
    height: int
    parts: Sequence[Iterable[Element]]


def element(name: str, *children: Element | Iterable[Element], **attributes: object) -> Element:
    """An underscore in an attribute's name stands for a hyphen, and `class_` for `class`."""
    written = {key.rstrip("_").replace("_", "-"): _text(value) for key, value in attributes.items()}
    parent = Element(name, written)
    for child in children:
        parent.extend([child] if isinstance(child, Element) else child)
    return parent


def text(words: object, x: float, y: float, **attributes: object) -> Element:
    """Words with their middle at a point."""
    label = element("text", x=x, y=y, dy=".35em", **attributes)
    label.text = str(words)
    return label


def square(x: float, y: float, side: float, **attributes: object) -> Element:
    return element("rect", x=x - side / 2, y=y - side / 2, width=side, height=side, **attributes)


def document(
    classes: str,
    label: str,
    width: int,
    height: int,
    *children: Element | Iterable[Element],
    scale: float = 1,
) -> str:
    """Stands alone as a file, or inside a page."""
    root = element(
        "svg",
        *children,
        xmlns="http://www.w3.org/2000/svg",
        class_=classes,
        width=round(width * scale),
        height=round(height * scale),
        viewBox=f"0 0 {width} {height}",
        role="img",
        aria_label=label,
        font_family="system-ui, sans-serif",
        text_anchor="middle",
    )
    return tostring(root, encoding="unicode")


def legend(
    entries: Sequence[tuple[str, str, bool]], top: int, width: int, theme: Theme
) -> Iterator[Element]:
    """A row under a board. Each player has a colour and words, and a ring if they must act."""
    y = top + LEGEND_HEIGHT / 2 - 4
    for index, (colour, words, acts) in enumerate(entries):
        x = 36 + index * (width - 36) / len(entries)
        yield element("circle", cx=x, cy=y, r=10, fill=colour, stroke=theme["label"])
        if acts:
            ring = {"fill": "none", "stroke": theme["mark"], "stroke_width": 3}
            yield element("circle", cx=x, cy=y, r=15, **ring)
        yield text(words, x + 24, y, fill=theme["label"], font_size=22, text_anchor="start")


def die(value: int, x: float, y: float, *, fill: str, rim: str, ink: str) -> Element:
    pips = [
        element("circle", cx=x + 12.5 * (cell % 3 - 1), cy=y + 12.5 * (cell // 3 - 1), r=4.6)
        for cell in _PIPS[value - 1]
    ]
    face = square(x, y, 48, rx=10, fill=fill, stroke=rim, stroke_width=1.5)
    return element("g", face, pips, class_="die", fill=ink)


def points(corners: Iterable[Point]) -> str:
    return " ".join(f"{_text(x)},{_text(y)}" for x, y in corners)


def arrow(start: Point, end: Point, theme: Theme) -> Element:
    length = hypot(end[0] - start[0], end[1] - start[1]) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    half = [(0, 4), (length - 20, 4), (length - 20, 12)]
    outline = [*half, (length, 0), *[(along, -across) for along, across in reversed(half)]]
    corners = [(start[0] + a * dx - b * dy, start[1] + a * dy + b * dx) for a, b in outline]
    return element(
        "polygon",
        class_="arrow",
        points=points(corners),
        fill=theme["best"],
        stroke=theme["outline"],
        stroke_width=2,
        stroke_linejoin="round",
    )


def _text(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else str(value)

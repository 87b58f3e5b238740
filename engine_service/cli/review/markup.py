"""HTML and SVG in which text is escaped unless it is markup that we made."""

from collections.abc import Iterable
from html import escape
from math import hypot

Point = tuple[float, float]


class Markup(str):
    """Text that is already safe."""


Content = str | Iterable["Content"]


def tag(name: str, classes: str = "", *content: Content, **attributes: object) -> Markup:
    """An element. An underscore in an attribute's name stands for a hyphen."""
    pairs = ({"class": classes} if classes else {}) | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(_value(value))}"' for key, value in pairs.items()
    )
    return Markup(f"<{name}{written}>{_joined(content)}</{name}>")


def svg(classes: str, label: str, width: int, height: int, *content: Content) -> Markup:
    box = f"0 0 {width} {height}"
    return tag("svg", classes, *content, viewBox=box, role="img", aria_label=label)


def points(corners: Iterable[Point]) -> str:
    return " ".join(f"{_value(x)},{_value(y)}" for x, y in corners)


def arrow(start: Point, end: Point, width: float) -> Markup:
    length = hypot(end[0] - start[0], end[1] - start[1]) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    neck = length - 3 * width
    half = [(0, width / 2), (neck, width / 2), (neck, 1.7 * width)]
    outline = [*half, (length, 0), *[(along, -across) for along, across in reversed(half)]]
    corners = [(start[0] + a * dx - b * dy, start[1] + a * dy + b * dx) for a, b in outline]
    return tag("polygon", "arrow", points=points(corners))


def _value(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else str(value)


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else escape(content)
    return "".join(map(_joined, content))

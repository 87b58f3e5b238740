"""SVG elements. Styles are attributes, since many programs that show SVG read no CSS."""

from collections.abc import Iterable, Iterator, Sequence
from math import hypot
from xml.etree.ElementTree import Element, tostring

Point = tuple[float, float]

LABEL_COLOUR = "#c9c2b4"
LEGEND_HEIGHT = 28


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


def document(
    classes: str, label: str, width: int, height: int, *children: Element | Iterable[Element]
) -> str:
    """Stands alone as a file, or inside a page."""
    root = element(
        "svg",
        *children,
        xmlns="http://www.w3.org/2000/svg",
        class_=classes,
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        aria_label=label,
        font_family="system-ui, sans-serif",
        text_anchor="middle",
    )
    return tostring(root, encoding="unicode")


def legend(entries: Sequence[tuple[str, str, bool]], top: int, width: int) -> Iterator[Element]:
    """A row under a board. Each player has a colour and words, and a ring if they must act."""
    y = top + LEGEND_HEIGHT / 2 - 3
    for index, (colour, words, acts) in enumerate(entries):
        x = 20 + index * (width - 20) / len(entries)
        yield element("circle", cx=x, cy=y, r=6, fill=colour)
        if acts:
            yield element("circle", cx=x, cy=y, r=9, fill="none", stroke="#fff", stroke_width=2)
        ink = "#fff" if acts else LABEL_COLOUR
        yield text(words, x + 15, y, fill=ink, font_size=12, text_anchor="start")


def points(corners: Iterable[Point]) -> str:
    return " ".join(f"{_text(x)},{_text(y)}" for x, y in corners)


def arrow(start: Point, end: Point, width: float) -> Element:
    length = hypot(end[0] - start[0], end[1] - start[1]) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    neck = length - 3 * width
    half = [(0, width / 2), (neck, width / 2), (neck, 1.7 * width)]
    outline = [*half, (length, 0), *[(along, -across) for along, across in reversed(half)]]
    corners = [(start[0] + a * dx - b * dy, start[1] + a * dy + b * dx) for a, b in outline]
    return element(
        "polygon",
        class_="arrow",
        points=points(corners),
        fill="#43e08d",
        stroke="#10151a",
        stroke_linejoin="round",
    )


def _text(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else str(value)

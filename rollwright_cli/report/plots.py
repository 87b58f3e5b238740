"""The pages' plots, as SVG that their style sheet colours."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import accumulate
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rollwright import Verdict
from rollwright_cli.report.season import Season, added
from rollwright_cli.report.words import anchor, grade
from rollwright_core.drawing.svg import Point, document, element, points, text

_WIDTH, _HEIGHT = 960, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, _WIDTH - 36, 12, _HEIGHT - 22


class _Axes(NamedTuple):
    x_labels: Sequence[str]
    """One for each point of a line."""
    y_labels: Mapping[float, str]

    def place(self, index: int, value: float) -> Point:
        x = _LEFT + (_RIGHT - _LEFT) * index / max(len(self.x_labels) - 1, 1)
        return x, _BOTTOM - (_BOTTOM - _TOP) * value / max(self.y_labels)

    def grid(self) -> Iterator[Element]:
        for value, label in self.y_labels.items():
            _, y = self.place(0, value)
            yield element("line", class_="grid", x1=_LEFT, x2=_RIGHT, y1=y, y2=y)
            yield text(label, _LEFT / 2 - 2, y, class_="axis")
        for index in range(0, len(self.x_labels), len(self.x_labels) // 10 + 1):
            yield text(self.x_labels[index], self.place(index, 0)[0], _HEIGHT - 7, class_="axis")

    def line(self, values: Sequence[float], classes: str) -> Element:
        places = [self.place(index, value) for index, value in enumerate(values)]
        return element("polyline", class_=f"line {classes}", points=points(places))

    def dot(self, index: int, value: float, classes: str, hint: str, target: str) -> Element:
        title, (x, y) = Element("title"), self.place(index, value)
        title.text = hint
        circle = element("circle", title, class_=f"dot {classes}", cx=x, cy=y, r=6)
        return element("a", circle, href=f"#{target}")


def win_chances(verdicts: Sequence[Verdict], listed: Container[str]) -> str:
    """Each player's chance after every decision. A listed mistake is a dot that links to it."""
    axes = _Axes(
        [f"{'turn ' * (not index)}{v.turn_index + 1}" for index, v in enumerate(verdicts)],
        {percent / 100: f"{percent}%" for percent in range(0, 101, 25)},
    )
    chances = list(zip(*(verdict.played.win_probabilities for verdict in verdicts), strict=True))
    lines = [axes.line(values, f"p{player}") for player, values in enumerate(chances)]
    dots = [
        axes.dot(
            index,
            chances[verdict.player][index],
            grade(verdict),
            f"Turn {verdict.turn_index + 1}: {grade(verdict)}, {verdict.loss:.3f}",
            anchor(verdict),
        )
        for index, verdict in enumerate(verdicts)
        if anchor(verdict) in listed
    ]
    label = "Each player's chance of winning, turn by turn"
    return document("plot", label, _WIDTH, _HEIGHT, axes.grid(), lines, dots)


def pr_over_time(season: Season) -> str:
    """Each file's PR as a dot that links to its row, and the PR so far as a line."""
    rated = [entry for entry in season.entries if entry.summary.decisions]
    step = ceil(max(entry.summary.pr for entry in rated) / 4) or 1
    axes = _Axes(
        [entry.day or str(number) for number, entry in enumerate(rated, 1)],
        {row * step: str(row * step) for row in range(5)},
    )
    dots = [
        axes.dot(
            index,
            entry.summary.pr,
            "file",
            f"{entry.file}: PR {entry.summary.pr:.1f}",
            f"{season.game}-file-{season.entries.index(entry) + 1}",
        )
        for index, entry in enumerate(rated)
    ]
    so_far = [total.pr for total in accumulate((entry.summary for entry in rated), added)]
    line = axes.line(so_far, "p1")
    return document("plot", "PR, file by file", _WIDTH, _HEIGHT, axes.grid(), line, dots)

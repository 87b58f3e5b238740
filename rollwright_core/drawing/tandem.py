"""A Tandem board, by default with south at the bottom."""

from collections.abc import Iterator
from string import ascii_lowercase
from xml.etree.ElementTree import Element

from rollwright_core.drawing.svg import (
    LEGEND_HEIGHT,
    Picture,
    Point,
    Theme,
    arrow,
    element,
    legend,
    square,
    text,
)
from rollwright_core.games.tandem.board import seats
from rollwright_core.games.tandem.standing import is_frozen, standings
from rollwright_core.games.tandem.state import Colour, Hole, Move, State

_HOLES = 25
_LAST = _HOLES - 1
_GAP = 28
_RIM, _MARGIN = 26, 46
_FIELD = _LAST * _GAP
_SIZE = _FIELD + 2 * _MARGIN
_MIDDLE = _SIZE / 2
_BAND = 7.5
"""Half the width of a fence's band."""


def board(state: State, move: Move | None, viewpoint: int | None, theme: Theme) -> Picture:
    # The colours are numbered round the board, so this brings the viewer's start to the bottom.
    turns = seats(state.players)[viewpoint or 0][0]
    parts = [
        _pegboard(state, turns, theme),
        legend(list(_standings(state, theme)), _SIZE, _SIZE, theme),
        _fences(state, turns, theme),
        _play(move, turns, theme) if move else (),
    ]
    return Picture(_SIZE, _SIZE + LEGEND_HEIGHT, parts)


def _place(hole: Hole, quarter_turns: int) -> Point:
    x, y = hole
    for _ in range(quarter_turns):
        x, y = _LAST - y, x
    return _MARGIN + x * _GAP, _MARGIN + _FIELD - y * _GAP


def _hue(colour: int, theme: Theme) -> str:
    return theme[Colour(colour).name.lower()]


def _pegboard(state: State, turns: int, theme: Theme) -> Iterator[Element]:
    yield square(_MIDDLE, _MIDDLE, _SIZE - 2 * _RIM, rx=6, fill=theme["pegboard"])
    for colour in (colour for seat in seats(state.players) for colour in seat):
        yield element(
            "path",
            d=f"M{_RIM} {_RIM}H{_SIZE - _RIM}l-34 34H{_RIM + 34}z",
            transform=f"rotate({90 * (colour - turns)} {_MIDDLE} {_MIDDLE})",
            fill=_hue(colour, theme),
            fill_opacity=0.3,
        )
    # A dash of almost no length, with round ends, is a hole.
    yield element(
        "path",
        d="".join(f"M{_MARGIN} {_MARGIN + row * _GAP}h{_FIELD + 1}" for row in range(_HOLES)),
        stroke=theme["hole"],
        stroke_width=5.5,
        stroke_linecap="round",
        stroke_dasharray=f"0.01 {_GAP - 0.01}",
    )
    labels = element("g", fill=theme["label"], font_size=17)
    for index in range(_HOLES):
        x, y = _place(Hole(index, index), turns)
        below, beside = (ascii_lowercase[index], str(index + 1))[:: -1 if turns % 2 else 1]
        labels.extend([text(below, x, _SIZE - _RIM / 2), text(beside, _RIM / 2, y)])
    yield labels


def _standings(state: State, theme: Theme) -> Iterator[tuple[str, str, bool]]:
    for player, seat in enumerate(standings(state)):
        acts = player == state.player and not state.result
        words = "out" if seat.resigned else f"{seat.progress:.0%}"
        if acts and state.dice:
            words += f", rolls {state.dice[0]}"
        yield _hue(seat.colours[0], theme), words, acts


def _fences(state: State, turns: int, theme: Theme) -> Iterator[Element]:
    for colour, fences in enumerate(state.fences):
        hue = _hue(colour, theme)
        for fence in fences:
            ends, frozen = [_place(peg, turns) for peg in fence], is_frozen(colour, fence)
            yield _band(*ends, fill=hue, fill_opacity=1 if frozen else 0.3, stroke=hue)
            for x, y in ends:
                # A peg shows its colour by shape and by an arrow too, for those who confuse hues.
                head = square(0, 0, 22, rx=4 if colour % 2 else 11, fill=hue)
                if frozen:
                    mark = element("path", d="M-5 .5l3.5 4l6.5 -8.5", fill="none", stroke_width=3)
                else:
                    heading = f"rotate({90 * (colour - turns)})"
                    mark = element("path", d="M0 -6l5 10l-5 -2.5l-5 2.5z", transform=heading)
                ink = theme["outline"]
                yield element(
                    "g", head, mark, transform=f"translate({x} {y})", fill=ink, stroke=ink
                )


def _band(start: Point, end: Point, **style: object) -> Element:
    """A fence lies along a row or a column."""
    (left, top), (right, bottom) = sorted((start, end))
    size = {"width": right - left + 2 * _BAND, "height": bottom - top + 2 * _BAND}
    return element("rect", x=left - _BAND, y=top - _BAND, **size, rx=_BAND, stroke_width=3, **style)


def _play(move: Move, turns: int, theme: Theme) -> Iterator[Element]:
    if move.start and move.end and move.anchor:
        end = _place(move.end, turns)
        style = {"fill": "none", "stroke": theme["peg-mark"], "stroke_dasharray": "5 4"}
        yield _band(_place(move.anchor, turns), end, **style)
        yield arrow(_place(move.start, turns), end, theme)

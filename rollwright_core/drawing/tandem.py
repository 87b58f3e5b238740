"""A Tandem board, by default with south at the bottom."""

from collections.abc import Iterator
from string import ascii_lowercase
from xml.etree.ElementTree import Element

from rollwright import Colour, Game, Hole, Move
from rollwright_core.drawing.svg import (
    LABEL_COLOUR,
    LEGEND_HEIGHT,
    Point,
    arrow,
    document,
    element,
    legend,
    points,
    text,
)

_HOLES = 25
_LAST = _HOLES - 1
_GAP = 16
_EDGE = 28
_FIELD = _LAST * _GAP
_SIZE = _FIELD + 2 * _EDGE
_PLAYER_COLOURS = ("#d09a2c", "#3b78c8", "#9a62c9", "#1fa3a0")


def board(game: Game, move: Move, viewer: int | None) -> str:
    # The colours are numbered round the board, so this brings the viewer's start to the bottom.
    turns = 0 if viewer is None else game.tandem.seats[viewer].colours[0] - Colour.COLOUR_SOUTH
    return document(
        "board tandem",
        "The position" + f", with the move {move.notation}" * bool(move.notation),
        _SIZE,
        _SIZE + LEGEND_HEIGHT,
        _grid(turns),
        legend(list(_standings(game)), _SIZE, _SIZE),
        _fences(game, turns),
        _play(game, move, turns),
    )


def _place(hole: Hole, quarter_turns: int) -> Point:
    x, y = hole.x, hole.y
    for _ in range(quarter_turns):
        x, y = _LAST - y, x
    return _EDGE + x * _GAP, _EDGE + _FIELD - y * _GAP


def _grid(turns: int) -> Iterator[Element]:
    yield element("rect", width=_SIZE, height=_SIZE + LEGEND_HEIGHT, rx=8, fill="#232b31")
    # A dash of almost no length, with round ends, is a hole.
    yield element(
        "path",
        d="".join(f"M{_EDGE} {_EDGE + row * _GAP}h{_FIELD + 1}" for row in range(_HOLES)),
        stroke="#56626c",
        stroke_width=3,
        stroke_linecap="round",
        stroke_dasharray=f"0.01 {_GAP - 0.01}",
    )
    labels = element("g", fill=LABEL_COLOUR, font_size=9)
    for index in range(_HOLES):
        x, y = _place(Hole(x=index, y=index), turns)
        below, beside = (ascii_lowercase[index], str(index + 1))[:: -1 if turns % 2 else 1]
        labels.extend([text(below, x, _SIZE - 12), text(beside, 12, y)])
    yield labels


def _standings(game: Game) -> Iterator[tuple[str, str, bool]]:
    for player, seat in enumerate(game.tandem.seats):
        acts = player == game.player and not game.HasField("result")
        words = "out" if seat.resigned else f"{seat.progress:.0%}"
        if acts and game.dice:
            words += f", rolls {game.dice[0]}"
        yield _PLAYER_COLOURS[player], words, acts


def _fences(game: Game, turns: int) -> Iterator[Element]:
    seats = game.tandem.seats
    owners = {colour: player for player, seat in enumerate(seats) for colour in seat.colours}
    for fence in game.tandem.fences:
        colour = _PLAYER_COLOURS[owners[fence.colour]]
        places = [_place(peg, turns) for peg in fence.pegs]
        yield element("polyline", points=points(places), stroke=colour, stroke_width=4)
        yield _pegs(places, fill=colour, stroke="#fff" if fence.frozen else "none")


def _pegs(places: list[Point], fill: str, stroke: str) -> Element:
    pegs = [element("circle", cx=x, cy=y, r=5) for x, y in places]
    return element("g", pegs, fill=fill, stroke=stroke, stroke_width=2)


def _play(game: Game, move: Move, turns: int) -> Iterator[Element]:
    if move.HasField("tandem"):
        play, colour = move.tandem, _PLAYER_COLOURS[game.player]
        places = [_place(play.anchor, turns), _place(play.to_hole, turns)]
        yield element(
            "polyline", points=points(places), stroke=colour, stroke_width=4, stroke_dasharray="4 3"
        )
        yield _pegs(places, fill="none", stroke=colour)
        yield arrow(_place(play.from_hole, turns), places[1], 3.5)

"""A Tandem board as SVG, with south at the bottom."""

from collections.abc import Iterator
from string import ascii_lowercase

from engine_service.cli.review.markup import Markup, Point, arrow, points, svg, tag
from rollwright import Game, Move
from rollwright.v1.tandem_pb2 import Hole

_HOLES = 25
_GAP = 16
_EDGE = 28
_FIELD = (_HOLES - 1) * _GAP
_SIZE = _FIELD + 2 * _EDGE


def board(game: Game, move: Move) -> Markup:
    label = f"The position, with the move {move.notation}"
    return svg("board tandem", label, _SIZE, _SIZE, _grid(), _fences(game), _play(game, move))


def _place(hole: Hole) -> Point:
    return _EDGE + hole.x * _GAP, _EDGE + _FIELD - hole.y * _GAP


def _grid() -> Iterator[Markup]:
    yield tag("rect", "frame", width=_SIZE, height=_SIZE, rx=8)
    # A dash of no length, with round ends, is a hole.
    rows = "".join(f"M{_EDGE} {_EDGE + row * _GAP}h{_FIELD + 1}" for row in range(_HOLES))
    yield tag("path", "holes", d=rows, stroke_dasharray=f"0 {_GAP}")
    for index in range(_HOLES):
        x, y = _place(Hole(x=index, y=index))
        yield tag("text", "number", ascii_lowercase[index], x=x, y=_SIZE - 12)
        yield tag("text", "number", str(index + 1), x=12, y=y)


def _fences(game: Game) -> Iterator[Markup]:
    seats = game.tandem.seats
    owners = {colour: player for player, seat in enumerate(seats) for colour in seat.colours}
    for fence in game.tandem.fences:
        yield _fence(f"p{owners[fence.colour]}{' frozen' * fence.frozen}", *fence.pegs)


def _fence(classes: str, *pegs: Hole) -> Markup:
    places = [_place(peg) for peg in pegs]
    band = tag("polyline", points=points(places))
    return tag("g", f"fence {classes}", band, [tag("circle", cx=x, cy=y, r=5) for x, y in places])


def _play(game: Game, move: Move) -> Iterator[Markup]:
    if move.HasField("tandem"):
        play = move.tandem
        yield _fence(f"p{game.player} coming", play.anchor, play.to_hole)
        yield arrow(_place(play.from_hole), _place(play.to_hole), 3.5)

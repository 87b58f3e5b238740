"""A backgammon board as SVG, from the side of the player who decides."""

from collections.abc import Iterator

from engine_service.cli.review.markup import Markup, Point, arrow, points, svg, tag
from engine_service.games.backgammon.points import BAR, OFF
from rollwright import Game, Move

_SIZE = 28
"""The width of a point, and of a checker."""
_EDGE = 20
_STACK = 5
_FIELD = 11 * _SIZE
_WIDTH, _HEIGHT = 15 * _SIZE + 20, _FIELD + 2 * _EDGE
_LEFT = _SIZE + 10
_TRAY = _WIDTH - _LEFT / 2


def board(game: Game, move: Move) -> Markup:
    return svg(
        "board backgammon",
        f"The position, with the move {move.notation}",
        _WIDTH,
        _HEIGHT,
        _frame(),
        _checkers(game, game.player),
        _checkers(game, 1 - game.player),
        _cube(game),
        _dice(game),
        _arrows(game, move),
    )


def _x(point: int) -> float:
    if point == BAR:
        return _LEFT + 6.5 * _SIZE
    column = point - 13 if point > 12 else 12 - point
    return _LEFT + (column + (column >= 6) + 0.5) * _SIZE


def _place(point: int, height: int, *, mine: bool = True) -> Point:
    """The middle of the checker that has `height` others under it."""
    offset = (min(height, _STACK - 1) + 0.5) * _SIZE
    if point == OFF:
        return _TRAY, _HEIGHT - _EDGE - 1.5 * _SIZE
    if point == BAR:
        return _x(BAR), _HEIGHT / 2 + (offset + 6) * (-1 if mine else 1)
    return _x(point), _EDGE + offset if point > 12 else _HEIGHT - _EDGE - offset


def _frame() -> Iterator[Markup]:
    yield tag("rect", "frame", width=_WIDTH, height=_HEIGHT, rx=8)
    for left in _LEFT, _LEFT + 7 * _SIZE:
        yield tag("rect", "felt", x=left, y=_EDGE, width=6 * _SIZE, height=_FIELD)
    for point in range(1, BAR):
        x, inward = _x(point), 1 if point > 12 else -1
        y = _HEIGHT / 2 - inward * _FIELD / 2
        corners = [(x - _SIZE / 2, y), (x + _SIZE / 2, y), (x, y + inward * 4.7 * _SIZE)]
        yield tag("polygon", "odd" if point % 2 else "even", points=points(corners))
        yield tag("text", "number", str(point), x=x, y=y - inward * _EDGE / 2)


def _checkers(game: Game, player: int) -> Iterator[Markup]:
    mine = player == game.player
    counts = game.backgammon.sides[player].checkers
    for own_point in range(1, BAR + 1):
        point = own_point if mine or own_point == BAR else BAR - own_point
        for height in range(min(counts[own_point], _STACK)):
            x, y = _place(point, height, mine=mine)
            yield tag("circle", f"checker side{player}", cx=x, cy=y, r=_SIZE / 2 - 1)
        if counts[own_point] > _STACK:
            yield tag("text", f"count on{player}", str(counts[own_point]), x=x, y=y)
    for height in range(counts[OFF]):
        y = _HEIGHT - _EDGE - 8 * (height + 1) if mine else _EDGE + 8 * height
        yield tag("rect", f"checker side{player}", x=_TRAY - 11, y=y, width=22, height=7, rx=2)


def _cube(game: Game) -> Iterator[Markup]:
    if game.backgammon.HasField("cube"):
        cube = game.backgammon.cube
        side = 0 if not cube.HasField("owner") else 1 if cube.owner == game.player else -1
        x, y = _LEFT / 2, _HEIGHT / 2 + side * (_FIELD / 2 - 14)
        yield tag("rect", "cube", x=x - 13, y=y - 13, width=26, height=26, rx=4)
        yield tag("text", "count on0", str(cube.value), x=x, y=y)


def _dice(game: Game) -> Iterator[Markup]:
    roller = game.backgammon.on_roll
    for index, die in enumerate(game.dice):
        x, y = _x(4) + index * _SIZE, _HEIGHT / 2
        yield tag("rect", f"checker side{roller}", x=x - 11, y=y - 11, width=22, height=22, rx=4)
        yield tag("text", f"count on{roller}", str(die), x=x, y=y)


def _arrows(game: Game, move: Move) -> Iterator[Markup]:
    counts = list(game.backgammon.sides[game.player].checkers)
    for step in move.backgammon.steps:
        counts[step.from_point] -= 1
        start = _place(step.from_point, counts[step.from_point])
        yield arrow(start, _place(step.to_point, counts[step.to_point]), 5)
        counts[step.to_point] += 1

"""A backgammon board, by default from the side of the player who must act."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rollwright import Game, Move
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
from rollwright_core.games.backgammon.points import BAR, OFF

_SIZE = 28
"""The width of a point, and of a checker."""
_EDGE = 20
_STACK = 5
_FIELD = 11 * _SIZE
_WIDTH, _HEIGHT = 15 * _SIZE + 20, _FIELD + 2 * _EDGE
_LEFT = _SIZE + 10
_TRAY = _WIDTH - _LEFT / 2
_CHECKER_COLOURS = ("#f0d79c", "#3b78c8")
_NUMBER_COLOURS = ("#1f2428", "#fff")
_POINT_COLOURS = ("#1b2e2b", "#4f6f66")


def board(game: Game, move: Move, viewer: int | None) -> str:
    viewer = game.player if viewer is None else viewer
    return document(
        "board backgammon",
        "The position" + f", with the move {move.notation}" * bool(move.notation),
        _WIDTH,
        _HEIGHT + LEGEND_HEIGHT,
        _frame(),
        legend([_standing(game, player) for player in (viewer, 1 - viewer)], _HEIGHT, _WIDTH),
        _checkers(game, viewer, near=True),
        _checkers(game, 1 - viewer, near=False),
        _cube(game, viewer),
        _dice(game, viewer),
        _arrows(game, move, near=game.player == viewer),
    )


def _x(point: int) -> float:
    if point == BAR:
        return _LEFT + 6.5 * _SIZE
    column = point - 13 if point > 12 else 12 - point
    return _LEFT + (column + (column >= 6) + 0.5) * _SIZE


def _place(own_point: int, height: int, near: bool) -> Point:
    """The middle of the checker that has `height` others under it."""
    offset = (min(height, _STACK - 1) + 0.5) * _SIZE
    if own_point == OFF:
        return _TRAY, _HEIGHT - _EDGE - 1.5 * _SIZE if near else _EDGE + 1.5 * _SIZE
    if own_point == BAR:
        return _x(BAR), _HEIGHT / 2 + (offset + 6) * (-1 if near else 1)
    point = own_point if near else BAR - own_point
    return _x(point), _EDGE + offset if point > 12 else _HEIGHT - _EDGE - offset


def _number(value: int, x: float, y: float, on_player: int) -> Element:
    size = min(13, 36 // len(str(value)))
    return text(value, x, y, fill=_NUMBER_COLOURS[on_player], font_size=size, font_weight=700)


def _frame() -> Iterator[Element]:
    yield element("rect", width=_WIDTH, height=_HEIGHT + LEGEND_HEIGHT, rx=8, fill="#3b2f28")
    for left in _LEFT, _LEFT + 7 * _SIZE:
        yield element("rect", x=left, y=_EDGE, width=6 * _SIZE, height=_FIELD, fill="#28413c")
    numbers = element("g", fill=LABEL_COLOUR, font_size=11)
    for point in range(1, BAR):
        x, inward = _x(point), 1 if point > 12 else -1
        y = _HEIGHT / 2 - inward * _FIELD / 2
        corners = [(x - _SIZE / 2, y), (x + _SIZE / 2, y), (x, y + inward * 4.7 * _SIZE)]
        yield element("polygon", points=points(corners), fill=_POINT_COLOURS[point % 2])
        numbers.append(text(point, x, y - inward * _EDGE / 2))
    yield numbers


def _standing(game: Game, player: int) -> tuple[str, str, bool]:
    table = game.backgammon
    words = f"{table.sides[player].pip_count} pips"
    if length := table.options.match_length:
        crawford = table.crawford_game and table.scores[player] == length - 1
        words += f", {table.scores[player]} of {length}" + ", Crawford" * crawford
    return _CHECKER_COLOURS[player], words, player == game.player and not game.HasField("result")


def _checkers(game: Game, player: int, near: bool) -> Iterator[Element]:
    counts = game.backgammon.sides[player].checkers
    side = element("g", class_=f"side{player}", fill=_CHECKER_COLOURS[player], stroke="#222")
    tall_stacks = []
    for point in range(1, BAR + 1):
        for height in range(min(counts[point], _STACK)):
            x, y = _place(point, height, near)
            side.append(element("circle", cx=x, cy=y, r=_SIZE / 2 - 1))
        if counts[point] > _STACK:
            tall_stacks.append(_number(counts[point], x, y, player))
    for height in range(counts[OFF]):
        y = _HEIGHT - _EDGE - 8 * (height + 1) if near else _EDGE + 8 * height
        side.append(element("rect", x=_TRAY - 11, y=y, width=22, height=7, rx=2))
    yield side
    yield from tall_stacks


def _cube(game: Game, viewer: int) -> Iterator[Element]:
    if not game.backgammon.HasField("cube"):
        return
    cube = game.backgammon.cube
    side = 0 if not cube.HasField("owner") else 1 if cube.owner == viewer else -1
    x, y, value = _LEFT / 2, _HEIGHT / 2 + side * (_FIELD / 2 - 14), cube.value
    if cube.offered:
        # It lies on the felt, at the right hand of the player who must answer.
        x, y = _x(9 if game.backgammon.on_roll == viewer else 4) + _SIZE / 2, _HEIGHT / 2
        value *= 2
    yield element("rect", class_="cube", x=x - 13, y=y - 13, width=26, height=26, rx=4, fill="#fff")
    yield _number(value, x, y, 0)


def _dice(game: Game, viewer: int) -> Iterator[Element]:
    """Each player rolls on their own right."""
    roller = game.backgammon.on_roll
    for index, die in enumerate(game.dice):
        x, y = _x(4 if roller == viewer else 10) + index * _SIZE, _HEIGHT / 2
        colour = _CHECKER_COLOURS[roller]
        yield element("rect", x=x - 11, y=y - 11, width=22, height=22, rx=4, fill=colour)
        yield _number(die, x, y, roller)


def _arrows(game: Game, move: Move, near: bool) -> Iterator[Element]:
    counts = list(game.backgammon.sides[game.player].checkers)
    for step in move.backgammon.steps:
        counts[step.from_point] -= 1
        start = _place(step.from_point, counts[step.from_point], near)
        yield arrow(start, _place(step.to_point, counts[step.to_point], near), 5)
        counts[step.to_point] += 1

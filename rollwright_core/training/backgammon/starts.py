"""Where training games start. Many start in kinds of game that self-play would seldom reach."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from rollwright_core.ai.backgammon.gammon_prices import HIGHEST_PRICE, set_gammon_price
from rollwright_core.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board
from rollwright_core.games.backgammon.board import STARTS
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Variant

_STANDARD, _NACKGAMMON, _HYPERGAMMON = (
    [point for point in range(BAR, OFF, -1) for _ in range(STARTS[variant][point])]
    for variant in (Variant.STANDARD, Variant.NACKGAMMON, Variant.HYPERGAMMON)
)


class Layout(NamedTuple):
    placed: Sequence[int]
    """Points that get a checker each, where the opponent has not taken them."""
    rest: Sequence[int] = (OFF,)
    """The points over which the other checkers are spread."""


Layouts = tuple[Layout, Layout]


def _points(*points: int) -> list[int]:
    return [*points, *points]


def _home_and_outfield(random: Random, farthest: int) -> Layout:
    made = random.sample([6, 6, 5, 5, 4, 4, 3, 2, 7, 8, 8, 9], random.randint(2, 6))
    return Layout(_points(*set(made)), range(random.choice([1, 2, 3, 4, 5]), farthest + 1))


def _sent_back(random: Random) -> Layouts:
    points = list(_STANDARD)
    for checker in random.sample(range(2, 15), random.randint(1, 6)):
        points[checker] = random.randint(20, BAR)
    return Layout(points), Layout(_STANDARD[random.randint(0, 2) :], range(4, 14))


def _backgame(random: Random) -> Layouts:
    """Two or three anchors, with anything from good timing to a crashed board."""
    anchors = random.sample([24, 23, 22, 21, 20], random.choice([2, 2, 2, 2, 3]))
    stragglers = random.choices(range(18, BAR + 1), k=random.choice([0, 0, 1, 1, 2, 3]))
    home = _home_and_outfield(random, random.choice([6, 8, 13, 13, 18]))
    if random.random() < 0.15:
        home = Layout([], range(1, random.randint(3, 7)))
    holder = Layout([*_points(*anchors), *stragglers, *home.placed], home.rest)
    return holder, _home_and_outfield(random, random.choice([8, 10, 13, 13, 18, 24]))


def _trapped(random: Random, behind: int) -> Layout:
    """A checker or three hit late, with the rest deep in the board or borne off."""
    back = random.choices(range(behind, BAR + 1), k=random.choice([1, 1, 1, 2, 2, 3]))
    off = [OFF] * random.choice([0, random.randint(0, 5), random.randint(0, 14)])
    return Layout([*back, *off], range(1, random.randint(3, 7)))


def _containment(random: Random) -> Layouts:
    return _trapped(random, 22), _home_and_outfield(random, random.choice([13, 18, 24]))


def _prime_to_roll_home(random: Random) -> Layouts:
    front = random.choice([random.randint(2, 6), random.randint(2, 16)])
    rear = front + random.randint(3, 5)
    prime = Layout(_points(*range(front, rear + 1)), range(front, min(rear + 10, BAR)))
    return _trapped(random, BAR + 1 - front), prime


def _anything(random: Random) -> Layouts:
    def side() -> Layout:
        leaning = random.uniform(-0.15, 0.4)
        odds = [math.exp(-leaning * point) for point in range(1, BAR + 1)]
        places = random.choices(range(1, BAR + 1), odds, k=random.randint(1, 11))
        return Layout([OFF] * random.choice([0, 0, random.randint(1, 14)]), places)

    return side(), side()


_SHARES: dict[Callable[[Random], Layouts], float] = {
    lambda _: (Layout(_STANDARD), Layout(_STANDARD)): 0.6,
    lambda _: (Layout(_NACKGAMMON), Layout(_NACKGAMMON)): 0.04,
    lambda _: (Layout(_HYPERGAMMON), Layout(_HYPERGAMMON)): 0.02,
    _sent_back: 0.06,
    _backgame: 0.11,
    _containment: 0.04,
    _prime_to_roll_home: 0.04,
    _anything: 0.09,
}


def _set_up(sides: Layouts, random: Random) -> list[bytearray]:
    counts = [bytearray(OPPONENT), bytearray(OPPONENT)]

    def free(index: int, points: Sequence[int]) -> list[int]:
        return [p for p in points if p in (OFF, BAR) or not counts[1 - index][BAR - p]]

    for index, side in enumerate(sides):
        for point in free(index, side.placed)[:15]:
            counts[index][point] += 1
    for index, side in enumerate(sides):
        for point in random.choices(free(index, side.rest) or [BAR], k=15 - sum(counts[index])):
            counts[index][point] += 1
    return counts


def _gammon_prices(random: Random) -> tuple[float, float]:
    anywhere = random.uniform(0, HIGHEST_PRICE), random.uniform(0, HIGHEST_PRICE)
    money, double_match_point, gammon_go = (1, 1), (0, 0), (HIGHEST_PRICE, 0)
    scores = [money, double_match_point, gammon_go, gammon_go[::-1], anywhere]
    return random.choices(scores, [0.62, 0.12, 0.04, 0.04, 0.18])[0]


def starting_boards(count: int, seed: int) -> Board:
    random = Random(seed)
    boards = np.zeros((count, BOARD_SIZE), np.uint8)
    kinds = random.choices(list(_SHARES), list(_SHARES.values()), k=count)
    for board, kind in zip(boards, kinds, strict=True):
        one, other = _set_up(kind(random), random)
        board[:] = memoryview(one + other if random.random() < 0.5 else other + one)
        for side, price in zip((0, OPPONENT), _gammon_prices(random), strict=True):
            set_gammon_price(board, side, price)
    return boards

"""Where training games start. Many start in kinds of game that self-play would seldom reach."""

import math
from collections.abc import Callable, Sequence
from itertools import zip_longest
from random import Random
from typing import NamedTuple

import numpy as np

from rollwright_core.ai.backgammon.gammon_prices import HIGHEST_PRICE, set_gammon_price
from rollwright_core.ai.backgammon.variants import set_mark
from rollwright_core.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board
from rollwright_core.games.backgammon.board import CHECKERS, STARTS
from rollwright_core.games.backgammon.points import BAR, OFF, PINNED
from rollwright_core.games.backgammon.state import Variant

_STANDARD, _NACKGAMMON, _HYPERGAMMON, _ALL_ON_HEAD = (
    [point for point in range(BAR, OFF, -1) for _ in range(STARTS[variant][point])]
    for variant in (Variant.STANDARD, Variant.NACKGAMMON, Variant.HYPERGAMMON, Variant.PLAKOTO)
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


def _three_anywhere(random: Random) -> Layouts:
    def side() -> Layout:
        farthest = random.choice([6, 12, BAR, BAR, BAR])
        odds = [3, *[1] * (farthest - 1), 3 if farthest == BAR else 1]
        points = random.choices(range(farthest + 1), odds, k=3)
        return Layout([BAR, *points] if random.random() < 0.2 else points, range(1, BAR + 1))

    return side(), side()


def _midway(random: Random) -> Layout:
    """Checkers that have come some of the way from the head, on a few points."""
    front = random.randint(1, 18)
    points = range(front, random.randint(front + 5, 24) + 1)
    return Layout([], random.choices(points, k=random.randint(4, 12)))


def _mothers_at_risk(random: Random) -> Layouts:
    """Plakoto's wins and draws by the mother, which good play seldom comes near."""

    def side() -> Layout:
        rest = _midway(random).rest
        attackers = random.choices(range(1, 10), [6, *[1] * 8], k=random.randint(1, 4))
        return Layout([24] * random.choice([1, 1, 1, 2, 2, 3, 6]) + attackers, rest)

    return side(), side()


def _pins(random: Random) -> Layouts:
    """One or two checkers pinned at any depth, and often the other side's too."""
    pinned = [random.sample(range(2, 24), random.choice(n)) for n in ([1, 1, 2], [0, 1, 1, 2])]
    one, other = (
        Layout([*pinned[index], *(BAR - point for point in pinned[1 - index])], rest)
        for index, rest in enumerate([_midway(random).rest, _midway(random).rest])
    )
    return one, other


def _prime_ahead(random: Random) -> Layouts:
    """Where both move the same way: checkers behind four to six of the other side's points."""
    rear = random.randint(6, 23)
    prime = [(point + 11) % 24 + 1 for point in range(rear - random.randint(3, 5), rear + 1)]
    behind = random.choices(range(rear + 1, min(rear + 6, 24) + 1), k=random.randint(1, 9))
    return Layout(prime, _midway(random).rest), Layout(behind, _midway(random).rest)


Shares = dict[Callable[[Random], Layouts], float]

_WITH_HITS: Shares = {
    lambda _: (Layout(_STANDARD), Layout(_STANDARD)): 0.59,
    lambda _: (Layout(_NACKGAMMON), Layout(_NACKGAMMON)): 0.04,
    _sent_back: 0.06,
    _backgame: 0.16,
    _containment: 0.04,
    _prime_to_roll_home: 0.04,
    _anything: 0.07,
}
_HITLESS: Shares = {
    lambda _: (Layout(_ALL_ON_HEAD), Layout(_ALL_ON_HEAD)): 0.55,
    lambda random: (_midway(random), _midway(random)): 0.08,
    _anything: 0.17,
}
_SHARES: dict[Variant, Shares] = {
    Variant.STANDARD: _WITH_HITS,
    Variant.HYPERGAMMON: {
        lambda _: (Layout(_HYPERGAMMON), Layout(_HYPERGAMMON)): 0.4,
        _three_anywhere: 0.6,
    },
    Variant.PORTES: _WITH_HITS,
    Variant.PLAKOTO: _HITLESS | {_mothers_at_risk: 0.15, _pins: 0.08},
    Variant.FEVGA: _HITLESS | {_prime_ahead: 0.12},
    Variant.LONG_NARDI: _HITLESS | {_prime_ahead: 0.12},
}


def _set_up(variant: Variant, sides: Layouts, random: Random) -> list[bytearray]:
    counts = [bytearray(OPPONENT), bytearray(OPPONENT)]
    left = [CHECKERS[variant]] * 2
    same_direction, hits = variant.same_direction, variant.hits

    def place(index: int, point: int) -> None:
        mine, theirs = counts[index], counts[1 - index]
        facing = (point + 11) % 24 + 1 if same_direction else BAR - point
        if not left[index] or mine[point] == PINNED or (point == BAR and not hits):
            return
        if point == OFF and mine[OFF] == CHECKERS[variant] - 1:
            return
        if OFF < point < BAR and theirs[facing]:
            if variant is not Variant.PLAKOTO or theirs[facing] not in (1, PINNED):
                return
            theirs[facing] = PINNED
        mine[point] += 1
        left[index] -= 1

    # In turns, so that in Plakoto either side may pin the other.
    for points in zip_longest(sides[0].placed, sides[1].placed):
        for index, point in enumerate(points):
            if point is not None:
                place(index, point)
    for index, side in enumerate(sides):
        for point in random.choices(side.rest, k=3 * left[index]):
            place(index, point)
        while left[index]:
            place(index, random.randint(1, BAR))
    return counts


def _gammon_prices(random: Random) -> tuple[float, float]:
    anywhere = random.uniform(0, HIGHEST_PRICE), random.uniform(0, HIGHEST_PRICE)
    money, double_match_point, gammon_go = (1, 1), (0, 0), (HIGHEST_PRICE, 0)
    scores = [money, double_match_point, gammon_go, gammon_go[::-1], anywhere]
    return random.choices(scores, [0.62, 0.12, 0.04, 0.04, 0.18])[0]


def starting_boards(variant: Variant, count: int, seed: int) -> Board:
    random, shares = Random(seed), _SHARES[variant]
    boards = np.zeros((count, BOARD_SIZE), np.uint8)
    kinds = random.choices(list(shares), list(shares.values()), k=count)
    for board, kind in zip(boards, kinds, strict=True):
        one, other = _set_up(variant, kind(random), random)
        board[:] = memoryview(one + other if random.random() < 0.5 else other + one)
        for side, price in zip((0, OPPONENT), _gammon_prices(random), strict=True):
            set_gammon_price(board, side, price)
    set_mark(boards, variant)
    return boards

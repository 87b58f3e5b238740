"""The names of backgammon's inputs, and their places. Each group is there once for each side."""

from enum import IntEnum, auto
from typing import Any

from rollwright_core.games.backgammon.points import BAR

PLANES = ("BLOT", "POINT", "SPARE", "MORE_SPARES")
"""Each has an input for every point and the bar."""


class Inputs(IntEnum):
    """A group of inputs, numbered from 0."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> int:
        return count


class Quick(Inputs):
    """What every net reads."""

    CHECKERS_OFF = auto()
    ANY_OFF = auto()
    PIPS = auto()
    PIPS_TO_HOME = auto()
    CROSSOVERS = auto()
    BACK_CHECKER = auto()
    HOME_POINTS = auto()
    DIRECT_SHOTS = auto()
    BACK_CHECKER_BLOCKED = auto()
    BLOTS_TO_HIT = auto()
    ODD_TO_BEAR_OFF = auto()


class Tactics(Inputs):
    """What the side's rolls can do, and how it stands to the other's blocks."""

    HITS = auto()
    SAFE_HITS = auto()
    DOUBLE_HITS = auto()
    PIPS_TAKEN = auto()
    POINTS_MADE = auto()
    POINTS_MADE_ON_BLOTS = auto()
    CANNOT_PLAY_1 = auto()
    CANNOT_PLAY_2 = auto()
    CANNOT_PLAY_3 = auto()
    CANNOT_PLAY_4 = auto()
    CANNOT_PLAY_5 = auto()
    CANNOT_PLAY_6 = auto()
    CONTAINMENT = auto()
    CONTAINMENT_AHEAD = auto()
    ESCAPES = auto()
    PIPS_TO_BREAK_CONTACT = auto()
    MOBILITY = auto()
    PRIME_AHEAD = auto()
    STUCK_ON_BAR = auto()
    BEST_ANCHOR = auto()
    EXTRA_ANCHORS = auto()
    TIMING = auto()
    BURIED_CHECKERS = auto()
    POINTS_TO_CLEAR = auto()


class Endgame(Inputs):
    """What decides backgames, containment and bearing off against contact."""

    GAMMON_PRICE = auto()
    ODD_ON_BACK_POINT = auto()
    ODD_ON_BACK_TWO = auto()
    GAP_AHEAD_OF_BACK = auto()
    SECOND_CHECKER = auto()
    CHECKERS_BACK = auto()
    LIVE_CHECKERS = auto()
    AT_EDGE_OF_PRIME = auto()


def both_sides(names: list[str]) -> list[str]:
    return [f"{side} {name}" for side in ("MINE", "THEIRS") for name in names]


def for_each_point(name: str) -> list[str]:
    return [f"{name} {point}" for point in range(1, BAR)]


PLANE_NAMES = both_sides([f"{plane} {point}" for plane in PLANES for point in range(1, BAR + 1)])
QUICK_NAMES = [
    *PLANE_NAMES,
    *both_sides(list(Quick.__members__)),
    "RACE_LEAD",
    "OVERLAP",
]
ALL_NAMES = [
    *QUICK_NAMES,
    *both_sides(list(Tactics.__members__)),
    *both_sides(list(Endgame.__members__)),
]

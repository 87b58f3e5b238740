"""The match equity table, worked out backwards from the end of the match with the cube model."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ai_worker.backgammon.cubeful import (
    CENTRED,
    CUBE_LEVELS,
    EQUITY,
    EVALUATION_SIZE,
    Stakes,
    fill_equities,
)
from ai_worker.backgammon.evaluator import OUTCOMES, POINTS_WON
from engine_service.games.backgammon.state import Rules

Table = NDArray[np.float64]

# All four are measured in self-play by `python -m benchmarks.backgammon.match_constants`.
GAMMON_RATE = 0.274
BACKGAMMON_RATE = 0.014
"""The shares of cubeless wins from the start. Gammons include backgammons."""

EFFICIENCY = 0.76
"""The cube's, over a whole game: more than from a position that is already sharp."""

FREE_DROP = 0.025
"""The share of the trailer's chances lost when the leader may drop a double at no cost."""

_WINS = np.array([1 - GAMMON_RATE, GAMMON_RATE - BACKGAMMON_RATE, BACKGAMMON_RATE])
_AT_THE_START = np.concatenate([_WINS[::-1], _WINS]) / 2
_LEVELS = 1 << np.arange(CUBE_LEVELS)


def points_at_stake(rules: Rules, cube: int) -> NDArray[np.int64]:
    """The points won, or lost if negative, by level of the cube and outcome."""
    sizes = POINTS_WON if rules.gammons else np.sign(POINTS_WON)
    return np.outer(cube * _LEVELS, sizes).astype(np.int64)


def doubling_rights(rules: Rules, cube: int, away: tuple[int, int]) -> NDArray[np.bool_]:
    """By player and level of the cube: whether it is alive."""
    limits = [min(rules.cube_limit, points or rules.cube_limit) for points in away]
    rights = (cube * _LEVELS < np.array(limits)[:, None]) & rules.cube
    # Only in money play is each level of the cube just like the last.
    rights[:, -1] &= not rules.match_length
    return rights


def match_chances(table: Table, points: NDArray[np.int64], away: tuple[int, int]) -> Table:
    """The first player's chances of the match once they have won or lost `points`."""
    mine = np.maximum(away[0] - np.maximum(points, 0), 0)
    theirs = np.maximum(away[1] + np.minimum(points, 0), 0)
    chances: Table = table[int(1 in away), mine, theirs]
    return chances


@lru_cache(maxsize=64)
def match_equities(rules: Rules) -> Table:
    """The chances of the match as a game starts.

    Indexed by whether anyone was already a point away in the game before, and then by the points
    that the player and their opponent need.
    """
    size = rules.match_length + 1
    table = np.full((2, size, size), 0.5)
    table[:, 0, 1:], table[:, 1:, 0] = 1, 0
    points = points_at_stake(rules, 1)
    for behind in range(2, size):
        # After the Crawford game the trailer doubles at once.
        doubled = int(rules.cube and rules.cube_limit > 1)
        chance = match_chances(table, points[doubled], (behind, 1)) @ _AT_THE_START
        chance *= 1 - FREE_DROP * (doubled and behind % 2 == 0)
        table[:, behind, 1], table[:, 1, behind] = chance, 1 - chance
        if rules.crawford:
            chance = match_chances(table, points[0], (behind, 1)) @ _AT_THE_START
            table[0, behind, 1], table[0, 1, behind] = chance, 1 - chance

    evaluation = np.zeros(EVALUATION_SIZE)
    evaluation[:OUTCOMES] = _AT_THE_START
    for behind in range(3, size):
        for ahead in range(2, behind):
            payoffs = match_chances(table, points, (behind, ahead))[None]
            stakes = Stakes(payoffs, doubling_rights(rules, 1, (behind, ahead)), CENTRED, 0)
            fill_equities(stakes, 0, EFFICIENCY, evaluation)
            table[0, behind, ahead], table[0, ahead, behind] = (
                evaluation[EQUITY],
                1 - evaluation[EQUITY],
            )
    return table

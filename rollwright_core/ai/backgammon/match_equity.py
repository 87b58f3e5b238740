"""The match equity table, worked out backwards from the end of the match with the cube model."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.cubeful import (
    CENTRED,
    CUBE_LEVELS,
    EQUITY,
    EVALUATION_SIZE,
    Stakes,
    fill_equities,
)
from rollwright_core.ai.backgammon.evaluator import OUTCOMES, POINTS_WON
from rollwright_core.ai.backgammon.normal import expected_excess
from rollwright_core.games.backgammon.state import Rules

Table = NDArray[np.float64]

# These four are measured in self-play by `python -m benchmarks.backgammon.match_constants`.
GAMMON_RATE = 0.274
BACKGAMMON_RATE = 0.014
"""The shares of cubeless wins from the start. Gammons include backgammons."""

EFFICIENCY = 0.76
"""The cube's, over a whole game: more than from a position that is already sharp."""

FREE_DROP = 0.025
"""The share of the trailer's chances lost, at 2-away, to the leader's right to drop at no cost."""

GAMMON_GO_RATE = 0.29
"""Stands for `GAMMON_RATE` once the leader needs one point, and only the trailer's gammons count.

It follows from the published worth of the Crawford game at 2-away: 32.3% in Kazaross XG2.
"""

_FIRST_DOUBLE_SPREAD = FREE_DROP * math.sqrt(2 * math.pi)
"""Of the trailer's chances when they can first double, as a share of them."""
_CUBE_VALUES = 1 << np.arange(CUBE_LEVELS)


def _even_game(gammon_rate: float) -> Table:
    wins = np.array([1 - gammon_rate, gammon_rate - BACKGAMMON_RATE, BACKGAMMON_RATE])
    chances: Table = np.concatenate([wins[::-1], wins]) / 2
    return chances


def points_at_stake(rules: Rules, cube: int) -> NDArray[np.int64]:
    """The points won, or lost if negative, by level of the cube and outcome."""
    sizes = POINTS_WON if rules.gammons else np.sign(POINTS_WON)
    return np.outer(cube * _CUBE_VALUES, sizes).astype(np.int64)


def doubling_rights(rules: Rules, cube: int, away: tuple[int, int]) -> NDArray[np.bool_]:
    """By player and level of the cube: whether it is alive."""
    limits = [min(rules.cube_limit, points or rules.cube_limit) for points in away]
    rights = (cube * _CUBE_VALUES < np.array(limits)[:, None]) & rules.cube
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
    gammon_go = _even_game(GAMMON_GO_RATE)
    for behind in range(2, size):
        # After the Crawford game the trailer doubles at once.
        doubled = int(rules.cube and rules.cube_limit > 1)
        chance = float(match_chances(table, points[doubled], (behind, 1)) @ gammon_go)
        if doubled:
            # The leader drops if the first rolls leave a take worse than the next score. A drop
            # uses up the free one, which is why it is worth less the longer the trailer's way.
            dropped = table[1, behind - 1, 1]
            chance -= expected_excess(dropped - chance, _FIRST_DOUBLE_SPREAD * chance)
        table[:, behind, 1], table[:, 1, behind] = chance, 1 - chance
        if rules.crawford:
            chance = float(match_chances(table, points[0], (behind, 1)) @ gammon_go)
            table[0, behind, 1], table[0, 1, behind] = chance, 1 - chance

    evaluation = np.zeros(EVALUATION_SIZE)
    evaluation[:OUTCOMES] = _even_game(GAMMON_RATE)
    for behind in range(3, size):
        for ahead in range(2, behind):
            payoffs = match_chances(table, points, (behind, ahead))[None]
            rights = doubling_rights(rules, 1, (behind, ahead))
            stakes = Stakes(payoffs, rights, CENTRED, beavers=False, serial=0)
            fill_equities(stakes, 0, EFFICIENCY, evaluation)
            table[0, behind, ahead], table[0, ahead, behind] = (
                evaluation[EQUITY],
                1 - evaluation[EQUITY],
            )
    return table

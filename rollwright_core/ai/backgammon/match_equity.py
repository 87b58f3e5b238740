"""The match equity table, worked out backwards from the end of the match with the cube model."""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.cubeful import (
    CENTRED,
    CUBE_LEVELS,
    EQUITY,
    EVALUATION_SIZE,
    Stakes,
    fill_equities,
    plain_terms,
)
from rollwright_core.ai.backgammon.evaluator import (
    LOSE_BACKGAMMON,
    OUTCOMES,
    POINTS_WON,
    WIN_BACKGAMMON,
)
from rollwright_core.ai.backgammon.normal import expected_excess
from rollwright_core.games.backgammon.state import TAVLI_GAMES, Rules, Variant

Table = NDArray[np.float64]


class Endings(NamedTuple):
    """How a game ends from its start, without the cube."""

    gammons: float
    """The share of wins that are worth two points or more."""
    backgammons: float
    starter_wins: float
    """The chance of the last game's winner, who starts; or a half, where they roll for it."""


# `python -m benchmarks.backgammon.variants rates` measures these by self-play.
ENDINGS = {
    Variant.STANDARD: Endings(0.274, 0.014, 0.5),
    Variant.NACKGAMMON: Endings(0.269, 0.012, 0.5),
    Variant.HYPERGAMMON: Endings(0.582, 0.038, 0.5),
    Variant.PORTES: Endings(0.278, 0, 0.522),
    Variant.PLAKOTO: Endings(0.43, 0, 0.528),
    Variant.FEVGA: Endings(0.18, 0, 0.582),
    Variant.LONG_NARDI: Endings(0.238, 0, 0.59),
}

# The next two are backgammon's, from `python -m benchmarks.backgammon.match_constants`.
EFFICIENCY = 0.76
"""The cube's, over a whole game: more than from a position that is already sharp."""

FREE_DROP = 0.025
"""The share of the trailer's chances lost, at 2-away, to the leader's right to drop at no cost."""

GAMMON_GO_GAIN = 0.29 / 0.274
"""How much likelier gammons are once the leader needs one point, and only the trailer's count.

It follows from the published worth of the Crawford game at 2-away: 32.3% in Kazaross XG2.
"""

_FIRST_DOUBLE_SPREAD = FREE_DROP * math.sqrt(2 * math.pi)
"""Of the trailer's chances when they can first double, as a share of them."""
_CUBE_VALUES = 1 << np.arange(CUBE_LEVELS)


def games_of(rules: Rules) -> tuple[Variant, ...]:
    """The games that a match plays in turn."""
    return TAVLI_GAMES if rules.variant is Variant.TAVLI else (rules.variant,)


def _from_the_start(game: Variant, gain: float = 1.0) -> Table:
    """The starter's chance of each outcome. Draws are too few to count."""
    gammons, backgammons, starter_wins = ENDINGS[game]
    sizes = np.array([1 - gain * gammons, gain * gammons - backgammons, backgammons])
    return np.concatenate([(1 - starter_wins) * sizes[::-1], starter_wins * sizes])


def points_at_stake(rules: Rules, game: Variant, cube: int) -> NDArray[np.int64]:
    """The points won, or lost if negative, by level of the cube and outcome."""
    most = game.largest_win if rules.gammons else 1
    sizes = POINTS_WON.clip(-most, most)
    if game is Variant.PLAKOTO:
        sizes[[LOSE_BACKGAMMON, WIN_BACKGAMMON]] = 0
    return np.outer(cube * _CUBE_VALUES, sizes).astype(np.int64)


def doubling_rights(rules: Rules, cube: int, away: tuple[int, int]) -> NDArray[np.bool_]:
    """By player and level of the cube: whether it is alive."""
    limits = [min(rules.cube_limit, points or rules.cube_limit) for points in away]
    rights = (cube * _CUBE_VALUES < np.array(limits)[:, None]) & rules.cube
    # Only in money play is each level of the cube just like the last.
    rights[:, -1] &= not rules.match_length
    return rights


def match_chances(table: Table, points: NDArray[np.int64], away: tuple[int, int]) -> Table:
    """The first player's chances of the match once they have won or lost `points`.

    `table` is that of the next game. The winner starts it, and after a draw either may.
    """
    mine = np.maximum(away[0] - np.maximum(points, 0), 0)
    theirs = np.maximum(away[1] + np.minimum(points, 0), 0)
    table, starts = table[int(1 in away)], (np.sign(points) + 1) / 2
    chances: Table = starts * table[mine, theirs] + (1 - starts) * (1 - table[theirs, mine])
    return chances


def match_equities(rules: Rules, rotation: int = 0) -> Table:
    """The chances of the match for the player who starts a game: in Tavli, that of `rotation`.

    Indexed by whether anyone was already a point away in the game before, and then by the points
    that the player and their opponent need.
    """
    tables = _tables(rules)
    table: Table = tables[rotation % len(tables)]
    return table


@lru_cache(maxsize=64)
def _tables(rules: Rules) -> Table:
    games, size = games_of(rules), rules.match_length + 1
    tables = np.full((len(games), 2, size, size), 0.5)
    tables[..., 0, 1:], tables[..., 1:, 0] = 1, 0
    points = [points_at_stake(rules, game, 1) for game in games]
    evaluations = np.zeros((len(games), EVALUATION_SIZE))
    evaluations[:, :OUTCOMES] = [_from_the_start(game) for game in games]
    for away in sorted(product(range(1, size), range(1, size)), key=sum):
        for at, game in enumerate(games):
            later = tables[(at + 1) % len(games)]
            if 1 in away:
                chances = _with_a_point_to_go(rules, game, later, away)
            else:
                payoffs = match_chances(later, points[at], away)[None]
                rights = doubling_rights(rules, 1, away)
                stakes = Stakes(payoffs, rights, CENTRED, beavers=False, serial=0)
                fill_equities(stakes, 0, plain_terms(EFFICIENCY), evaluations[at])
                chances = evaluations[at, EQUITY]
            tables[at, :, away[0], away[1]] = chances
    return tables


def _with_a_point_to_go(rules: Rules, game: Variant, later: Table, away: tuple[int, int]) -> Table:
    """The starter's chances, if nobody was a point away before this game and if anyone was."""
    behind, trailer_starts = max(away), away[1] == 1
    odds = _from_the_start(game, GAMMON_GO_GAIN)[:: 1 if trailer_starts else -1]
    undoubled, doubled = match_chances(later, points_at_stake(rules, game, 1)[:2], (behind, 1))
    first = afterwards = float(undoubled @ odds)
    if rules.cube and rules.cube_limit > 1 and behind > 1:
        # After the Crawford game the trailer doubles at once. The leader drops if the first rolls
        # leave a take worse than the next score. A drop uses up the free one, which is why it is
        # worth less the longer the trailer's way.
        afterwards, dropped = float(doubled @ odds), later[1, behind - 1, 1]
        afterwards -= expected_excess(dropped - afterwards, _FIRST_DOUBLE_SPREAD * afterwards)
    chances = np.array([first if rules.crawford else afterwards, afterwards])
    return chances if trailer_starts else 1 - chances

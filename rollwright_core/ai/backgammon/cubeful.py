"""From cubeless chances to equities with the cube, for money and for matches alike.

As in Janowski's model, a cube is worth a share of what it would be if every double came exactly
at the opponent's take point. The share varies with the position: `cube_net` gives its terms.

An evaluation is one player's view of a position: their `OUTCOMES` chances, then their equity with
the cube as it is, and after each of the next `DOUBLES_AHEAD` doubles with either player owning it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.evaluator import LOSE, OUTCOMES, WIN
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.kernels import kernel

Evaluation = NDArray[np.float64]

DOUBLES_AHEAD = 3
CUBE_LEVELS = 6
"""How many values of the cube the take points allow for, starting with the present one.

If the cube can still be turned at the last of them, it is taken to have no limit.
"""
EQUITY = OUTCOMES
EVALUATION_SIZE = EQUITY + 1 + 2 * DOUBLES_AHEAD
CENTRED = 2

_TERMS_A_SIDE = 8
TERMS = 2 * _TERMS_A_SIDE
"""How efficient a cube is: the terms of `_share` for the player on roll, and then the other's."""
_MOST_EFFICIENT = 1.5
"""More than 1 is possible, since the perfect cube supposes that gammon rates never change."""


class Stakes(NamedTuple):
    """What is being played for."""

    payoffs: NDArray[np.float64]
    """By player, level of the cube and outcome: what it is worth to that player."""
    may_double: NDArray[np.bool_]
    """By player and level, whoever owns the cube."""
    owner: int
    """A player, or `CENTRED`."""
    beavers: bool
    """Whether a double of the present cube may be beavered."""
    serial: int
    """Tells these stakes from any others in the search's cache."""


@kernel
def slot(level: int, owner: int) -> int:
    """Where an evaluation holds the equity after `level` more doubles."""
    return EQUITY + 2 * level - 1 + owner if level else EQUITY


@kernel
def _between(x: float, start: tuple[float, float], end: tuple[float, float]) -> float:
    return start[1] + (end[1] - start[1]) * (x - start[0]) / max(end[0] - start[0], 1e-12)


def plain_terms(efficiency: float) -> Floats:
    """Janowski's own model, in which the cube is worth one share of a perfect one everywhere."""
    terms = np.zeros(TERMS, np.float32)
    terms[[0, _TERMS_A_SIDE]] = efficiency
    return terms


@kernel
def _nearness(chance: float, start: float, point: float, end: float) -> float:
    """1 at `point`, and falling evenly to 0 at either end."""
    rising = (chance - start) / max(point - start, 1e-12)
    falling = (end - chance) / max(end - point, 1e-12)
    return max(min(rising, falling), 0.0)


@kernel
def _share(
    terms: Floats, near: float, past: bool, safety: float, centred: bool, rival: float
) -> float:
    """What a side's right to double is worth, as a share of a perfect cube's at their cash point.

    `near` is their nearness to that point, and `rival` the other side's to theirs. `safety` is
    what a double stands to gain less what it risks, from -1 to 1.
    """
    efficiency = terms[0] + terms[1] * (near * near) ** 2 + terms[2] * safety + terms[3] * centred
    efficiency += (1 - near) * ((terms[4] if past else terms[5]) + terms[6] * safety)
    return float(near * min(max(efficiency, 0.0), _MOST_EFFICIENT) + terms[7] * rival)


@kernel
def fill_without_cube(stakes: Stakes, player: int, evaluation: Evaluation) -> None:
    """As `fill_equities`, where nobody can ever double."""
    for level in range(DOUBLES_AHEAD + 1):
        equity = 0.0
        for outcome in range(OUTCOMES):
            equity += stakes.payoffs[player, level, outcome] * evaluation[outcome]
        for owner in range(2):
            evaluation[slot(level, owner)] = equity


@kernel
def fill_equities(stakes: Stakes, player: int, terms: Floats, evaluation: Evaluation) -> None:
    """Work out the equities of an evaluation from its chances, supposing no double just now."""
    wins = evaluation[WIN] + evaluation[WIN + 1] + evaluation[WIN + 2]
    losses = evaluation[LOSE] + evaluation[LOSE - 1] + evaluation[LOSE - 2]
    chance, per_win, per_loss = wins / (wins + losses), 1 / max(wins, 1e-12), 1 / max(losses, 1e-12)
    # Each is a chance of winning and the equity there.
    lost = won = dropped = cashed = (0.0, 0.0)
    for level in range(CUBE_LEVELS - 1, -1, -1):
        payoffs = stakes.payoffs[player, level]
        win, loss = payoffs[WIN], payoffs[LOSE]
        for size in range(1, 3):
            win += (payoffs[WIN + size] - payoffs[WIN]) * evaluation[WIN + size] * per_win
            loss += (payoffs[LOSE - size] - payoffs[LOSE]) * evaluation[LOSE - size] * per_loss
        if level == CUBE_LEVELS - 1:
            # With no limit, each level is the last one doubled, and has the same two points.
            span = win - loss + payoffs[WIN] / 2
            cash_point, take_point = (payoffs[WIN] - loss) / span, (payoffs[LOSE] / 2 - loss) / span
        else:
            cash_point = _between(payoffs[WIN], (dropped[1], dropped[0]), (won[1], won[0]))
            take_point = _between(payoffs[LOSE], (lost[1], lost[0]), (cashed[1], cashed[0]))
        gain, risk = won[1] - win, loss - lost[1]
        lost, won = (0.0, loss), (1.0, win)
        cashed = (cash_point, payoffs[WIN]) if stakes.may_double[player, level] else won
        dropped = (take_point, payoffs[LOSE]) if stakes.may_double[1 - player, level] else lost
        for choice in range(0 if level > DOUBLES_AHEAD else 2 if level else 1):
            owner = choice if level else stakes.owner
            low = lost if owner == player else dropped
            high = won if owner == 1 - player else cashed
            # A perfect cube is worth most at the point where it is turned.
            mine = high[1] - loss - high[0] * (win - loss)
            theirs = low[1] - loss - low[0] * (win - loss)
            near_high = _nearness(chance, low[0], high[0], 1.0) if high[0] < 1 else 0.0
            near_low = _nearness(chance, 0.0, low[0], high[0]) if low[0] > 0 else 0.0
            safety, centred = (gain - risk) / max(gain + risk, 1e-12), low[0] > 0 and high[0] < 1
            mine *= _share(terms, near_high, chance > high[0], safety, centred, near_low)
            theirs *= _share(
                terms[_TERMS_A_SIDE:], near_low, chance < low[0], -safety, centred, near_high
            )
            equity = loss + chance * (win - loss) + mine + theirs
            # Either side can pass, so only gammons are worth more than a single game.
            least = payoffs[LOSE] + (1 - chance) * min(loss - payoffs[LOSE], 0.0)
            most = payoffs[WIN] + chance * max(win - payoffs[WIN], 0.0)
            evaluation[slot(level, owner)] = min(max(equity, least), most)


@kernel
def decide_cube(stakes: Stakes, player: int, evaluation: Evaluation) -> None:
    """Let the player, who is about to roll, double wherever that gains."""
    unlimited = stakes.may_double[player, CUBE_LEVELS - 1]
    for level in range(DOUBLES_AHEAD + unlimited):
        if stakes.may_double[player, level] and (level or stakes.owner != 1 - player):
            if level < DOUBLES_AHEAD:
                taken = evaluation[slot(level + 1, 1 - player)]
            else:
                taken = 2 * evaluation[slot(level, 1 - player)]
            # Only under the Jacoby rule can it gain to double into a beaver.
            if level == 0 and stakes.beavers:
                taken = min(taken, evaluation[slot(2, 1 - player)])
            doubled = min(taken, stakes.payoffs[player, level, WIN])
            evaluation[slot(level, player)] = max(evaluation[slot(level, player)], doubled)


@kernel
def turn_evaluation(evaluation: Evaluation) -> None:
    """Make it the other player's."""
    for outcome in range(OUTCOMES // 2):
        other = OUTCOMES - 1 - outcome
        evaluation[outcome], evaluation[other] = evaluation[other], evaluation[outcome]
    for at in range(EQUITY, EVALUATION_SIZE):
        evaluation[at] = -evaluation[at]


def turned(evaluation: Evaluation) -> Evaluation:
    """A copy, for the other player."""
    evaluation = evaluation.copy()
    turn_evaluation(evaluation)
    return evaluation

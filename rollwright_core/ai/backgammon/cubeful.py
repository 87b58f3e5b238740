"""From cubeless chances to equities with the cube, for money and for matches alike.

This is Janowski's model: a cube is worth a share of what it would be if every double came exactly
at the opponent's take point.

An evaluation is one player's view of a position: their `OUTCOMES` chances, then their equity with
the cube as it is, and after each of the next `DOUBLES_AHEAD` doubles with either player owning it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.evaluator import LOSE, OUTCOMES, WIN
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

CONTACT_EFFICIENCY = 0.68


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


@kernel
def fill_equities(stakes: Stakes, player: int, efficiency: float, evaluation: Evaluation) -> None:
    """Work out the equities of an evaluation from its chances, supposing no double just now."""
    wins = evaluation[WIN] + evaluation[WIN + 1] + evaluation[WIN + 2]
    losses = evaluation[LOSE] + evaluation[LOSE - 1] + evaluation[LOSE - 2]
    chance = wins / (wins + losses)
    # Each is a chance of winning and the equity there.
    lost = won = dropped = cashed = (0.0, 0.0)
    for level in range(CUBE_LEVELS - 1, -1, -1):
        payoffs = stakes.payoffs[player, level]
        win, loss = payoffs[WIN], payoffs[LOSE]
        for size in range(1, 3):
            win += (payoffs[WIN + size] - payoffs[WIN]) * evaluation[WIN + size] / max(wins, 1e-12)
            loss += (
                (payoffs[LOSE - size] - payoffs[LOSE])
                * evaluation[LOSE - size]
                / max(losses, 1e-12)
            )
        if level == CUBE_LEVELS - 1:
            # With no limit, each level is the last one doubled, and has the same two points.
            span = win - loss + payoffs[WIN] / 2
            cash_point, take_point = (payoffs[WIN] - loss) / span, (payoffs[LOSE] / 2 - loss) / span
        else:
            cash_point = _between(payoffs[WIN], (dropped[1], dropped[0]), (won[1], won[0]))
            take_point = _between(payoffs[LOSE], (lost[1], lost[0]), (cashed[1], cashed[0]))
        lost, won = (0.0, loss), (1.0, win)
        cashed = (cash_point, payoffs[WIN]) if stakes.may_double[player, level] else won
        dropped = (take_point, payoffs[LOSE]) if stakes.may_double[1 - player, level] else lost
        for choice in range(0 if level > DOUBLES_AHEAD else 2 if level else 1):
            owner = choice if level else stakes.owner
            low = lost if owner == player else dropped
            high = won if owner == 1 - player else cashed
            if chance < low[0]:
                low, high = lost, low
            elif chance > high[0]:
                low, high = high, won
            live, dead = _between(chance, low, high), _between(chance, lost, won)
            evaluation[slot(level, owner)] = dead + efficiency * (live - dead)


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

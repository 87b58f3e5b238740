"""From cubeless chances to equities with the cube, for money and for matches alike.

This is Janowski's model: a cube is worth a share of what it would be if every double came exactly
at the opponent's take point.

A verdict is one player's view of a position: their `OUTCOMES` chances, and then their equity with
the cube as it is, and after each of the next `TURNS` doubles with either player owning it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai_worker.backgammon.evaluator import LOSE, OUTCOMES, WIN
from engine_service.compiling.kernels import (
    kernel,
)

Verdict = NDArray[np.float64]

TURNS = 3
LEVELS = 6
"""How many values of the cube the take points allow for, starting with the present one."""
EQUITY = OUTCOMES
VERDICT_SIZE = EQUITY + 1 + 2 * TURNS
CENTRED = 2

CONTACT_EFFICIENCY = 0.68


class Stakes(NamedTuple):
    """What is being played for."""

    prizes: NDArray[np.float64]
    """By player, level of the cube and outcome: what it is worth to that player."""
    may_double: NDArray[np.bool_]
    """By player and level, whoever owns the cube."""
    owner: int
    """A player, or `CENTRED`."""
    serial: int
    """Tells these stakes from any others in the search's cache."""


@kernel
def slot(level: int, owner: int) -> int:
    """Where a verdict holds the equity after `level` more doubles."""
    return EQUITY + 2 * level - 1 + owner if level else EQUITY


@kernel
def _between(x: float, start: tuple[float, float], end: tuple[float, float]) -> float:
    return start[1] + (end[1] - start[1]) * (x - start[0]) / max(end[0] - start[0], 1e-12)


@kernel
def fill_equities(stakes: Stakes, player: int, efficiency: float, verdict: Verdict) -> None:
    """Work out the equities of a verdict from its chances, supposing no double just now."""
    wins = verdict[WIN] + verdict[WIN + 1] + verdict[WIN + 2]
    losses = verdict[LOSE] + verdict[LOSE - 1] + verdict[LOSE - 2]
    chance = wins / (wins + losses)
    # Each is a chance of winning and the equity there. The last level's cube is dead.
    lost = won = dropped = cashed = (0.0, 0.0)
    for level in range(LEVELS - 1, -1, -1):
        prizes = stakes.prizes[player, level]
        win, loss = prizes[WIN], prizes[LOSE]
        for size in range(1, 3):
            win += (prizes[WIN + size] - prizes[WIN]) * verdict[WIN + size] / max(wins, 1e-12)
            loss += (prizes[LOSE - size] - prizes[LOSE]) * verdict[LOSE - size] / max(losses, 1e-12)
        cash_point = _between(prizes[WIN], (dropped[1], dropped[0]), (won[1], won[0]))
        take_point = _between(prizes[LOSE], (lost[1], lost[0]), (cashed[1], cashed[0]))
        lost, won = (0.0, loss), (1.0, win)
        cashed = (cash_point, prizes[WIN]) if stakes.may_double[player, level] else won
        dropped = (take_point, prizes[LOSE]) if stakes.may_double[1 - player, level] else lost
        for choice in range(0 if level > TURNS else 2 if level else 1):
            owner = choice if level else stakes.owner
            low = lost if owner == player else dropped
            high = won if owner == 1 - player else cashed
            if chance < low[0]:
                low, high = lost, low
            elif chance > high[0]:
                low, high = high, won
            live, dead = _between(chance, low, high), _between(chance, lost, won)
            verdict[slot(level, owner)] = dead + efficiency * (live - dead)


@kernel
def decide_cube(stakes: Stakes, player: int, verdict: Verdict) -> None:
    """Let the player, who is about to roll, double wherever that gains."""
    for level in range(TURNS):
        if stakes.may_double[player, level] and (level or stakes.owner != 1 - player):
            taken = verdict[slot(level + 1, 1 - player)]
            doubled = min(taken, stakes.prizes[player, level, WIN])
            verdict[slot(level, player)] = max(verdict[slot(level, player)], doubled)


@kernel
def turn_verdict(verdict: Verdict) -> None:
    """Make it the other player's."""
    for outcome in range(OUTCOMES // 2):
        other = OUTCOMES - 1 - outcome
        verdict[outcome], verdict[other] = verdict[other], verdict[outcome]
    for at in range(EQUITY, VERDICT_SIZE):
        verdict[at] = -verdict[at]

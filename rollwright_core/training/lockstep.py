"""What both games' actors share. An actor takes a turn in many games at once.

Each roll of each game has a *group* of plays, and the groups lie end to end in one array.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import kernel

Indexes = NDArray[np.int64]

TURNS = 16
"""An actor plays this many turns of each game with one set of weights."""


class Played(NamedTuple):
    """What an actor hands the learner."""

    games: Any
    """As they now stand, for the next round."""
    positions: NDArray[Any]
    targets: Floats
    error: float
    """How far the evaluator was from the targets, on average."""
    ended: int
    """How many games ended."""


def group_plays(device: Device, counts: Indexes) -> tuple[Indexes, Indexes]:
    """Where each group starts, with the last one's end; and the group of each play."""
    xp = device.xp
    bounds = xp.concatenate([xp.zeros(1, np.int64), xp.cumsum(counts)])
    return bounds, xp.searchsorted(bounds, xp.arange(int(bounds[-1])), side="right") - 1


@kernel
def _find_best(start: int, stop: int, bounds: Indexes, scores: Floats, best: Indexes) -> None:
    for group in range(start, stop):
        found = bounds[group]
        for play in range(found + 1, bounds[group + 1]):
            if scores[play] > scores[found]:
                found = play
        best[group] = found


def best_plays(device: Device, bounds: Indexes, scores: NDArray[Any]) -> Indexes:
    best: Indexes = device.xp.empty(len(bounds) - 1, np.int64)
    device.run(_find_best, len(best), bounds, scores, best)
    return best


def add_corrections(targets: Floats, guesses: NDArray[Any], traces: Floats, order: slice) -> None:
    """Turn each turn's average over all rolls into a TD(lambda) target, in place.

    What lookahead corrects in the guess at one position passes back to the position before, times
    its trace. That is a short rollout with the luck of the dice taken out. `order` puts the next
    position's outcomes as this one has them.
    """
    for turn in range(len(targets) - 1, 0, -1):
        correction = targets[turn] - guesses[turn]
        targets[turn - 1] += traces[turn - 1, :, None] * correction[:, order]

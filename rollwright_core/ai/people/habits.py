"""How people choose among moves: by their looks, and with more or less care for what they lose."""

from typing import NamedTuple

import numpy as np

from rollwright_core.ai.nets.net import Floats

SLIGHT_LOSS = 0.02
"""People tell losses apart by their ratio above this, and by their difference below it."""

HEADS = 4


class Impressions(NamedTuple):
    """What each move of a decision seems to a person, in log-odds of being chosen."""

    look: Floats
    """From the board alone."""
    bias: Floats
    """How that changes once they also work out what it loses."""
    cost: Floats
    """What its loss takes away, at the usual care. It is 0 for the best move."""


class Habits(NamedTuple):
    """A small net, fitted to people's decisions of one kind. It is never told which move is best.

    Its heads are a move's look and bias, and the logarithms of two weights for its loss.
    """

    moves: Floats
    setting: Floats
    hidden: Floats
    heads: Floats

    def impressions(self, moves: Floats, setting: Floats, losses: Floats) -> Impressions:
        first = np.maximum(moves @ self.moves + setting @ self.setting, 0)
        heads = np.maximum(first @ self.hidden, 0) @ self.heads
        slight, steep = costs_of(heads, losses)
        return Impressions(heads[:, 0], heads[:, 1], slight + steep)


def costs_of(heads: Floats, losses: Floats) -> tuple[Floats, Floats]:
    weights = np.exp(np.minimum(heads[:, 2:], 4))
    return weights[:, 0] * np.log1p(losses / SLIGHT_LOSS), weights[:, 1] * losses * 10

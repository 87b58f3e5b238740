"""How hard each level thinks, and how the lower ones go wrong."""

from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.points import BAR, OFF


class MoveFilter(NamedTuple):
    """Which plays get one more turn of lookahead."""

    most: int
    margin: float
    """How far behind the best they may be, in equity."""
    widening: float = 0.0
    """What the margin gains for each unit of `Search.swing`."""

    def select(self, ranking: list[int], equities: NDArray[np.float64], swing: float) -> list[int]:
        least = equities[ranking[0]] - self.margin - self.widening * swing
        return [at for at in ranking[: self.most] if equities[at] >= least]


class Level(NamedTuple):
    filters: tuple[MoveFilter, ...] = ()
    bias: float = 0.0
    """The equity that a beginner will give up to tidy a blot away, to hit, or to bear off."""
    noise: float = 0.0
    """The standard deviation of their judgement, in equity."""
    rolls_out: bool = False
    """Whether truncated rollouts settle what the search leaves close."""


LEVELS = {
    1: Level(bias=0.45, noise=0.4),
    2: Level(bias=0.15, noise=0.15),
    3: Level(bias=0.06, noise=0.06),
    4: Level(bias=0.025, noise=0.03),
    5: Level(),
    6: Level((MoveFilter(6, 0.1),)),
    7: Level((MoveFilter(10, 0.14), MoveFilter(6, 0.025, 1.0))),
    8: Level((MoveFilter(12, 0.2), MoveFilter(8, 0.04, 1.5)), rolls_out=True),
}


def random_errors(level: Level, count: int, random: Random) -> NDArray[np.float64]:
    return np.array([random.gauss(0, level.noise) for _ in range(count)])


def biases(level: Level, boards: Board) -> NDArray[np.float64]:
    """How much a beginner overrates each play, given the turned board that it leaves."""
    # A blot is nothing to fear once the two sides have passed each other.
    exposed = np.maximum.accumulate(boards[:, BAR:OFF:-1], axis=1)[:, : BAR - 1] > 0
    blots = np.count_nonzero((boards[:, OPPONENT + 1 : OPPONENT + BAR] == 1) & exposed, axis=1)
    appeal: NDArray[np.float64] = 1.5 * boards[:, BAR] + boards[:, OPPONENT + OFF] - blots
    return level.bias * appeal

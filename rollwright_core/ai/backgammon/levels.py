"""How hard each level thinks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class MoveFilter(NamedTuple):
    """Which plays get one more turn of lookahead."""

    most: int
    margin: float
    """How far behind the best they may be, in equity."""
    widening: float = 0.0
    """What the margin gains for each unit of `Search.swing`."""
    narrows: bool = False
    """Whether a play that falls behind in the first rolls of a second turn is spared the rest."""

    def width(self, swing: float) -> float:
        return self.margin + self.widening * swing

    def select(self, ranking: list[int], equities: NDArray[np.float64], swing: float) -> list[int]:
        least = equities[ranking[0]] - self.width(swing)
        return [at for at in ranking[: self.most] if equities[at] >= least]


class Level(NamedTuple):
    filters: tuple[MoveFilter, ...] = ()
    rolls_out: bool = False
    """Whether truncated rollouts settle the plays that the search leaves close."""
    cube_rounds: int = 0
    """How many rounds of trials a close cube decision may have."""


LEVELS = {
    **dict.fromkeys(range(1, 6), Level()),
    6: Level((MoveFilter(6, 0.1),)),
    7: Level((MoveFilter(10, 0.14), MoveFilter(6, 0.025, 1.0, narrows=True)), cube_rounds=1),
    8: Level((MoveFilter(12, 0.2), MoveFilter(8, 0.04, 1.5)), rolls_out=True, cube_rounds=36),
}

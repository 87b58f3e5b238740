"""The most recent positions of self-play, with their targets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai_worker.nets.files import Arrays
from ai_worker.nets.net import Floats


class Replay:
    """A ring of positions, each a row of bytes."""

    def __init__(self, capacity: int, position_size: int, outcomes: int) -> None:
        self._positions = np.zeros((capacity, position_size), np.uint8)
        self._targets = np.zeros((capacity, outcomes), np.float32)
        self._added = np.zeros((), np.int64)

    @property
    def added(self) -> int:
        return int(self._added)

    def add(self, positions: NDArray[Any], targets: Floats) -> None:
        places = (self.added + np.arange(len(positions))) % len(self._positions)
        self._positions[places], self._targets[places] = positions, targets
        self._added += len(positions)

    def sample(
        self, count: int, newest: int, random: np.random.Generator
    ) -> tuple[NDArray[np.uint8], Floats]:
        """Draw from the `newest` positions only, since older targets came from a worse net."""
        capacity = len(self._positions)
        ages = random.integers(min(newest, self.added, capacity), size=count)
        places = (self.added - 1 - ages) % capacity
        return self._positions.take(places, axis=0), self._targets.take(places, axis=0)

    def state(self) -> Arrays:
        """Live arrays: write into them to restore it."""
        return {"positions": self._positions, "targets": self._targets, "added": self._added}

"""The most recent positions of self-play, with their targets."""

from typing import Any

from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats

Positions = NDArray[Any]


class ReplayBuffer:
    """A ring of rows, in arrays of the library `xp`."""

    def __init__(self, xp: Any, capacity: int, seed: int) -> None:
        self._xp = xp
        self._random = xp.random.default_rng(seed)
        self._columns: list[NDArray[Any]] = []
        self.capacity = capacity
        self.added = 0

    def add(self, positions: Positions, targets: Floats) -> None:
        xp, parts = self._xp, (positions, targets)
        if not self._columns:
            self._columns = [xp.zeros((self.capacity, p.shape[1]), p.dtype) for p in parts]
        places = (self.added + xp.arange(len(positions))) % self.capacity
        for column, part in zip(self._columns, parts, strict=True):
            column[places] = part
        self.added += len(positions)

    def sample(self, count: int, newest: int) -> tuple[Positions, Floats]:
        """Draw from the `newest` positions only, since older targets came from a worse net."""
        ages = self._random.integers(0, min(newest, self.added, self.capacity), count)
        places = (self.added - 1 - ages) % self.capacity
        return self._columns[0].take(places, axis=0), self._columns[1].take(places, axis=0)

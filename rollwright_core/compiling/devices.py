"""Runs a kernel over a range of items, on this processor or on a GPU.

Such a kernel takes `start` and `stop` first, and its items must not depend on each other.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray


class Device(Protocol):
    is_gpu: bool
    xp: Any
    """NumPy, or the library with its interface whose arrays are on the device."""
    half: Any
    """The quickest kind of float, for sums that may be rough."""

    def run(self, kernel: Callable[..., None], count: int, *arguments: Any) -> None: ...

    def activate(self, sums: NDArray[Any], biases: NDArray[Any], floor: float, cap: float) -> None:
        """Add the biases to each row and raise all to `floor`. With a `cap`, cap and square."""

    def to_host(self, array: NDArray[Any]) -> NDArray[Any]: ...

    def wait(self) -> None:
        """Return once all that this thread has asked for is done."""


class Cpu:
    is_gpu = False
    xp: Any = np
    half: Any = np.float32

    def run(self, kernel: Callable[..., None], count: int, *arguments: Any) -> None:
        kernel(0, count, *arguments)

    def activate(self, sums: NDArray[Any], biases: NDArray[Any], floor: float, cap: float) -> None:
        sums += biases
        sums.clip(floor, cap or None, out=sums)
        if cap:
            sums *= sums

    def to_host(self, array: NDArray[Any]) -> NDArray[Any]:
        return array

    def wait(self) -> None:
        pass

"""A fully connected ReLU net that gives the chances of a few outcomes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.layers import LANES, MAX_OUTCOMES, MAX_WIDTH

Floats = NDArray[np.float32]


class Net(NamedTuple):
    """Made by `build_net`. It is trained and stored in this form, and quantised to play."""

    weights: Floats
    """Each layer's matrix in turn: a row for each input, then a row of biases."""
    widths: NDArray[np.int64]
    """Of the inputs, and then of each layer. The last is `LANES`, whatever is used of it."""
    outcomes: int
    squared: bool
    """Whether the first layer's ReLU is capped at `SQUARED_CLIP` and then squared."""


def aligned(*shape: int) -> Floats:
    """Zeros that start on a cache line, where vector loads are fastest."""
    size = int(np.prod(shape))
    space = np.zeros(size + LANES, np.float32)
    start = -space.ctypes.data // 4 % LANES
    return space[start : start + size].reshape(shape)


def build_net(
    widths: Sequence[int], outcomes: int, weights: Floats | None = None, squared: bool = False
) -> Net:
    """A net with these inputs and hidden layers, holding a copy of `weights`, or zeros."""
    if any(width % LANES or not 0 < width <= MAX_WIDTH for width in widths):
        raise ValueError(f"widths must be multiples of {LANES} up to {MAX_WIDTH}, not {widths}")
    if not 0 < outcomes <= MAX_OUTCOMES:
        raise ValueError(f"a net has 1 to {MAX_OUTCOMES} outcomes, not {outcomes}")
    widths = [*widths, LANES]
    space = aligned(sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths)))
    if weights is not None:
        space[:] = weights
    return Net(space, np.array(widths, np.int64), outcomes, squared)


def matrices(net: Net) -> list[Floats]:
    """Each layer's weights, as a view."""
    layers, rest = [], net.weights
    for inputs, outputs in pairwise(net.widths.tolist()):
        size = (inputs + 1) * outputs
        layers.append(rest[:size].reshape(inputs + 1, outputs))
        rest = rest[size:]
    return layers

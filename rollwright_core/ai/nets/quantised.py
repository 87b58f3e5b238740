"""A net in whole numbers, for play: faster than in floats, and very nearly the same.

Its sums are exact. So the first layer can go from one row to the next by the few inputs that
differ, and yet a row's result depends neither on its neighbours nor on the processor.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.integer_layers import (
    INPUT_SCALE,
    MAX_ROOT,
    MAX_VALUE,
    ROW_BYTES,
    SQUARE_SHIFT,
    activate,
    activate_squared,
    add_to_row,
    add_to_tile,
    clear_values,
    list_changes,
    to_logits,
)
from rollwright_core.ai.nets.layers import SQUARED_CLIP, TILE, scratch, softmax
from rollwright_core.ai.nets.net import Floats, Net, aligned, matrices
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.memory import local_array

MAX_INPUT = MAX_VALUE / INPUT_SCALE
"""No input may be further from zero."""

_HEADROOM = 4
"""A layer's values are capped at this many times the largest in the samples, or more."""
_MAX_WEIGHT, _MAX_SUM = 2**15 - 1, 2**31 - 1
_lengths = local_array(np.int64, TILE)


class QuantisedNet(NamedTuple):
    """Made by `quantise`. Kernels take it as an argument."""

    weights: NDArray[np.int32]
    """Each layer in turn: a row of paired weights for each pair of inputs, then a row of biases."""
    widths: NDArray[np.int64]
    shifts: NDArray[np.int64]
    """How many bits each hidden layer's sums lose to become values."""
    root_cap: int
    """What the first layer's values are capped at before they are squared, or 0 if they are not."""
    unit: float
    """What 1 in the last layer's sums is as a logit."""
    outcomes: int


def quantise(net: Net, samples: Floats) -> QuantisedNet:
    """`samples` are typical rows of inputs. They set each layer's range and its units' order."""
    *hidden, last = matrices(net)
    signals, order = samples[:, : net.widths[0]], list(range(net.widths[0]))
    scale, parts, shifts, root_cap = float(INPUT_SCALE), [], [], 0
    for depth, layer in enumerate(hidden):
        signals = np.maximum(signals @ layer[:-1] + layer[-1], 0)
        inputs, order = order, _paired(signals > 0)
        matrix = layer[[*inputs, -1]][:, order].astype(float)
        finest = _finest_scale(matrix, scale, signed=depth == 0)
        if squared := net.squared and depth == 0:
            signals = np.minimum(signals, SQUARED_CLIP) ** 2
            # With a power of two, the capped values fill their whole range.
            finest = 2 ** math.floor(math.log2(finest))
            excess = SQUARED_CLIP * finest / (MAX_ROOT + 1)
        else:
            excess = min(_HEADROOM * finest * float(signals.max()), _MAX_SUM) / MAX_VALUE
        shift = math.ceil(math.log2(max(excess, 1)))
        weights, biases = _rounded(matrix, scale, finest)
        # The half makes the shift round to the nearest.
        parts += [weights, biases + (1 << shift >> 1)]
        shifts.append(shift)
        scale = finest / 2**shift
        if squared:
            root_cap = min(math.ceil(SQUARED_CLIP * scale), MAX_ROOT)
            scale = scale**2 / 2**SQUARE_SHIFT
    matrix = last[[*order, -1]].astype(float)
    finest = _finest_scale(matrix, scale, signed=not hidden)
    packed = np.concatenate([*parts, *_rounded(matrix, scale, finest)])
    space = aligned(len(packed)).view(np.int32)
    space[:] = packed
    return QuantisedNet(
        space, net.widths, np.array(shifts, np.int64), root_cap, 1 / finest, net.outcomes
    )


def _finest_scale(matrix: NDArray[np.float64], input_scale: float, signed: bool) -> float:
    """The most that 1 can be in a layer's sums, if no values at all may overflow them."""
    weights = matrix[:-1] / input_scale
    up, down = weights.clip(min=0).sum(axis=0), -weights.clip(max=0).sum(axis=0)
    reach = MAX_VALUE * (up + down if signed else np.maximum(up, down)) + abs(matrix[-1])
    # Rounding may add a half to every weight, and `quantise` adds less than 2**18 to a bias.
    room = _MAX_SUM - MAX_VALUE * len(weights) - 2**18
    return float(1 / max(max(reach.max(), 1) / room, abs(weights).max() / _MAX_WEIGHT))


def _rounded(
    matrix: NDArray[np.float64], input_scale: float, scale: float
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """A layer's paired weights, and its biases."""
    weights = np.rint(matrix[:-1] / input_scale * scale).astype(np.int16)
    pairs = weights.reshape(-1, 2, weights.shape[1]).swapaxes(1, 2).ravel()
    return pairs.view(np.int32), np.rint(matrix[-1] * scale).astype(np.int32)


def _paired(active: NDArray[np.bool_]) -> list[int]:
    """An order of the units in which each pair is often zero together, and so is skipped."""
    ones = active.astype(np.float32)
    counts = ones.sum(axis=0)
    apart = counts[:, None] + counts - 2 * ones.T @ ones
    order: dict[int, None] = {}
    for unit in counts.argsort(kind="stable").tolist():
        if unit not in order:
            apart[:, unit] = np.inf
            partner = int(apart[unit].argmin())
            apart[:, partner] = np.inf
            order |= {unit: None, partner: None}
    return list(order)


@kernel
def forward_quantised(net: QuantisedNet, inputs: Floats, count: int, chances: Floats) -> None:
    """Fill the first `count` rows of `chances`, each `MAX_OUTCOMES` wide, from those of `inputs`.

    Rows of `inputs` may be wider than the net reads. The more alike each is to the one before, the
    sooner it is done.
    """
    first_sums, later_sums, values, lists = scratch(), scratch(), scratch(), scratch()
    latest, lengths = lists + ROW_BYTES // 2, _lengths()
    first_weights = np.int64(net.weights.ctypes.data).item()
    first_biases = first_weights + 2 * net.widths[0] * net.widths[1]
    clear_values(latest, net.widths[0])
    start = first_biases
    for first in range(0, count, TILE):
        for row in range(TILE):
            at, lengths[row] = row * ROW_BYTES, 0
            if first + row < count:
                given = inputs[first + row].ctypes.data
                lengths[row] = list_changes(given, net.widths[0], latest, values + at, lists + at)
        # In a loop of its own, so that no row waits for its list.
        for row in range(TILE):
            at, width = row * ROW_BYTES, net.widths[1]
            sums = first_sums + at
            add_to_row(values + at, lists + at, lengths[row], first_weights, width, start, sums)
            start = sums
        sums, weights = first_sums, first_biases + 4 * net.widths[1]
        for depth in range(len(net.shifts)):
            width, outputs = net.widths[depth + 1], net.widths[depth + 2]
            if depth == 0 and net.root_cap:
                length = activate_squared(sums, width, net.shifts[0], net.root_cap, values, lists)
            else:
                length = activate(sums, width, net.shifts[depth], MAX_VALUE, values, lists)
            sums, biases = later_sums, weights + 2 * width * outputs
            add_to_tile(values, lists, length, weights, outputs, biases, sums)
            weights = biases + 4 * outputs
        for row in range(min(TILE, count - first)):
            to_logits(sums + row * ROW_BYTES, net.unit, values)
            softmax(values, chances[first + row].ctypes.data, net.outcomes)

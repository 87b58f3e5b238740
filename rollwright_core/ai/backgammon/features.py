"""What the inputs of every game are made with."""

import math

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.planes import total_of
from rollwright_core.compiling.kernels import fastmath_kernel, inline_kernel

# Four totals in one sum: pips, pips to home, crossovers and checkers.
distances_of = total_of(lambda p: p | max(p - 6, 0) << 9 | (p - 1) // 6 << 18 | 1 << 24, bits=32)
buried = total_of(lambda point: max(4 - point, 0))


def _escape_table() -> NDArray[np.uint8]:
    """By the blocks on the 12 points ahead: the rolls that move a checker by both dice, and those
    that also take it past the first block. Bit 11 is the next point, and bit 0 is 12 away."""
    blocks = np.arange(1 << 12)
    clear = [blocks >> 12 - distance & 1 == 0 for distance in range(13)]
    table = np.zeros((len(blocks), 2), np.uint8)
    for die in range(1, 7):
        for other in range(1, 7):
            moves = clear[die + other] & (clear[die] | clear[other])
            table[:, 0] += moves
            table[:, 1] += moves & ((blocks >> 12 - die - other != 0) | (blocks == 0))
    return table


ESCAPES = _escape_table()


@inline_kernel
def ahead_of(blocks: int, point: int) -> int:
    """The row of `ESCAPES` for a checker on `point`."""
    return blocks << 12 >> point & 4095


@inline_kernel
def over(count: int, unit: int) -> np.float32:
    return np.float32(count) * np.float32(1 / unit)


@fastmath_kernel
def race_lead(mine: int, theirs: int) -> np.float32:
    """From the pips of the side on roll and of the other: between -2 and 2, and 0 if even."""
    lead, spread = np.float32(theirs - mine + 4), np.float32(math.sqrt(np.float32(mine + theirs)))
    return lead / (spread + over(abs(theirs - mine + 4), 2))

"""The sum of each fence's rows of the table: from nothing, or from the board before one play.

A play changes about one row in six. The sums are integers, so both ways give the very same.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import aligned
from rollwright_core.ai.tandem.features import (
    SEEN_ROWS,
    SIGHTS,
    describe,
    look_around,
    neighbour_row,
)
from rollwright_core.ai.tandem.pooling import WIDTH, Shorts, copy_row, replace_row
from rollwright_core.ai.tandem.table import HOLES, LEAD, MOST_ROWS, NO_ROW, POSE, ROWS_WIDTH, Rows
from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.compiling.masks import lowest
from rollwright_core.compiling.memory import local_array
from rollwright_core.games.tandem.kernels import SLOTS, Board, span

_SLOT_BITS = np.tile(1 << np.arange(SLOTS, dtype=np.int32), SIGHTS)
_local_changes = local_array(np.int64, SLOTS * MOST_ROWS + 1)


class Sums(NamedTuple):
    rows: Rows
    vectors: Shorts


def new_sums() -> Sums:
    return Sums(np.zeros((SLOTS, ROWS_WIDTH), np.int32), aligned(SLOTS, WIDTH // 2).view(np.int16))


@kernel
def add_up(
    table: Shorts,
    neighbours: Shorts,
    board: Board,
    players: int,
    waits: NDArray[np.int64],
    unfrozen: NDArray[np.int64],
    sums: Sums,
) -> int:
    """Returns the mask of the unfrozen fences, which alone have a sum."""
    moving = describe(neighbours, board, players, waits, unfrozen, sums.rows)
    for slot in range(SLOTS):
        copy_row(table, NO_ROW, sums.vectors, slot)
        for place in range(1, sums.rows[slot, 0] + 1):
            replace_row(table, NO_ROW, sums.rows[slot, place], sums.vectors, slot)
    return moving


@inline_kernel
def _extent(fence: int) -> tuple[np.int32, np.int32]:
    """As a mask of `x` and a mask of `y`."""
    xs, ys = (
        (1 << (fence & 31), span(fence)) if fence >> 13 else (span(fence), 1 << (fence >> 5 & 31))
    )
    return np.int32(xs), np.int32(ys)


@inline_kernel
def in_sight(sights: NDArray[np.int32], fence: int) -> int:
    """The mask of the slots whose fences look at any hole of this one."""
    (xs, ys), slots = _extent(fence), np.int32(0)
    for index in range(SIGHTS * SLOTS):
        seen = (sights[0, index] & xs != 0) & (sights[1, index] & ys != 0)
        slots = np.int32(slots | _SLOT_BITS[index] * seen)
    return int(slots)


@inline_kernel
def add_changes(
    table: Shorts,
    neighbours: Shorts,
    board: Board,
    players: int,
    unfrozen: NDArray[np.int64],
    moving: int,
    affected: int,
    before: Sums,
    after: Sums,
) -> None:
    """Fill in `after.vectors` for a play that froze nothing.

    `affected` masks the fence that moved, and those that had it in sight before or after.
    """
    old, new = before.rows, after.rows
    for slot in range(SLOTS):
        copy_row(before.vectors, slot, after.vectors, slot)
        for column in HOLES, LEAD, POSE:
            new[slot, column] = old[slot, column]
    look_around(board, players, affected, unfrozen, new)

    # The changes are listed first, since a branch on each would be mispredicted too often.
    changes, count, turned = _local_changes(), 0, 0
    while affected:
        slot = lowest(affected)
        affected &= affected - 1
        for place in range(1, SEEN_ROWS + 1):
            count = _note(changes, count, slot, old[slot, place], new[slot, place])
        turned |= (
            (old[slot, LEAD] != new[slot, LEAD]) | (old[slot, POSE] != new[slot, POSE])
        ) << slot
    while turned:
        slot = lowest(turned)
        turned &= turned - 1
        others = moving = moving & ~(1 << slot)
        while others:
            other = lowest(others)
            others &= others - 1
            was = neighbour_row(neighbours, players, slot, other, old)
            count = _note(
                changes, count, slot, was, neighbour_row(neighbours, players, slot, other, new)
            )
            was = neighbour_row(neighbours, players, other, slot, old)
            count = _note(
                changes, count, other, was, neighbour_row(neighbours, players, other, slot, new)
            )
    for index in range(count):
        change = changes[index]
        replace_row(table, change >> 16 & 0xFFFF, change & 0xFFFF, after.vectors, change >> 32)


@inline_kernel
def _note(changes: NDArray[np.int64], count: int, slot: int, old: int, new: int) -> int:
    changes[np.uint64(count)] = slot << 32 | old << 16 | new
    return count + (old != new)

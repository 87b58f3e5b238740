"""Boards as bit masks, in a few machine instructions each. Only kernels can call these.

A board is `BOARD_SIZE` bytes: the mover's `Side` from 0, the opponent's from `OPPONENT`, and zeros
between. In a mask, bit `p` stands for point `p`.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from rollwright_core.compiling.intrinsics import WORD, Code, intrinsic
from rollwright_core.compiling.vectors import broadcast, load, shuffled, store

Board = NDArray[np.uint8]

OPPONENT = 32
BOARD_SIZE = 64

SIDE = ir.VectorType(ir.IntType(8), OPPONENT)
_SIDE_AS_WORDS = ir.VectorType(WORD, OPPONENT // 8)


def _compare(order: Iterable[int], code: Code, board: Any, side: Any, count: Any) -> Any:
    builder = code.builder
    counts = shuffled(builder, load(builder, board, side, SIDE), order)
    least = broadcast(builder, builder.trunc(count, SIDE.element), OPPONENT)
    found = builder.icmp_signed(">=", counts, least)
    return builder.zext(builder.bitcast(found, ir.IntType(OPPONENT)), WORD)


def _copy(offsets: Iterable[int], code: Code, source: Any, target: Any) -> None:
    sides = [load(code.builder, source, WORD(offset), _SIDE_AS_WORDS) for offset in (0, OPPONENT)]
    for side, offset in zip(sides, offsets, strict=True):
        store(code.builder, target, WORD(offset), side)


@intrinsic(partial(_compare, range(OPPONENT)))
def points_with(board: Board, side: int, count: int) -> int:
    """Where the side at offset `side` has at least `count` checkers, in its own numbering."""


@intrinsic(partial(_compare, [*range(25, -1, -1), *range(26, OPPONENT)]))
def points_facing(board: Board, side: int, count: int) -> int:
    """The same in the other side's numbering, where its bar is 0 and its tray 25."""


@intrinsic(partial(_copy, (0, OPPONENT)))
def copy_board(source: Board, target: Board) -> None: ...


@intrinsic(partial(_copy, (OPPONENT, 0)))
def turn_board(source: Board, target: Board) -> None:
    """Copy with the sides exchanged. `target` may be `source`."""

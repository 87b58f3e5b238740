"""Boards as bit masks, in a few machine instructions each. Only kernels can call these.

A board is `BOARD_SIZE` bytes: the mover's `Side` from 0, the opponent's from `OPPONENT`, and zeros
between. In a mask, bit `p` stands for point `p`.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

Board = NDArray[np.uint8]

OPPONENT = 32
BOARD_SIZE = 64

_SIDE = ir.VectorType(ir.IntType(8), OPPONENT)
_WORD = ir.IntType(64)


def _side(context: Any, builder: Any, kind: Any, board: Any, offset: Any) -> Any:
    data = context.make_array(kind)(context, builder, board).data
    return builder.bitcast(builder.gep(data, [offset]), _SIDE.as_pointer())


def _comparison(order: list[int]) -> Any:
    def typed(_typing: Any, board: Any, _offset: Any, _count: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            lanes = ir.VectorType(ir.IntType(32), OPPONENT)
            counts = builder.load(_side(context, builder, board, args[0], args[1]), align=1)
            counts = builder.shuffle_vector(counts, counts, lanes(order))
            least = builder.insert_element(_SIDE(None), args[2], _WORD(0))
            least = builder.shuffle_vector(least, least, lanes(None))
            found = builder.icmp_signed(">=", counts, least)
            return builder.zext(builder.bitcast(found, ir.IntType(32)), _WORD)

        return types.int64(board, types.int64, types.uint8), emit

    return intrinsic(typed)


def _copier(swap: bool) -> Any:
    def typed(_typing: Any, source: Any, target: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
            offsets = [_WORD(0), _WORD(OPPONENT)]
            sides = [
                builder.load(_side(context, builder, source, args[0], offset), align=1)
                for offset in offsets
            ]
            for side, offset in zip(sides[::-1] if swap else sides, offsets, strict=True):
                builder.store(side, _side(context, builder, target, args[1], offset), align=1)

        return types.void(source, target), emit

    return intrinsic(typed)


def _on_word(operation: Any) -> Any:
    def typed(_typing: Any, _mask: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            return operation(builder, args[0])

        return types.int64(types.int64), emit

    return intrinsic(typed)


if TYPE_CHECKING:

    def points_with(board: Board, side: int, count: int) -> int:
        """Where the side at offset `side` has at least `count` checkers, in its own numbering."""

    def points_facing(board: Board, side: int, count: int) -> int:
        """The same in the other side's numbering, where its bar is 0 and its tray 25."""

    def copy_board(source: Board, target: Board) -> None: ...

    def turn_board(source: Board, target: Board) -> None:
        """Copy with the sides exchanged. `target` may be `source`."""

    def highest(mask: int) -> int:
        """The highest set bit, or -1."""

    def lowest(mask: int) -> int:
        """The lowest set bit, or 64."""

    def population(mask: int) -> int: ...

else:
    _NO = ir.IntType(1)(0)
    points_with = _comparison(list(range(OPPONENT)))
    points_facing = _comparison([*range(25, -1, -1), *range(26, OPPONENT)])
    copy_board = _copier(swap=False)
    turn_board = _copier(swap=True)
    highest = _on_word(lambda builder, mask: builder.sub(_WORD(63), builder.ctlz(mask, _NO)))
    lowest = _on_word(lambda builder, mask: builder.cttz(mask, _NO))
    population = _on_word(lambda builder, mask: builder.ctpop(mask))

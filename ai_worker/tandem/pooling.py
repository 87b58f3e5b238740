"""Adds up a fence's learned vectors, as vector code. Only kernels can call it."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ai_worker.nets.vectors import FLOAT, WORD, floats, larger, load, store

WIDTH = 64
"""Of a learned vector."""


def _emit_pool(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
    table, target = (builder.inttoptr(address, FLOAT.as_pointer()) for address in args[::2])
    rows = builder.inttoptr(args[1], ir.IntType(32).as_pointer())
    kind = floats(WIDTH)
    total = cgutils.alloca_once_value(builder, kind(None))
    with cgutils.for_range(builder, builder.zext(builder.load(rows), WORD)) as loop:
        row = builder.load(builder.gep(rows, [builder.add(loop.index, WORD(1))]))
        vector = load(builder, table, builder.mul(builder.zext(row, WORD), WORD(WIDTH)), kind)
        builder.store(builder.fadd(builder.load(total), vector), total)
    signal = larger(builder, builder.load(total), kind(None))
    store(builder, target, WORD(0), builder.fadd(load(builder, target, WORD(0), kind), signal))
    peak = larger(builder, load(builder, target, WORD(WIDTH), kind), signal)
    store(builder, target, WORD(WIDTH), peak)


if TYPE_CHECKING:

    def pool(table: int, rows: int, target: int) -> None:
        """Take the ReLU of the sum of some rows into a running sum and the maximum that follows it.

        All three are addresses, and `rows` starts with their count.
        """

else:

    @intrinsic
    def pool(_typing, table, rows, target):
        return types.void(*[types.int64] * 3), _emit_pool

"""Adds up a fence's learned vectors, as vector code. Only kernels can call it."""

from typing import Any

from llvmlite import ir

from engine_service.compiling.intrinsics import (
    WORD,
    Code,
    intrinsic,
    loop,
    variable,
)
from engine_service.compiling.vectors import FLOAT, floats, larger, load, store

WIDTH = 64
"""Of a learned vector."""


def _emit_pool(code: Code, *args: Any) -> None:
    builder = code.builder
    table, target = (builder.inttoptr(address, FLOAT.as_pointer()) for address in args[::2])
    rows = builder.inttoptr(args[1], ir.IntType(32).as_pointer())
    kind = floats(WIDTH)
    total = variable(builder, kind(None))
    with loop(builder, WORD(0), builder.zext(builder.load(rows), WORD)) as index:
        row = builder.load(builder.gep(rows, [builder.add(index, WORD(1))]))
        vector = load(builder, table, builder.mul(builder.zext(row, WORD), WORD(WIDTH)), kind)
        builder.store(builder.fadd(builder.load(total), vector), total)
    signal = larger(builder, builder.load(total), kind(None))
    store(builder, target, WORD(0), builder.fadd(load(builder, target, WORD(0), kind), signal))
    peak = larger(builder, load(builder, target, WORD(WIDTH), kind), signal)
    store(builder, target, WORD(WIDTH), peak)


@intrinsic(_emit_pool)
def pool(table: int, rows: int, target: int) -> None:
    """Take the ReLU of the sum of some rows into a running sum and the maximum that follows it.

    All three are addresses, and `rows` starts with their count.
    """

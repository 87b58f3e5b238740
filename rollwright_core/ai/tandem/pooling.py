"""Adds up the learned vectors of a seat's fences, as vector code on 16-bit numbers.

Only kernels can call the intrinsics.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats, aligned
from rollwright_core.ai.tandem.table import MOST_ROWS, NO_ROW
from rollwright_core.compiling.intrinsics import WORD, Code, intrinsic, rolled_loop, variable
from rollwright_core.compiling.vectors import broadcast, floats, load, store

WIDTH = 128
"""Of a learned vector."""

Shorts = NDArray[np.int16]

_SHORTS = ir.VectorType(ir.IntType(16), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)


def quantised(table: Floats) -> tuple[Shorts, float]:
    """The table in the smallest unit at which no fence's sum can overflow, and that unit."""
    extremes = np.sort(table, axis=0)
    most = max(-extremes[:MOST_ROWS].sum(axis=0).min(), extremes[-MOST_ROWS:].sum(axis=0).max())
    unit = float(most) / 32_000 or 1.0
    shorts = aligned(len(table), WIDTH // 2).view(np.int16)
    shorts[:] = np.rint(table / unit)
    shorts[NO_ROW] = 0
    return shorts, unit


def _vector(builder: Any, array: Any, row: Any) -> Any:
    return load(builder, array, builder.mul(row, WORD(WIDTH)), _SHORTS)


def _emit_replace(code: Code, table: Any, old: Any, new: Any, sums: Any, slot: Any) -> None:
    builder = code.builder
    change = builder.sub(_vector(builder, table, new), _vector(builder, table, old))
    total = builder.add(_vector(builder, sums, slot), change)
    store(builder, sums, builder.mul(slot, WORD(WIDTH)), total)


def _emit_copy(code: Code, source: Any, row: Any, sums: Any, slot: Any) -> None:
    builder = code.builder
    store(builder, sums, builder.mul(slot, WORD(WIDTH)), _vector(builder, source, row))


def _emit_pool(code: Code, sums: Any, unit: Any, slots: Any, target: Any) -> None:
    builder = code.builder

    def greater(one: Any, other: Any) -> Any:
        return builder.select(builder.icmp_signed(">", one, other), one, other)

    total, peak = variable(builder, _INTS(None)), variable(builder, _SHORTS(None))
    left = variable(builder, slots)
    with rolled_loop(builder, builder.ctpop(slots)):
        mask = builder.load(left)
        builder.store(builder.and_(mask, builder.sub(mask, WORD(1))), left)
        fence = _vector(builder, sums, builder.cttz(mask, ir.IntType(1)(1)))
        signal = greater(fence, _SHORTS(None))
        builder.store(builder.add(builder.load(total), builder.zext(signal, _INTS)), total)
        builder.store(greater(builder.load(peak), signal), peak)
    for at, whole in (0, total), (WIDTH, peak):
        values = builder.sitofp(builder.load(whole), floats(WIDTH))
        store(builder, target, WORD(at), builder.fmul(values, broadcast(builder, unit, WIDTH)))


@intrinsic(_emit_replace)
def replace_row(table: Shorts, old: int, new: int, sums: Shorts, slot: int) -> None:
    """Take one row out of a fence's sum, and put another in."""


@intrinsic(_emit_copy)
def copy_row(source: Shorts, row: int, sums: Shorts, slot: int) -> None:
    """Set a fence's sum."""


@intrinsic(_emit_pool)
def pool(sums: Shorts, unit: float, slots: int, target: Floats) -> None:
    """Write the sum, and then the maximum, of the ReLU of the sums of the slots in a mask."""

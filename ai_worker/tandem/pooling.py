"""Adds up the learned vectors of a seat's fences, as vector code on 16-bit numbers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from ai_worker.nets.net import Floats, aligned
from ai_worker.tandem.features import MOST_ROWS, ROWS_WIDTH, Rows
from engine_service.compiling.intrinsics import WORD, Code, intrinsic, loop, variable
from engine_service.compiling.vectors import broadcast, floats, load, store

WIDTH = 128
"""Of a learned vector."""

_SHORTS = ir.VectorType(ir.IntType(16), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)


def quantised(table: Floats) -> tuple[NDArray[np.int16], float]:
    """The table in the smallest unit at which no fence's sum can overflow, and that unit."""
    extremes = np.sort(table, axis=0)
    most = max(-extremes[:MOST_ROWS].sum(axis=0).min(), extremes[-MOST_ROWS:].sum(axis=0).max())
    unit = float(most) / 32_000 or 1.0
    shorts = aligned(len(table), WIDTH // 2).view(np.int16)
    shorts[:] = np.rint(table / unit)
    return shorts, unit


def _emit_pool(code: Code, table: Any, unit: Any, rows: Any, slots: Any, target: Any) -> None:
    builder = code.builder

    def number(at: Any) -> Any:
        return builder.zext(builder.load(builder.gep(rows, [at])), WORD)

    def greater(one: Any, other: Any) -> Any:
        return builder.select(builder.icmp_signed(">", one, other), one, other)

    total, peak = variable(builder, _INTS(None)), variable(builder, _SHORTS(None))
    left = variable(builder, slots)
    with loop(builder, WORD(0), builder.ctpop(slots)):
        mask = builder.load(left)
        builder.store(builder.and_(mask, builder.sub(mask, WORD(1))), left)
        first = builder.mul(builder.cttz(mask, ir.IntType(1)(1)), WORD(ROWS_WIDTH))
        with builder.if_then(builder.icmp_unsigned("!=", number(first), WORD(0))):
            fence = variable(builder, _SHORTS(None))
            with loop(builder, first, builder.add(first, number(first))) as at:
                row = builder.mul(number(builder.add(at, WORD(1))), WORD(WIDTH))
                builder.store(
                    builder.add(builder.load(fence), load(builder, table, row, _SHORTS)), fence
                )
            signal = greater(builder.load(fence), _SHORTS(None))
            builder.store(builder.add(builder.load(total), builder.zext(signal, _INTS)), total)
            builder.store(greater(builder.load(peak), signal), peak)
    for at, whole in (0, total), (WIDTH, peak):
        values = builder.sitofp(builder.load(whole), floats(WIDTH))
        store(builder, target, WORD(at), builder.fmul(values, broadcast(builder, unit, WIDTH)))


@intrinsic(_emit_pool)
def pool(table: NDArray[np.int16], unit: float, rows: Rows, slots: int, target: Floats) -> None:
    """Write the sum, and then the maximum, of the ReLU of the sum of each fence's rows.

    `slots` is a mask. Only kernels can call this.
    """

"""The arithmetic of a net, as vector code. Only kernels can call it, and it takes raw addresses.

A layer takes `TILE` positions at once, with all their sums in registers, and skips each input that
is zero in all of them. Positions that differ by one move share most of their zeros, in the inputs
and after each ReLU, so well over half of the work is skipped.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ai_worker.nets.vectors import (
    FLOAT,
    WORD,
    across,
    broadcast,
    filled,
    floats,
    larger,
    load,
    multiply_add,
    rolled_loop,
    store,
)

TILE = 6
LANES = 16
MAX_WIDTH = 1024
MAX_OUTCOMES = 8

_INDEX = ir.IntType(16)
_SET_BITS = np.array(
    [([bit for bit in range(8) if byte >> bit & 1] + [0] * 8)[:8] for byte in range(256)], np.int16
)


def _rows(builder: Any, address: Any, stride: Any, count: Any) -> list[Any]:
    """A tile that is not full repeats its first row, and so touches nothing beyond its last."""
    first = builder.inttoptr(address, FLOAT.as_pointer())
    return [
        builder.select(
            builder.icmp_signed("<", WORD(row), count),
            builder.gep(first, [builder.mul(stride, WORD(row))]),
            first,
        )
        for row in range(TILE)
    ]


def _list_nonzero(context: Any, builder: Any, rows: list[Any], width: Any) -> tuple[Any, Any]:
    """The inputs that are set in any row, and how many they are, found without branches."""
    table = context.make_constant_array(builder, types.Array(types.int16, 2, "C"), _SET_BITS)
    table = context.make_array(types.Array(types.int16, 2, "C"))(context, builder, table).data
    listed = cgutils.alloca_once(builder, _INDEX, size=MAX_WIDTH + 8)
    length = cgutils.alloca_once_value(builder, WORD(0))
    bits = ir.VectorType(ir.IntType(32), LANES)
    with cgutils.for_range_slice(builder, WORD(0), width, WORD(LANES)) as (at, _):
        union = bits(None)
        for row in rows:
            union = builder.or_(union, load(builder, row, at, bits))
        mask = builder.bitcast(builder.icmp_unsigned("!=", union, bits(None)), _INDEX)
        for shift in (0, 8):
            byte = builder.and_(builder.lshr(builder.zext(mask, WORD), WORD(shift)), WORD(255))
            found = load(builder, table, builder.mul(byte, WORD(8)), ir.VectorType(_INDEX, 8))
            base = broadcast(builder, builder.trunc(builder.add(at, WORD(shift)), _INDEX), 8)
            store(builder, listed, builder.load(length), builder.add(found, base))
            builder.store(builder.add(builder.load(length), builder.ctpop(byte)), length)
    return listed, builder.load(length)


def _emit_layer(context: Any, builder: Any, _signature: Any, args: Any) -> None:
    source, source_stride, count, inputs, address, outputs, target, target_stride, floor = args
    sources = _rows(builder, source, source_stride, count)
    targets = _rows(builder, target, target_stride, count)
    weights = builder.inttoptr(address, FLOAT.as_pointer())
    listed, length = _list_nonzero(context, builder, sources, inputs)

    def block(column: Any, vectors: int) -> None:
        columns = [WORD(LANES * vector) for vector in range(vectors)]
        corner = builder.gep(weights, [column])

        def weights_of(index: Any) -> list[Any]:
            row = builder.gep(corner, [builder.mul(index, outputs)])
            return [load(builder, row, at, floats(LANES)) for at in columns]

        biases = weights_of(inputs)
        sums = [[cgutils.alloca_once_value(builder, bias) for bias in biases] for _ in sources]
        with rolled_loop(builder, length) as place:
            index = builder.zext(builder.load(builder.gep(listed, [place])), WORD)
            factors = weights_of(index)
            for row, totals in zip(sources, sums, strict=True):
                value = broadcast(builder, builder.load(builder.gep(row, [index])), LANES)
                for factor, total in zip(factors, totals, strict=True):
                    builder.store(multiply_add(builder, value, factor, builder.load(total)), total)
        least = broadcast(builder, floor, LANES)
        for row, totals in zip(targets, sums, strict=True):
            for at, total in zip(columns, totals, strict=True):
                result = larger(builder, builder.load(total), least)
                store(builder, row, builder.add(column, at), result)

    done = WORD(0)
    # Only AVX-512 has the registers for more than one vector a row.
    for vectors in (4, 2, 1) if "+avx512f" in context.codegen().magic_tuple()[2] else (1,):
        end = builder.and_(outputs, WORD(-LANES * vectors))
        with cgutils.for_range_slice(builder, done, end, WORD(LANES * vectors)) as (column, _):
            block(column, vectors)
        done = end


def _emit_softmax(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
    source, target = (builder.inttoptr(address, FLOAT.as_pointer()) for address in args[:2])
    kind, whole = floats(MAX_OUTCOMES), ir.VectorType(ir.IntType(32), MAX_OUTCOMES)
    outcomes = broadcast(builder, builder.trunc(args[2], whole.element), MAX_OUTCOMES)
    used = builder.icmp_signed("<", whole(list(range(MAX_OUTCOMES))), outcomes)
    logits = builder.select(used, load(builder, source, WORD(0), kind), filled(kind, -(2.0**100)))
    logits = builder.fsub(logits, across(builder, logits, lambda a, b: larger(builder, a, b)))
    # e**x as 2**n, written straight into the exponent, times a series for the rest.
    power = larger(builder, builder.fmul(logits, filled(kind, 1 / math.log(2))), filled(kind, -40))
    rounded = builder.fptosi(builder.fsub(power, filled(kind, 0.5)), whole)
    rest = builder.fsub(power, builder.sitofp(rounded, kind))
    series = kind(None)
    for term in range(5, -1, -1):
        coefficient = filled(kind, math.log(2) ** term / math.factorial(term))
        series = multiply_add(builder, series, rest, coefficient)
    scale = builder.shl(builder.add(rounded, filled(whole, 127)), filled(whole, 23))
    shares = builder.select(used, builder.fmul(series, builder.bitcast(scale, kind)), kind(None))
    store(builder, target, WORD(0), builder.fdiv(shares, across(builder, shares, builder.fadd)))


def _emit_scratch(_context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
    space = cgutils.alloca_once(builder, FLOAT, size=TILE * (MAX_WIDTH + LANES))
    space.align = 64
    return builder.ptrtoint(space, WORD)


if TYPE_CHECKING:

    def layer(
        source: int,
        source_stride: int,
        count: int,
        inputs: int,
        weights: int,
        outputs: int,
        target: int,
        target_stride: int,
        floor: float,
    ) -> None:
        """Write max(floor, source @ weights + bias) for `count` rows, at most `TILE`."""

    def softmax(source: int, target: int, outcomes: int) -> None:
        """Turn `outcomes` logits into `MAX_OUTCOMES` chances, of which the spare ones are 0."""

    def scratch() -> int:
        """Room on the caller's stack for a tile with rows of `MAX_WIDTH + LANES`."""

else:

    @intrinsic
    def layer(_typing, source, stride, count, inputs, weights, outputs, target, step, floor):
        return types.void(*[types.int64] * 8, types.float32), _emit_layer

    @intrinsic
    def softmax(_typing, source, target, outcomes):
        return types.void(*[types.int64] * 3), _emit_softmax

    @intrinsic
    def scratch(_typing):
        return types.int64(), _emit_scratch

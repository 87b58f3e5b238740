"""The arithmetic of a net, as vector code. Only kernels can call it, and it takes raw addresses.

A layer takes `TILE` positions at once, with all their sums in registers, and skips each input that
is zero in all of them. Positions that differ by one move share most of their zeros, in the inputs
and after each ReLU, so well over half of the work is skipped.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir

from rollwright_core.compiling.intrinsics import (
    WORD,
    Code,
    intrinsic,
    loop,
    on_stack,
    rolled_loop,
    variable,
)
from rollwright_core.compiling.kernels import has_feature
from rollwright_core.compiling.vectors import (
    FLOAT,
    across,
    broadcast,
    filled,
    floats,
    larger,
    load,
    multiply_add,
    store,
)

TILE = 6
LANES = 16
MAX_WIDTH = 1024
MAX_OUTCOMES = 8
SQUARED_CLIP = 4.0
"""A unit that is squared is first capped at this."""

_INDEX = ir.IntType(16)
_SET_BITS = np.array(
    [([bit for bit in range(8) if byte >> bit & 1] + [0] * 8)[:8] for byte in range(256)], np.int16
)


def _rows(builder: Any, address: Any, stride: Any, count: Any, tile: int) -> list[Any]:
    """A tile that is not full repeats its first row, and so touches nothing beyond its last."""
    first = builder.inttoptr(address, FLOAT.as_pointer())
    return [
        builder.select(
            builder.icmp_signed("<", WORD(row), count),
            builder.gep(first, [builder.mul(stride, WORD(row))]),
            first,
        )
        for row in range(tile)
    ]


def append_set_bits(code: Code, byte: Any, first: Any, listed: Any, length: Any) -> None:
    """Add `first` plus the number of each set bit to a list, which must have 8 places to spare."""
    builder, table = code.builder, code.constant(_SET_BITS)
    found = load(builder, table, builder.mul(byte, WORD(8)), ir.VectorType(_INDEX, 8))
    base = broadcast(builder, builder.trunc(first, _INDEX), 8)
    store(builder, listed, builder.load(length), builder.add(found, base))
    builder.store(builder.add(builder.load(length), builder.ctpop(byte)), length)


def _list_nonzero(code: Code, rows: list[Any], width: Any) -> tuple[Any, Any]:
    """The inputs that are set in any row, and how many they are, found without branches."""
    builder = code.builder
    listed = on_stack(builder, _INDEX, MAX_WIDTH + 8)
    length = variable(builder, WORD(0))
    bits = ir.VectorType(ir.IntType(32), LANES)
    with loop(builder, WORD(0), width, LANES) as at:
        union = bits(None)
        for row in rows:
            union = builder.or_(union, load(builder, row, at, bits))
        mask = builder.bitcast(builder.icmp_unsigned("!=", union, bits(None)), _INDEX)
        for shift in (0, 8):
            byte = builder.and_(builder.lshr(builder.zext(mask, WORD), WORD(shift)), WORD(255))
            append_set_bits(code, byte, builder.add(at, WORD(shift)), listed, length)
    return listed, builder.load(length)


def _emit_layer(tile: int, code: Code, *args: Any) -> None:
    builder = code.builder
    source, source_stride, count, inputs, address, outputs, target, target_stride, floor = args
    sources = _rows(builder, source, source_stride, count, tile)
    targets = _rows(builder, target, target_stride, count, tile)
    weights = builder.inttoptr(address, FLOAT.as_pointer())
    listed, length = _list_nonzero(code, sources, inputs)

    def block(column: Any, vectors: int) -> None:
        columns = [WORD(LANES * vector) for vector in range(vectors)]
        corner = builder.gep(weights, [column])

        def weights_of(index: Any) -> list[Any]:
            row = builder.gep(corner, [builder.mul(index, outputs)])
            return [load(builder, row, at, floats(LANES)) for at in columns]

        biases = weights_of(inputs)
        sums = [[variable(builder, bias) for bias in biases] for _ in sources]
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
    for vectors in (4, 2, 1) if has_feature("avx512f") else (1,):
        end = builder.and_(outputs, WORD(-LANES * vectors))
        with loop(builder, done, end, LANES * vectors) as column:
            block(column, vectors)
        done = end


def _emit_softmax(code: Code, *args: Any) -> None:
    builder = code.builder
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


def _emit_scratch(code: Code) -> Any:
    space = on_stack(code.builder, FLOAT, TILE * (MAX_WIDTH + LANES))
    space.align = 64
    return code.builder.ptrtoint(space, WORD)


def layer_of(tile: int) -> Callable[[int, int, int, int, int, int, int, int, float], None]:
    """Make a layer that takes up to `tile` rows, and costs as much for fewer."""

    @intrinsic(partial(_emit_layer, tile))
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
        """Write max(floor, source @ weights + bias) for `count` rows."""

    return layer


@intrinsic(_emit_softmax)
def softmax(source: int, target: int, outcomes: int) -> None:
    """Turn `outcomes` logits into `MAX_OUTCOMES` chances, of which the spare ones are 0."""


@intrinsic(_emit_scratch)
def scratch() -> int:
    """Room on the caller's stack for a tile with rows of `MAX_WIDTH + LANES`."""

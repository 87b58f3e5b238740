"""The arithmetic of a quantised net, as vector code. Only kernels can call it, with raw addresses.

Values and weights have 16 bits, and sums 32. Neighbouring values go in pairs, since a processor
multiplies two and adds them in one instruction. A layer reads only the pairs on a list.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir

from rollwright_core.ai.nets.layers import LANES, MAX_OUTCOMES, MAX_WIDTH, TILE, append_set_bits
from rollwright_core.compiling.intrinsics import (
    WORD,
    Code,
    intrinsic,
    loop,
    rolled_loop,
    variable,
)
from rollwright_core.compiling.kernels import has_feature
from rollwright_core.compiling.vectors import (
    FLOAT,
    broadcast,
    filled,
    floats,
    load,
    multiply_add,
    shuffled,
    store,
)

MAX_VALUE = (1 << 14) - 1
"""So that the difference of two values has 16 bits too."""
MAX_ROOT, SQUARE_SHIFT = (1 << 15) - 1, 16
"""The most that may be squared, and the bits that a square loses to become a value."""
INPUT_SCALE = 1 << 11
ROW_BYTES = 4 * (MAX_WIDTH + LANES)
"""From one row of a tile to the next, be it of values or of sums."""

_ONE = WORD(1)
_SHORT, _INT = ir.IntType(16), ir.IntType(32)
_VALUES, _SUMS = ir.VectorType(_SHORT, LANES), ir.VectorType(_INT, LANES)
_PAIRS = ir.VectorType(_INT, LANES // 2)


def _rows(builder: Any, address: Any, kind: Any, count: int) -> list[Any]:
    starts = (builder.add(address, WORD(row * ROW_BYTES)) for row in range(count))
    return [builder.inttoptr(start, kind.as_pointer()) for start in starts]


def _list_pairs(code: Code, width: Any, values_at: Callable[[Any], Any], listed: Any) -> Any:
    """List and count the pairs that are not zero, in the vectors that `values_at` works out."""
    builder = code.builder
    listed, length = builder.inttoptr(listed, _SHORT.as_pointer()), variable(builder, WORD(0))
    # A word of flags is gathered first: a store to an unknown place can hold up every later load.
    with loop(builder, WORD(0), width, 8 * LANES) as first:
        end = builder.add(first, WORD(8 * LANES))
        end = builder.select(builder.icmp_signed("<", end, width), end, width)
        flags = variable(builder, WORD(0))
        with loop(builder, first, end, LANES) as at:
            pairs = builder.bitcast(values_at(at), _PAIRS)
            byte = builder.bitcast(builder.icmp_unsigned("!=", pairs, _PAIRS(None)), ir.IntType(8))
            byte = builder.shl(builder.zext(byte, WORD), builder.lshr(builder.sub(at, first), _ONE))
            builder.store(builder.or_(builder.load(flags), byte), flags)
        for at in range(0, 64, 8):
            byte = builder.and_(builder.lshr(builder.load(flags), WORD(at)), WORD(255))
            pair = builder.add(builder.lshr(first, _ONE), WORD(at))
            append_set_bits(code, byte, pair, listed, length)
    return builder.load(length)


def _emit_changes(code: Code, *args: Any) -> Any:
    builder, width = code.builder, args[1]
    inputs = builder.inttoptr(args[0], FLOAT.as_pointer())
    latest, changes = (builder.inttoptr(at, _SHORT.as_pointer()) for at in args[2:4])
    kind = floats(LANES)

    def change_at(at: Any) -> Any:
        # Adding this much leaves the rounded product in a float's lowest bits.
        scale, offset = filled(kind, INPUT_SCALE), filled(kind, 1.5 * 2**23)
        rounded = multiply_add(builder, load(builder, inputs, at, kind), scale, offset)
        values = builder.trunc(builder.bitcast(rounded, _SUMS), _VALUES)
        change = builder.sub(values, load(builder, latest, at, _VALUES))
        store(builder, latest, at, values)
        store(builder, changes, at, change)
        return change

    return _list_pairs(code, width, change_at, args[4])


def _emit_activate(squared: bool, code: Code, *args: Any) -> Any:
    builder = code.builder
    sums, width, shift, cap, values, listed = args
    sources, targets = _rows(builder, sums, _INT, TILE), _rows(builder, values, _SHORT, TILE)
    # The mask shows LLVM that the values will fit in 16 bits.
    shift, cap = (
        broadcast(builder, builder.trunc(builder.and_(each, WORD(MAX_ROOT)), _INT), LANES)
        for each in (shift, cap)
    )

    def activated(vector: Any) -> Any:
        for test, bound in ((">", _SUMS(None)), ("<", cap)):
            vector = builder.select(builder.icmp_signed(test, vector, bound), vector, bound)
        if squared:
            vector = builder.add(builder.mul(vector, vector), filled(_SUMS, 1 << SQUARE_SHIFT - 1))
            vector = builder.lshr(vector, filled(_SUMS, SQUARE_SHIFT))
        return vector

    def union_at(at: Any) -> Any:
        union = _VALUES(None)
        for source, target in zip(sources, targets, strict=True):
            wide = builder.ashr(load(builder, source, at, _SUMS), shift)
            narrow = builder.trunc(activated(wide), _VALUES)
            store(builder, target, at, narrow)
            union = builder.or_(union, narrow)
        return union

    return _list_pairs(code, width, union_at, listed)


def _pair_products(builder: Any, one: Any, other: Any) -> Any:
    """In the form that LLVM knows as x86's `pmaddwd`, and can compile for any other processor."""
    halves, wide = ir.VectorType(_SHORT, 2 * LANES), ir.VectorType(_INT, 2 * LANES)
    products = builder.mul(*(builder.sext(builder.bitcast(v, halves), wide) for v in (one, other)))
    return builder.add(*(shuffled(builder, products, range(at, 2 * LANES, 2)) for at in (0, 1)))


def _emit_add_products(tile: int, blocks: tuple[int, ...], code: Code, *args: Any) -> None:
    builder = code.builder
    values, listed, length, weights, outputs, start, sums = args
    sources, targets = _rows(builder, values, _INT, tile), _rows(builder, sums, _INT, tile)
    listed = builder.inttoptr(listed, _SHORT.as_pointer())
    weights, start = (builder.inttoptr(address, _INT.as_pointer()) for address in (weights, start))

    def block(column: Any, vectors: int) -> None:
        columns = [WORD(LANES * vector) for vector in range(vectors)]

        def vectors_at(row: Any) -> list[Any]:
            return [load(builder, row, at, _SUMS) for at in columns]

        corner, firsts = builder.gep(weights, [column]), vectors_at(builder.gep(start, [column]))
        totals = [[variable(builder, first) for first in firsts] for _ in sources]
        with rolled_loop(builder, length) as place:
            index = builder.zext(builder.load(builder.gep(listed, [place])), WORD)
            factors = vectors_at(builder.gep(corner, [builder.mul(index, outputs)]))
            for source, row in zip(sources, totals, strict=True):
                pair = broadcast(builder, builder.load(builder.gep(source, [index])), LANES)
                for factor, total in zip(factors, row, strict=True):
                    product = _pair_products(builder, pair, factor)
                    builder.store(builder.add(builder.load(total), product), total)
        for target, row in zip(targets, totals, strict=True):
            for at, total in zip(columns, row, strict=True):
                store(builder, target, builder.add(column, at), builder.load(total))

    done = WORD(0)
    for vectors in blocks:
        end = builder.and_(outputs, WORD(-LANES * vectors))
        with loop(builder, done, end, LANES * vectors) as column:
            block(column, vectors)
        done = end


def _emit_logits(code: Code, sums: Any, unit: Any, target: Any) -> None:
    builder, kind = code.builder, floats(MAX_OUTCOMES)
    row = builder.inttoptr(sums, _INT.as_pointer())
    logits = builder.sitofp(load(builder, row, WORD(0), ir.VectorType(_INT, MAX_OUTCOMES)), kind)
    logits = builder.fmul(logits, broadcast(builder, unit, MAX_OUTCOMES))
    store(builder, builder.inttoptr(target, FLOAT.as_pointer()), WORD(0), logits)


def _emit_zeroed(code: Code, address: Any, width: Any) -> None:
    builder = code.builder
    values = builder.inttoptr(address, _SHORT.as_pointer())
    with loop(builder, WORD(0), width, LANES) as at:
        store(builder, values, at, _VALUES(None))


# The vectors of sums that a row keeps in registers, for as many columns as each size fits.
_ROW_BLOCKS, _TILE_BLOCKS = ((8, 4, 1), (4, 2, 1)) if has_feature("avx512f") else ((4, 1), (1,))


@intrinsic(_emit_zeroed)
def clear_values(values: int, width: int) -> None: ...


@intrinsic(_emit_changes)
def list_changes(inputs: int, width: int, latest: int, changes: int, listed: int) -> int:
    """Round a row of floats into `latest`. Write its changes, and list and count their pairs."""


@intrinsic(partial(_emit_activate, True))
def activate_squared(sums: int, width: int, shift: int, cap: int, values: int, listed: int) -> int:
    """As `activate`, but each value is then squared."""


@intrinsic(partial(_emit_activate, False))
def activate(sums: int, width: int, shift: int, cap: int, values: int, listed: int) -> int:
    """Turn a tile of sums into values. List and count the pairs that are not zero in every row."""


@intrinsic(partial(_emit_add_products, 1, _ROW_BLOCKS))
def add_to_row(
    values: int, listed: int, length: int, weights: int, outputs: int, start: int, sums: int
) -> None:
    """Write start + values @ weights."""


@intrinsic(partial(_emit_add_products, TILE, _TILE_BLOCKS))
def add_to_tile(
    values: int, listed: int, length: int, weights: int, outputs: int, start: int, sums: int
) -> None:
    """The same for `TILE` rows, which share their list and their start."""


@intrinsic(_emit_logits)
def to_logits(sums: int, unit: float, target: int) -> None:
    """Write a row's first `MAX_OUTCOMES` sums as floats."""

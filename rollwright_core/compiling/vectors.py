"""Helpers for writing kernels in LLVM's vector types, which compile for any CPU."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir

from rollwright_core.compiling.intrinsics import WORD, call

FLOAT = ir.FloatType()


def floats(lanes: int) -> Any:
    return ir.VectorType(FLOAT, lanes)


def filled(kind: Any, value: float) -> Any:
    """A constant vector with one value in every lane."""
    return kind([kind.element(value)] * kind.count)


def shuffled(builder: Any, vector: Any, order: Iterable[int], other: Any = None) -> Any:
    """The lanes named in `order`, in which those of `other` count on from those of `vector`."""
    lanes = list(order)
    mask = ir.VectorType(ir.IntType(32), len(lanes))(lanes)
    return builder.shuffle_vector(vector, vector if other is None else other, mask)


def broadcast(builder: Any, value: Any, lanes: int) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, WORD(0))
    return shuffled(builder, vector, [0] * lanes)


def _size(kind: Any) -> int:
    """Of one lane, in bytes. A GPU would move a vector byte by byte if promised no alignment."""
    return 4 if kind.element == FLOAT else int(kind.element.width // 8)


def load(builder: Any, pointer: Any, offset: Any, kind: Any) -> Any:
    """Read a vector `offset` elements past `pointer`, aligned or not."""
    return builder.load(
        builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer()), align=_size(kind)
    )


def store(builder: Any, pointer: Any, offset: Any, vector: Any) -> None:
    target = builder.bitcast(builder.gep(pointer, [offset]), vector.type.as_pointer())
    builder.store(vector, target, align=_size(vector.type))


def multiply_add(builder: Any, factor: Any, other: Any, addend: Any) -> Any:
    """One instruction where the CPU has it."""
    kind = addend.type
    return call(builder, f"llvm.fmuladd.v{kind.count}f32", kind, factor, other, addend)


def larger(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other), one, other)


def across(builder: Any, vector: Any, combine: Any) -> Any:
    """Combine all the lanes, leaving the result in each."""
    lanes = vector.type.count
    for bit in range(lanes.bit_length() - 1):
        order = [lane ^ 1 << bit for lane in range(lanes)]
        vector = combine(vector, shuffled(builder, vector, order))
    return vector

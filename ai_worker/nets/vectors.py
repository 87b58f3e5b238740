"""Helpers for writing kernels in LLVM's vector types, which compile for any CPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba.core import cgutils

FLOAT = ir.FloatType()
WORD = ir.IntType(64)


def floats(lanes: int) -> Any:
    return ir.VectorType(FLOAT, lanes)


def filled(kind: Any, value: float) -> Any:
    """A constant vector with one value in every lane."""
    return kind([kind.element(value)] * kind.count)


def broadcast(builder: Any, value: Any, lanes: int) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, WORD(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), lanes)(None))


def load(builder: Any, pointer: Any, offset: Any, kind: Any) -> Any:
    """Read a vector `offset` elements past `pointer`, aligned or not."""
    return builder.load(builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer()), align=1)


def store(builder: Any, pointer: Any, offset: Any, vector: Any) -> None:
    target = builder.bitcast(builder.gep(pointer, [offset]), vector.type.as_pointer())
    builder.store(vector, target, align=1)


def multiply_add(builder: Any, factor: Any, other: Any, addend: Any) -> Any:
    """One instruction where the CPU has it."""
    kind = addend.type
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(kind, [kind] * 3), f"llvm.fmuladd.v{kind.count}f32"
    )
    return builder.call(function, [factor, other, addend])


def larger(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other), one, other)


def across(builder: Any, vector: Any, combine: Any) -> Any:
    """Combine all the lanes, leaving the result in each."""
    lanes = vector.type.count
    for bit in range(lanes.bit_length() - 1):
        order = ir.VectorType(ir.IntType(32), lanes)([lane ^ 1 << bit for lane in range(lanes)])
        vector = combine(vector, builder.shuffle_vector(vector, vector, order))
    return vector


@contextmanager
def rolled_loop(builder: Any, count: Any) -> Iterator[Any]:
    """A loop that LLVM must not unroll, for a body that already needs every register."""
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
        latch = builder.block
    module = builder.module
    rule = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.disable")])
    # A loop's node starts with itself, which `add_metadata` cannot express.
    node = ir.values.MDValue(module, [], name=str(len(module.metadata)))
    node.operands = (node, rule)
    latch.terminator.set_metadata("llvm.loop", node)

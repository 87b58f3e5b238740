"""Functions written in LLVM's own instructions, which only kernels can call."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, cast

from llvmlite import ir
from numba import extending, typeof, types
from numba.core import cgutils
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

WORD = ir.IntType(64)

_SCALARS = {int: types.int64, float: types.float32, None: types.void}


class Code(NamedTuple):
    """Where an intrinsic writes its instructions."""

    builder: Any
    context: Any

    def constant(self, array: NDArray[Any]) -> Any:
        """A pointer to a copy of the array that is part of the compiled code."""
        kind = typeof(array)
        return self._data(kind, self.context.make_constant_array(self.builder, kind, array))

    def argument(self, kind: Any, value: Any) -> Any:
        return self._data(kind, value) if isinstance(kind, types.Array) else value

    def _data(self, kind: Any, array: Any) -> Any:
        return self.context.make_array(kind)(self.context, self.builder, array).data


def intrinsic(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Give a function with no body the instructions that `emit(code, *arguments)` writes.

    An `int` is 64 bits, a `float` 32, and an array reaches `emit` as a pointer to its data.
    """

    def define(declaration: F) -> F:
        declared = inspect.signature(declaration)
        hints = [parameter.annotation for parameter in declared.parameters.values()]

        def typed(_typing: Any, *given: Any) -> Any:
            kinds = [_SCALARS.get(hint, kind) for hint, kind in zip(hints, given, strict=True)]

            def lower(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
                code = Code(builder, context)
                return emit(code, *map(code.argument, kinds, values))

            return _SCALARS[declared.return_annotation](*kinds), lower

        # numba binds a call's arguments by this signature, less its first parameter.
        first = inspect.Parameter("_typing", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        signature = inspect.Signature([first, *declared.parameters.values()])
        vars(typed)["__signature__"] = signature
        typed.__name__ = declaration.__name__
        return cast(F, extending.intrinsic(typed))

    return define


def on_stack(builder: Any, kind: Any, count: int = 1) -> Any:
    """A pointer to room in the calling kernel's frame."""
    return cgutils.alloca_once(builder, kind, size=count)


def variable(builder: Any, value: Any) -> Any:
    """A pointer to a value that may change, which LLVM keeps in a register if it can."""
    return cgutils.alloca_once_value(builder, value)


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of LLVM's own functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


@contextmanager
def loop(builder: Any, start: Any, stop: Any, step: int = 1) -> Iterator[Any]:
    with cgutils.for_range_slice(builder, start, stop, WORD(step)) as (index, _):
        yield index


@contextmanager
def rolled_loop(builder: Any, count: Any) -> Iterator[Any]:
    """A loop that LLVM must not unroll, for a body that already needs every register."""
    with cgutils.for_range(builder, count) as counter:
        yield counter.index
        latch = builder.block
    module = builder.module
    rule = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.disable")])
    # A loop's node starts with itself, which `add_metadata` cannot express.
    node = ir.values.MDValue(module, [], name=str(len(module.metadata)))
    node.operands = (node, rule)
    latch.terminator.set_metadata("llvm.loop", node)

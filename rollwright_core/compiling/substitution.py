"""Two ways for shared kernels to call the kernels of one game."""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from types import FunctionType
from typing import Any, TypeVar, cast

from numba import extending, typeof, types
from numba.core import cgutils

from rollwright_core.compiling.cache import source_key
from rollwright_core.compiling.kernels import kernel

F = TypeVar("F", bound=Callable[..., Any])


def substituted(template: F, **kernels: Callable[..., Any]) -> F:
    """A copy of a kernel in which these global names stand for other kernels. It compiles anew."""
    return cast(F, _substituted(template, tuple(kernels.items())))


@cache
def _substituted(template: Any, kernels: tuple[tuple[str, Any], ...]) -> Any:
    function = template.py_func
    copy = FunctionType(function.__code__, function.__globals__ | dict(kernels))
    # The name is the cache's key, so it must change with the source of what the copy calls.
    sources = [(name, each.__name__, source_key(each.__module__)) for name, each in kernels]
    copy.__qualname__ = f"{function.__name__}_{sha256(repr(sources).encode()).hexdigest()[:16]}"
    return kernel(copy)


def by_address(
    result: int | None, *arguments: object
) -> tuple[Callable[[Callable[..., Any]], int], Callable[[int, tuple[Any, ...]], Any]]:
    """For kernels whose result and arguments are of the same types as these, two functions.

    The first compiles one and gives its address in this process. With the second, a kernel calls
    it by that address, and so is compiled once for them all. A GPU cannot do that.
    """
    returned, parameters = typeof(result), tuple(map(typeof, arguments))

    def address_of(callee: Any) -> int:
        callee.compile(parameters)
        compiled = callee.overloads[parameters]
        if compiled.signature.return_type != returned:
            raise TypeError(f"{callee.__name__} does not return {returned}")
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    def lower(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        kind = context.call_conv.get_function_type(returned, parameters)
        callee = builder.inttoptr(values[0], kind.as_pointer())
        given = cgutils.unpack_tuple(builder, values[1])
        return context.call_conv.call_function(builder, callee, returned, parameters, given)[1]

    def call(_typing: Any, _address: Any, _arguments: Any) -> Any:
        return returned(types.int64, types.Tuple(parameters)), lower

    return address_of, extending.intrinsic(call)

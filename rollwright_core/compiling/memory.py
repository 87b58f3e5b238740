"""What a kernel that runs on many threads at once needs of memory. Only kernels can call these."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import extending, from_dtype, types
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from rollwright_core.compiling.intrinsics import WORD, Code, call, intrinsic, on_stack


def local_array(dtype: type[np.generic], size: int) -> Callable[[], NDArray[Any]]:
    """Make a function that gives its caller an array on the stack, with nothing in it yet."""
    kind = types.Array(from_dtype(np.dtype(dtype)), 1, "C")

    def lower(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        data = on_stack(builder, context.get_data_type(kind.dtype), size)
        data.align = 16
        array, step = context.make_array(kind)(context, builder), WORD(np.dtype(dtype).itemsize)
        populate_array(array, data, [WORD(size)], [step], step, meminfo=None)
        return array._getvalue()

    make: Callable[[], NDArray[Any]] = extending.intrinsic(lambda _typing: (kind(), lower))
    return make


def _emit_add(code: Code, array: Any, index: Any, value: Any) -> None:
    builder = code.builder
    place = builder.gep(array, [index])
    if "nvptx" in builder.module.triple:
        call(builder, "llvm.nvvm.atomic.load.add.f32.p0f32", value.type, place, value)
    else:
        builder.store(builder.fadd(builder.load(place), value), place)


@intrinsic(_emit_add)
def add_at(array: NDArray[np.float32], index: int, value: float) -> None:
    """Add to an element that a GPU's other threads may be adding to."""

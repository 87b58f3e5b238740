"""The decorators that compile a function. A kernel checks no bounds: validate what it is given."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

import numba
from numba.core.registry import cpu_target

from rollwright_core.compiling.cache import CacheLocator

F = TypeVar("F", bound=Callable[..., Any])


class Decorator(Protocol):
    def __call__(self, function: F, /) -> F: ...


def _decorator(**options: Any) -> Decorator:
    def compile_lazily(function: F, /) -> F:
        # The setting is global, and other users of numba in this process keep theirs.
        theirs = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{CacheLocator.__module__}.{CacheLocator.__name__}"
        try:
            return cast(F, numba.njit(cache=True, error_model="numpy", **options)(function))
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = theirs

    return compile_lazily


_UNCOUNTED = {"_nrt": False, "no_cfunc_wrapper": True}

kernel = _decorator(**_UNCOUNTED)
"""It counts no references, so passing a row of an array costs nothing, and it cannot allocate."""

inline_kernel = _decorator(**_UNCOUNTED, forceinline=True)
"""A `kernel` that is always copied into its callers."""

fastmath_kernel = _decorator(**_UNCOUNTED, fastmath=True)
"""A `kernel` whose sums may be reordered, and which must meet no NaN or infinity."""

allocating_kernel = _decorator()
"""It may make arrays."""


def processor() -> tuple[str, str, str]:
    """The platform, the processor and the features that kernels are compiled for."""
    return cast(tuple[str, str, str], cpu_target.target_context.codegen().magic_tuple())


def has_feature(name: str) -> bool:
    """Whether kernels may use a feature of the processor, as LLVM names it."""
    return f"+{name}" in processor()[2].split(",")

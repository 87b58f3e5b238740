"""Compiles kernels with numba, and caches the machine code.

numba's own cache misses an edit to a callee, or to a constant, in another file. This one is keyed
on the kernel's module and on every module of ours that it imports, however indirectly.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba

F = TypeVar("F", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(
    r"^(?:from|import) ((?:engine_service|ai_worker)[\w.]*)(?: import (\([^)]*\)|.*))?", re.M
)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: F | None = None, /, **options: Any) -> F | Callable[[F], F]:
    """`numba.njit` with our cache. A kernel checks no bounds: validate what it is given."""

    def compile_lazily(function: F) -> F:
        # The setting is global, and other users of numba in this process keep theirs.
        theirs = numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{CacheLocator.__name__}"
        try:
            return cast(F, numba.njit(cache=True, **{"error_model": "numpy", **options})(function))
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = theirs

    return compile_lazily(function) if function else compile_lazily


@cache
def cache_folder() -> Path:
    """Where compiled code and computed tables are kept between runs."""
    if chosen := os.environ.get("ROLLWRIGHT_CACHE_DIR"):
        return Path(chosen)
    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "rollwright")
    try:
        folder = folder.expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        # Never a fixed name in a shared folder: cached code is run without question.
        return Path(tempfile.mkdtemp(prefix="rollwright-"))
    return folder


class CacheLocator:
    """numba's locator interface."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._line = function.__code__.co_firstlineno
        self._key = source_key(function.__module__)
        self._folder = cache_folder() / f"{function.__module__}-{self._key}"
        # numba names this file in its warnings.
        self._py_file = function.__code__.co_filename

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str) -> "CacheLocator":
        return cls(function)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._key

    def get_disambiguator(self) -> str:
        return str(self._line)


@cache
def source_key(module: str) -> str:
    """A digest of the module's source and of all that it imports from this project."""
    found: set[str] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting.extend(_imports(name))
    sources = "".join(_source(name) for name in sorted(found))
    return hashlib.sha256((numba.__version__ + sources).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@cache
def _imports(module: str) -> list[str]:
    modules = []
    for parent, names in _IMPORT.findall(_source(module)):
        modules += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return [name for name in modules if _source(name)]

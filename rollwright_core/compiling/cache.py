"""Keeps compiled kernels between runs.

numba's own cache misses an edit to a callee, or to a constant, in another file. This one is keyed
on the kernel's module and on every module of ours that it imports, however indirectly.
"""

import ast
import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

_ROOT = Path(__file__).parents[2]
_PACKAGE = "rollwright_core"


@cache
def cache_folder() -> Path:
    """Where compiled code and computed tables are kept between runs."""
    if chosen := os.environ.get("ROLLWRIGHT_CACHE_DIR"):
        return Path(chosen)
    try:
        folder = user_cache_path("rollwright", ensure_exists=True)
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
        if name not in found and _source(name):
            found.add(name)
            waiting.extend(_imports(name))
    sources = repr([numba.__version__, *(_source(name) for name in sorted(found))])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    """Empty for what is not a module of ours, and for the public API, which no kernel uses."""
    stem = _ROOT.joinpath(*module.split("."))
    for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
        if module.startswith(f"{_PACKAGE}.") and path.is_file():
            return f"# {module}\n{path.read_text(encoding='utf-8')}"
    return ""


@cache
def _imports(module: str) -> list[str]:
    """Its package, and every name that it imports, of which some are modules."""
    names = [module.rpartition(".")[0] or module]
    for node in _statements(ast.parse(_source(module))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """`ast.walk` without the expressions, which hold no import and would slow every start."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)

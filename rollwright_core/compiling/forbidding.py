"""Lets a process use only the kernels that are in the cache."""

from contextlib import AbstractContextManager
from typing import Any

from numba.core import event


class NotCompiledError(Exception):
    """Its message names the kernel."""


class _Refusal(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        raise NotCompiledError(started.data["dispatcher"].py_func.__qualname__)

    def on_end(self, ended: Any) -> None:
        pass


def compiling_forbidden() -> AbstractContextManager[object]:
    """Within this, a call that would compile a kernel raises `NotCompiledError`."""
    forbidden: AbstractContextManager[object] = event.install_listener("numba:compile", _Refusal())
    return forbidden

"""Threads for the work on long records, which would hold up the event loop."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

_THREADS = ThreadPoolExecutor(4, "records")
_USUAL_INTERVAL = sys.getswitchinterval()
_BUSY_INTERVAL = 0.0001
"""The loop waits this long for the GIL after each system call. Python's own is 5 ms."""

_running: set[object] = set()


async def in_pool(function: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, _run, function, arguments)


def _run(function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    _running.add(job := object())
    sys.setswitchinterval(_BUSY_INTERVAL)
    try:
        return function(*arguments)
    finally:
        _running.remove(job)
        # Left short, it would cost every call some switches to gRPC's own thread.
        sys.setswitchinterval(_BUSY_INTERVAL if _running else _USUAL_INTERVAL)

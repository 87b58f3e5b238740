"""Replacing a child process, and outliving no parent."""

import asyncio
import contextlib
import logging
import os
import threading
import time
from collections.abc import Awaitable, Callable
from typing import NoReturn

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 5.0

log = logging.getLogger(__name__)


def when_orphaned(parent: int, action: Callable[[], object]) -> None:
    """Act, from another thread, once `parent` has gone, even if it was killed outright."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        action()

    threading.Thread(target=watch, daemon=True).start()


async def keep_running(name: str, run: Callable[[], Awaitable[int | None]]) -> NoReturn:
    """Run a child again whenever it ends, until `run` raises.

    `run` gives its exit status, or None if it never got to work, which earns a growing pause.
    """
    pause = 0.0
    while True:
        if (status := await run()) is None:
            pause = min(max(2 * pause, _FIRST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
        else:
            log.warning("%s ended with status %s; starting another", name, status)
            pause = 0.0
        await asyncio.sleep(pause)


async def readable(file: int, seconds: float | None) -> bool:
    """Whether a child's pipe has something to read, or closes, within so long."""
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(file, ready.set)
    try:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await ready.wait()
    finally:
        loop.remove_reader(file)
    return ready.is_set()

"""Runs the handlers of calls that arrive together back to back.

Taking a call in, answering it and sending the reply each fill the processor's caches with code of
their own. So a busy process spends less on a call if it takes in a dozen before it answers any.
"""

import asyncio
import math
import time

_LULL_SECONDS = 0.001
_LONGEST_WAIT_SECONDS = 0.004
# gRPC hands over a call that is waiting within a few turns of the event loop.
_QUIET_TURNS = 10


class Bursts:
    def __init__(self) -> None:
        self._waiting: list[asyncio.Future[None]] = []
        self._last_arrival = -math.inf

    async def join(self) -> bool:
        """Wait while other calls keep arriving. After a lull, return False without waiting."""
        previous, self._last_arrival = self._last_arrival, time.perf_counter()
        if not self._waiting and self._last_arrival - previous > _LULL_SECONDS:
            return False
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._gather, loop, self._last_arrival + _LONGEST_WAIT_SECONDS, 1, 0)
        self._waiting.append(release := loop.create_future())
        await release
        return True

    def _gather(self, loop: asyncio.AbstractEventLoop, until: float, seen: int, quiet: int) -> None:
        quiet = quiet + 1 if len(self._waiting) == seen else 0
        if quiet < _QUIET_TURNS and time.perf_counter() < until:
            loop.call_soon(self._gather, loop, until, len(self._waiting), quiet)
            return
        for release in self._waiting:
            if not release.done():
                release.set_result(None)
        self._waiting.clear()

"""Long jobs on the event loop, a slice at a time."""

import asyncio
import time
from typing import TypeVar

from rollwright_core.records.record import Work

T = TypeVar("T")

_SLICE_SECONDS = 0.0002


async def in_slices(work: Work[T]) -> T:
    """Do a long job, and let other calls run between its pieces."""
    while True:
        pause_at = time.perf_counter() + _SLICE_SECONDS
        try:
            while time.perf_counter() < pause_at:
                next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        await asyncio.sleep(0)

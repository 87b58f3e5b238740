"""Threads for the work on long messages, which would hold up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

RECORDS = ThreadPoolExecutor(4, "records")
BATCHES = ThreadPoolExecutor(2, "batches")
"""For calls that carry no record, and must not wait for one."""


async def in_pool(pool: ThreadPoolExecutor, function: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(pool, function, *arguments)

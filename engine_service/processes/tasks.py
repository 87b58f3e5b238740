"""A process's long-running tasks, and the signals that stop them."""

import asyncio
import signal
from collections.abc import Awaitable


async def until_one_ends(*work: Awaitable[object]) -> None:
    """Run these side by side, then cancel the rest and wait for them. Raises what that one did."""
    # Not a TaskGroup: before Python 3.13 it leaves this task marked as being cancelled, and
    # redis-py's next timeout can then end the task instead of raising an error.
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or SIGINT."""
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop

"""Ready-made gRPC calls, at a rate or a number in flight.

The sender shares two cores with the fleet that it measures, so it builds and reads no message
while the clock runs, but for the `cut_short` of an answer.
"""

import asyncio
import itertools
import time
from typing import NamedTuple

from rollwright.v1.ai_pb2 import ChooseMoveResponse


class Ending(NamedTuple):
    outcome: str
    """`OK`, `CUT_SHORT`, the reason of a refusal, or else the status."""
    at: float
    seconds: float


class Caller:
    """Sends `requests` to one method, round and round, and lists how each call ended."""

    def __init__(self, connection, method, requests, deadline=30.0, key=None):
        self._call = connection.method(f"/rollwright.v1.{method}", deadline, key)
        self._bodies = itertools.cycle([request.SerializeToString() for request in requests])
        self._single_move = method == "AiService/ChooseMove"
        self.endings = []

    async def call(self, due=None):
        start = due or time.monotonic()
        outcome, reply = await self._call(next(self._bodies))
        if outcome == "OK" and self._single_move and ChooseMoveResponse.FromString(reply).cut_short:
            outcome = "CUT_SHORT"
        now = time.monotonic()
        self.endings.append(Ending(outcome, now, now - start))

    async def at_rate(self, per_second, seconds):
        """Whatever the server does. A call's time counts from when it was due."""
        start = time.monotonic()
        async with asyncio.TaskGroup() as calls:
            for number in range(round(per_second * seconds)):
                due = start + number / per_second
                await asyncio.sleep(due - time.monotonic())
                calls.create_task(self.call(min(due, time.monotonic())))

    async def in_flight(self, count, seconds):
        stop = time.monotonic() + seconds

        async def keep_calling():
            while time.monotonic() < stop:
                await self.call()

        await asyncio.gather(*(keep_calling() for _ in range(count)))

    def between(self, start, stop):
        return [ending for ending in self.endings if start <= ending.at < stop]

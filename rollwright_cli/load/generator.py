"""One process of a load test: sends its share of the calls, and times them."""

import asyncio
import contextlib
import math
import random
import time
from collections import deque
from multiprocessing.connection import Connection
from typing import NamedTuple

import uvloop

from rollwright_cli.load.plan import LoadError, Plan
from rollwright_cli.load.tally import Tally
from rollwright_cli.load.traffic import HeldGame, Outcome, Traffic

_REPORT_SECONDS = 0.25
_MAX_IN_FLIGHT = 10_000
_MAX_OVERRUN_SECONDS = 1.0
# Timers tick in milliseconds. Sending that much early keeps their error out of the latency.
_EARLY_SECONDS = 0.001


class StageTimes(NamedTuple):
    """Times are from `time.monotonic`, which the processes share."""

    rate: float | None
    start: float
    measure_from: float
    end: float


class TallyUpdate(NamedTuple):
    """What was counted since the one before."""

    tally: Tally
    last: bool


def generate(plan: Plan, index: int, parent: Connection) -> None:
    """Report once connected, or send a `LoadError`; then run each stage that the parent sends."""
    # Without the parent there is nothing left to do.
    with contextlib.suppress(EOFError, ConnectionError):
        uvloop.run(_serve(plan, index, parent))


async def _serve(plan: Plan, index: int, parent: Connection) -> None:
    traffic = Traffic(plan, random.Random(f"{plan.seed}/{index}"))
    generator = Generator(plan, index, traffic)
    try:
        await traffic.connect()
        while True:
            parent.send(TallyUpdate(generator.take_tally(), last=True))
            running = asyncio.create_task(generator.run(parent.recv()))
            while not (await asyncio.wait([running], timeout=_REPORT_SECONDS))[0]:
                parent.send(TallyUpdate(generator.take_tally(), last=False))
            running.result()
    except LoadError as error:
        parent.send(error)
    finally:
        await traffic.close()


class Generator:
    def __init__(self, plan: Plan, index: int, traffic: Traffic) -> None:
        self._index = index
        self._processes = plan.processes
        self._traffic = traffic
        numbers = range(index, plan.games, plan.processes)
        self._idle = deque(
            (HeldGame(plan.kinds[n % len(plan.kinds)]) for n in numbers), len(numbers)
        )
        self._latest = self._idle[0]
        self._tally = Tally()

    def take_tally(self) -> Tally:
        tally, self._tally = self._tally, Tally()
        return tally

    async def run(self, stage: StageTimes) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch_processor(stage))
            if stage.rate is None:
                for _ in self._idle:
                    tasks.create_task(self._flat_out(stage))
            else:
                await self._at_rate(stage, stage.rate, tasks)

    async def _watch_processor(self, stage: StageTimes) -> None:
        await asyncio.sleep(stage.measure_from - time.monotonic())
        since, used = time.monotonic(), time.process_time()
        await asyncio.sleep(stage.end - since)
        self._tally.busiest = (time.process_time() - used) / (time.monotonic() - since)

    async def _flat_out(self, stage: StageTimes) -> None:
        while (now := time.monotonic()) < stage.end:
            if pause := (await self._call(stage, now)).pause:
                await asyncio.sleep(min(pause, stage.end - time.monotonic()))

    async def _at_rate(self, stage: StageTimes, rate: float, tasks: asyncio.TaskGroup) -> None:
        """Keep to the timetable whatever the server does. The processes take its calls in turn."""
        first_measured = math.ceil(round((stage.measure_from - stage.start) * rate, 3))
        total = math.ceil(round((stage.end - stage.start) * rate, 3))
        numbers = range(self._index, total, self._processes)
        in_flight: set[asyncio.Task[Outcome]] = set()
        for done, number in enumerate(numbers):
            due = stage.start + number / rate
            if number >= first_measured:
                due = max(due, stage.measure_from)
            await asyncio.sleep(due - _EARLY_SECONDS - time.monotonic())
            if time.monotonic() > stage.end + _MAX_OVERRUN_SECONDS:
                warming = len(range(self._index, first_measured, self._processes))
                self._tally.unsent += len(numbers) - max(done, warming)
                return
            if len(in_flight) < _MAX_IN_FLIGHT:
                call = tasks.create_task(self._call(stage, due))
                in_flight.add(call)
                call.add_done_callback(in_flight.discard)
            elif number >= first_measured:
                self._tally.unsent += 1

    async def _call(self, stage: StageTimes, due: float) -> Outcome:
        # When every game is waiting for an answer, a copy of one keeps the calls coming.
        held = self._idle.popleft() if self._idle else self._latest
        sent = time.monotonic()
        outcome = await self._traffic.step(held)
        now = time.monotonic()
        if len(self._idle) != self._idle.maxlen:
            self._idle.append(outcome.held)
        self._latest = outcome.held

        tally = self._tally
        if not outcome.error and stage.measure_from <= now < stage.end:
            tally.calls[outcome.call].arrived += 1
            tally.calls[outcome.call].arrived_whole += not outcome.cut_short
        if due >= stage.measure_from:
            calls = tally.calls[outcome.call]
            calls.count += 1
            calls.cut_short += outcome.cut_short
            if outcome.error:
                calls.errors[outcome.error] += 1
            if outcome.error in (None, "DEADLINE_EXCEEDED"):
                calls.latency.record(now - min(due, sent))
            if stage.rate:
                tally.lateness.record(sent - due)
            if held.state and not outcome.held.state:
                tally.games_finished[held.kind] += 1
        return outcome

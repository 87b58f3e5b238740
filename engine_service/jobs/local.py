"""Carries jobs over pipes to worker processes on this machine."""

import asyncio
import contextlib
import logging
import os
import sys
import time
from collections import deque
from collections.abc import Sequence
from subprocess import PIPE
from typing import NamedTuple, TypeVar

from msgspec import DecodeError, json, structs

from engine_service.jobs.contract import Backlog, CarrierError, Failure, Trouble
from engine_service.jobs.costs import expected_wait, queue_full
from engine_service.jobs.scheduler import NOT_RUN, SHUTTING_DOWN, Reply, Scheduler, Terms, settle
from engine_service.jobs.shares import BURST_SECONDS
from engine_service.jobs.wire import FRAME, HUNG_SECONDS, Greeting, Job, JobResult, Lane, frame
from engine_service.processes import tracing
from engine_service.processes.children import keep_running

# -P keeps a folder named like ours in the working directory from being imported instead.
WORKER_COMMAND = (sys.executable, "-P", "-m", "ai_worker.local")

_LAST_SPANS_SECONDS = 0.25
_BROKEN = (EOFError, OSError, DecodeError)

T = TypeVar("T")

log = logging.getLogger(__name__)


class _Entry(NamedTuple):
    job: Job
    terms: Terms
    reply: Reply
    queued: float


class LocalCarrier(Scheduler):
    """Runs its own workers, and replaces any that dies. Questions wait while they warm up."""

    def __init__(
        self,
        workers: int,
        max_queue_seconds: float,
        *,
        weights: Sequence[str] = (),
        log_level: str = "warning",
        log_format: str = "text",
        command: Sequence[str] = WORKER_COMMAND,
    ) -> None:
        super().__init__(max_queue_seconds)
        self._workers = workers
        self._command = (*command, str(os.getpid()), log_level, log_format, *weights)
        self._lanes: dict[Lane, deque[_Entry]] = {lane: deque() for lane in Lane}
        self._open: dict[Reply, tuple[Lane, float]] = {}
        self._timetables: dict[str, float] = {}
        self._jobs = dict.fromkeys(Lane, 0)
        self._work = dict.fromkeys(Lane, 0.0)
        self._idle: deque[asyncio.Future[None]] = deque()
        self._keepers: list[asyncio.Task[None]] = []
        self._warm = 0
        self._start_error: str | None = None
        self._first_start = asyncio.Event()

    async def start(self) -> None:
        self._keepers = [asyncio.create_task(self._keep(slot)) for slot in range(self._workers)]

    async def ready(self) -> None:
        await self._first_start.wait()
        if self._start_error and not self._warm:
            raise CarrierError(self._start_error)

    def trouble(self) -> Failure | None:
        if self.closed:
            return SHUTTING_DOWN
        if self._warm:
            return None
        return Failure(Trouble.NO_WORKERS, self._start_error or "the AI is warming up")

    def backlog(self) -> Backlog:
        now = time.monotonic()
        return Backlog(
            workers=self._warm,
            jobs=sum(map(len, self._lanes.values())),
            work_seconds=sum(self._work.values()),
            oldest_seconds=max((now - q[0].queued for q in self._lanes.values() if q), default=0.0),
        )

    async def close(self) -> None:
        self.closed = True
        self._fail_all(SHUTTING_DOWN)
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.gather(*self._keepers, return_exceptions=True)
        self._first_start.set()

    async def book(self, name: str, span: float, max_wait: float) -> float:
        now = time.monotonic()
        start = max(self._timetables.get(name, 0.0), now - BURST_SECONDS)
        if start - now <= max_wait:
            self._timetables[name] = start + span
        return start - now

    async def submit(self, job: Job, terms: Terms) -> Reply | Failure:
        if self.closed:
            return SHUTTING_DOWN
        if self._start_error and not self._warm:
            return Failure(Trouble.NO_WORKERS, self._start_error)
        lane, work, max_wait, *_ = terms
        ahead = [other for other in Lane if other <= lane]
        wait = expected_wait(
            sum(self._jobs[other] for other in ahead),
            sum(self._work[other] for other in ahead),
            self._workers,
        )
        if max_wait is not None and wait > max_wait:
            return queue_full(wait)
        reply: Reply = asyncio.get_running_loop().create_future()
        self._open[reply] = lane, work
        self._jobs[lane] += 1
        self._work[lane] += work
        reply.add_done_callback(self._release)
        self._lanes[lane].append(_Entry(job, terms, reply, time.monotonic()))
        self._wake_one()
        return reply

    def _wake_one(self) -> None:
        while self._idle:
            if not (sleeper := self._idle.pop()).done():
                sleeper.set_result(None)
                return

    def _release(self, reply: Reply) -> None:
        lane, work = self._open.pop(reply)
        self._jobs[lane] -= 1
        self._work[lane] = self._work[lane] - work if self._jobs[lane] else 0.0
        queue = self._lanes[lane]
        while queue and queue[0].reply.done():
            queue.popleft().terms.account(NOT_RUN)

    def _fail_all(self, failure: Failure) -> None:
        for reply in self._open:
            settle(reply, failure)

    async def _keep(self, slot: int) -> None:
        """Keep one worker running."""
        if slot:
            await self._first_start.wait()  # The first compiles; the rest load its cache.
        await keep_running("An AI worker", self._try_worker)

    async def _try_worker(self) -> int | None:
        try:
            return await self._run_worker()
        except CarrierError as error:
            if self._first_start.is_set() and str(error) != self._start_error:
                log.error("%s", error)
            self._start_error = str(error)
            self._first_start.set()
            if not self._warm:
                self._fail_all(Failure(Trouble.NO_WORKERS, self._start_error))
            return None

    async def _run_worker(self) -> int | None:
        try:
            # In its own session it misses the terminal's Ctrl-C, so the server can drain first.
            process = await asyncio.create_subprocess_exec(
                *self._command, stdin=PIPE, stdout=PIPE, start_new_session=True
            )
        except OSError as error:
            raise CarrierError(f"cannot start an AI worker: {error}") from error
        try:
            await _await_greeting(process)
            self._start_error = None
            self._first_start.set()
            self._warm += 1
            try:
                await self._use(process)
            finally:
                self._warm -= 1
        finally:
            if self.closed and tracing.wanted():
                # At the end of its input it sends its last spans, and exits.
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(process.communicate(b""), _LAST_SPANS_SECONDS)
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate(b"")
        return process.returncode

    async def _use(self, process: asyncio.subprocess.Process) -> None:
        """Give it jobs until it dies."""
        assert process.stdin
        death = asyncio.create_task(process.wait())
        try:
            while entry := await self._next_entry(death):
                waited = time.monotonic() - entry.queued
                job = structs.replace(entry.job, seconds=entry.job.seconds - waited)
                try:
                    async with asyncio.timeout(HUNG_SECONDS + job.overtime):
                        process.stdin.write(frame(job))
                        result = await _read(process, JobResult)
                except (*_BROKEN, RuntimeError):  # uvloop's word for a closed pipe
                    settle(entry.reply, JobResult(lost=True))
                    return
                entry.terms.account(result)
                settle(entry.reply, result)
        finally:
            death.cancel()

    async def _next_entry(self, death: asyncio.Task[int]) -> _Entry | None:
        while not death.done():
            for queue in self._lanes.values():
                while queue:
                    if not (entry := queue.popleft()).reply.done():
                        return entry
                    entry.terms.account(NOT_RUN)
            sleeper = asyncio.get_running_loop().create_future()
            self._idle.append(sleeper)
            await asyncio.wait((sleeper, death), return_when=asyncio.FIRST_COMPLETED)
            sleeper.cancel()
        self._wake_one()  # This worker may have been woken for a job that it cannot take.
        return None


async def _await_greeting(process: asyncio.subprocess.Process) -> None:
    try:
        greeting = await _read(process, Greeting)
    except EOFError:
        status = await process.wait()
        raise CarrierError(f"an AI worker ended with status {status} as it started") from None
    if greeting.error:
        raise CarrierError(greeting.error)


async def _read(process: asyncio.subprocess.Process, kind: type[T]) -> T:
    assert process.stdout
    (size,) = FRAME.unpack(await process.stdout.readexactly(FRAME.size))
    return json.decode(await process.stdout.readexactly(size), type=kind)

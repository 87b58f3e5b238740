"""Carries jobs over pipes to worker processes on this machine."""

import asyncio
import contextlib
import logging
import os
import sys
import time
from collections import OrderedDict
from collections.abc import Sequence
from subprocess import PIPE
from typing import NamedTuple, TypeVar

from msgspec import DecodeError, json, structs

from engine_service.jobs.contract import Backlog, CarrierError, Failure, Trouble
from engine_service.jobs.costs import expected_wait, queue_full
from engine_service.jobs.scheduler import NOT_RUN, SHUTTING_DOWN, Carrier, Reply, Terms, settle
from engine_service.jobs.shares import BURST_SECONDS
from engine_service.jobs.wire import HUNG_SECONDS, Greeting, Job, JobResult, Lane
from engine_service.processes import tracing
from engine_service.processes.children import keep_running
from engine_service.processes.tasks import until_one_ends

# -P keeps a folder named like ours in the working directory from being imported instead.
WORKER_COMMAND = (sys.executable, "-P", "-m", "ai_worker.local")

_LAST_SPANS_SECONDS = 0.25
_BROKEN = (EOFError, OSError, DecodeError, RuntimeError)  # The last is uvloop's closed pipe.

T = TypeVar("T")

log = logging.getLogger(__name__)


class _Entry(NamedTuple):
    job: Job
    terms: Terms
    queued: float


class LocalCarrier(Carrier):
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
        self._lanes = {lane: OrderedDict[Reply, _Entry]() for lane in Lane}
        self._submitted = asyncio.Semaphore(0)
        self._open: dict[Reply, Terms] = {}
        self._timetables: dict[str, float] = {}
        self._jobs = dict.fromkeys(Lane, 0)
        self._work = dict.fromkeys(Lane, 0.0)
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
        firsts = [next(iter(queue.values())) for queue in self._lanes.values() if queue]
        return Backlog(
            workers=self._warm,
            jobs=sum(map(len, self._lanes.values())),
            work_seconds=sum(self._work.values()),
            oldest_seconds=max((now - entry.queued for entry in firsts), default=0.0),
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
        self._open[reply] = terms
        self._jobs[lane] += 1
        self._work[lane] += work
        reply.add_done_callback(self._release)
        self._lanes[lane][reply] = _Entry(job, terms, time.monotonic())
        self._submitted.release()
        return reply

    def _release(self, reply: Reply) -> None:
        lane, work, *_ = self._open.pop(reply)
        self._jobs[lane] -= 1
        self._work[lane] = self._work[lane] - work if self._jobs[lane] else 0.0
        if unrun := self._lanes[lane].pop(reply, None):
            unrun.terms.account(NOT_RUN)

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
                *self._command, stdin=PIPE, stdout=PIPE, limit=sys.maxsize, start_new_session=True
            )
        except OSError as error:
            raise CarrierError(f"cannot start an AI worker: {error}") from error
        try:
            await _await_greeting(process)
            self._start_error = None
            self._first_start.set()
            self._warm += 1
            try:
                await until_one_ends(process.wait(), self._give_jobs(process))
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

    async def _give_jobs(self, process: asyncio.subprocess.Process) -> None:
        """Until it dies or hangs."""
        assert process.stdin
        while True:
            reply, (job, terms, queued) = await self._next_entry()
            job = structs.replace(job, seconds=job.seconds - (time.monotonic() - queued))
            result = JobResult(lost=True)
            try:
                async with asyncio.timeout(HUNG_SECONDS + job.overtime):
                    process.stdin.write(json.encode(job) + b"\n")
                    result = await _read(process, JobResult)
                terms.account(result)
            except _BROKEN:
                return
            finally:
                settle(reply, result)

    async def _next_entry(self) -> tuple[Reply, _Entry]:
        while True:
            await self._submitted.acquire()
            if queue := next(filter(None, self._lanes.values()), None):
                reply, entry = queue.popitem(last=False)
                if not reply.done():
                    return reply, entry
                entry.terms.account(NOT_RUN)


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
    return json.decode(await process.stdout.readuntil(b"\n"), type=kind)

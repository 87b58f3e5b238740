"""Carries jobs through Redis to Celery workers.

Celery's client blocks, and cannot admit a job and queue it in one step. So a script of ours pushes
the task message (Celery's protocol 2), and reports come back on a list of this process's own.
"""

import asyncio
import contextlib
import logging
import time
from dataclasses import dataclass

from msgspec import DecodeError, json
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Connection, Redis, SSLConnection

from engine_service.jobs import broker
from engine_service.jobs.contract import MAX_SEARCH_SECONDS, Backlog, CarrierError, Failure, Trouble
from engine_service.jobs.costs import queue_full
from engine_service.jobs.scheduler import SHUTTING_DOWN, TOO_LATE, Reply, Scheduler, settle
from engine_service.jobs.wire import FORMAT, Job, JobResult, Lane, Ticket

LOST_SECONDS = MAX_SEARCH_SECONDS + 1.5
"""A job with no report this long after it left the queue has lost its worker."""

_SURVEY_SECONDS = 0.25
_REFUSAL_SECONDS = 0.05
_CONNECTIONS = 8
_REDIS_ERRORS = (RedisError, OSError)
_UNAVAILABLE = Failure(Trouble.BROKER_UNAVAILABLE, "the AI's queue, Redis, is not available")

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Pending:
    ticket: Ticket
    reply: Reply
    queued: int | None = None
    """By Redis's clock, once it has said."""
    taken: float | None = None
    """By ours: when it was first seen to have left the queue."""


class CeleryCarrier(Scheduler):
    """One server process's link to the fleet's queue."""

    def __init__(self, redis_url: str, key_prefix: str, max_queue_seconds: float) -> None:
        super().__init__(max_queue_seconds)
        self._address = broker.Address(redis_url)
        self._keys = broker.Keys(key_prefix)
        # A flood of calls must not keep replies and surveys waiting for a connection.
        self._sender = _connect(self._address, _CONNECTIONS)
        self._watcher = _connect(self._address, 2)
        self._submit = self._sender.register_script(broker.SUBMIT)
        self._survey = self._watcher.register_script(broker.SURVEY)
        self._write_off = self._watcher.register_script(broker.WRITE_OFF)
        self._pending: dict[int, _Pending] = {}
        self._backlog = Backlog(0, 0, 0.0, 0.0)
        self._other_formats: list[str] = []
        self._last_refusal = dict.fromkeys(Lane, (0.0, 0.0))
        self._connected = False
        self._staffed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        try:
            await self._look()
        except _REDIS_ERRORS as error:
            await self._disconnect()
            raise CarrierError(self._address.complaint(error)) from None
        self._connected = True
        self._task = asyncio.create_task(self._stay_connected())

    async def ready(self) -> None:
        await self._staffed.wait()

    def trouble(self) -> Failure | None:
        if self.closed:
            return SHUTTING_DOWN
        if not self._connected:
            return _UNAVAILABLE
        return None if self._backlog.workers else self._no_workers()

    def backlog(self) -> Backlog:
        return self._backlog

    async def close(self) -> None:
        self.closed = True
        self._fail_all(SHUTTING_DOWN)
        self._staffed.set()
        # Before Python 3.12 a timeout inside redis-py can swallow a cancellation.
        while self._task and not self._task.done():
            self._task.cancel()
            await asyncio.wait([self._task], timeout=_SURVEY_SECONDS)
        await self._disconnect()

    async def submit(self, job: Job, max_wait: float | None) -> Reply | Failure:
        if not self._connected:
            return _UNAVAILABLE
        ticket = job.ticket
        # Under a flood, most calls are shed here, without the cost of asking Redis.
        wait, good_until = self._last_refusal[ticket.lane]
        if max_wait is not None and wait > max_wait and time.monotonic() < good_until:
            return queue_full(wait)
        # Listed first: the report can overtake the script's own answer.
        pending = _Pending(ticket, asyncio.get_running_loop().create_future())
        self._pending[ticket.serial] = pending
        pending.reply.add_done_callback(lambda _: self._pending.pop(ticket.serial))
        limit = "" if max_wait is None else max_wait * 1e6
        entry = broker.ledger_entry(ticket)
        try:
            async with asyncio.timeout(min(job.seconds, broker.TIMEOUT_SECONDS)):
                verdict, value = await self._submit(
                    self._keys.script_keys,
                    [entry, int(ticket.lane), job.seconds * 1e6, limit, *_task_message(job)],
                )
            if verdict == b"queued":
                pending.queued = value
                return pending.reply
            return (
                self._full(ticket.lane, value / 1e6) if verdict == b"full" else self._no_workers()
            )
        except _REDIS_ERRORS as error:
            if isinstance(error, TimeoutError) and job.seconds < broker.TIMEOUT_SECONDS:
                return TOO_LATE
            log.warning("%s", self._address.complaint(error), extra={"request_id": job.request_id})
            return _UNAVAILABLE
        finally:
            if pending.queued is None:
                pending.reply.cancel()

    def _full(self, lane: Lane, wait: float) -> Failure:
        """The verdict stands for so small a part of the wait that the queue cannot run dry."""
        self._last_refusal[lane] = wait, time.monotonic() + min(wait / 10, _REFUSAL_SECONDS)
        return queue_full(wait)

    def _no_workers(self) -> Failure:
        message = "no AI worker is running"
        if self._other_formats:
            message = (
                f"the only AI workers are of another version: they read job format "
                f"{' or '.join(self._other_formats)}, and this server writes format {FORMAT}"
            )
        return Failure(Trouble.NO_WORKERS, message)

    def _fail_all(self, failure: Failure) -> None:
        for pending in self._pending.values():
            settle(pending.reply, failure)

    async def _disconnect(self) -> None:
        for client in (self._sender, self._watcher):
            with contextlib.suppress(*_REDIS_ERRORS):
                await client.connection_pool.disconnect()

    async def _stay_connected(self) -> None:
        while True:
            await self._watch_until_failure()
            self._connected = False
            self._backlog = Backlog(0, 0, 0.0, 0.0)
            # Redis may come back empty, and callers can try again sooner than we could tell.
            self._fail_all(_UNAVAILABLE)
            while not self._connected:
                # redis-py keeps a connection that gave an error, even to a demoted primary.
                await self._disconnect()
                await asyncio.sleep(_SURVEY_SECONDS)
                with contextlib.suppress(*_REDIS_ERRORS):
                    await self._look()
                    self._connected = True
            log.info("Redis at %s is back", self._address)

    async def _watch_until_failure(self) -> None:
        # Not a TaskGroup: before Python 3.13 it leaves this task marked as being cancelled, and
        # redis-py's next timeout can then end the task instead of raising an error.
        duties = [
            asyncio.create_task(duty) for duty in (self._read_reports(), self._keep_looking())
        ]
        try:
            await asyncio.gather(*duties)
        except _REDIS_ERRORS as error:
            log.error("%s", self._address.complaint(error))
        except Exception:
            log.exception("The link to Redis failed, and will be made again")
        finally:
            for duty in duties:
                duty.cancel()
            await asyncio.gather(*duties, return_exceptions=True)

    async def _read_reports(self) -> None:
        key = self._keys.replies(self.name)
        while not _cancelled():
            # All that there are in one trip: a busy loop comes round only so often.
            both = self._watcher.pipeline(transaction=False)
            both.blpop([key], timeout=0.5)
            both.lpop(key, 256)
            first, rest = await both.execute()
            for data in (*(first or ())[1:], *(rest or ())):
                self._deliver(data)

    def _deliver(self, data: bytes) -> None:
        try:
            report = json.decode(data, type=JobResult)
        except DecodeError as error:
            log.error("Dropped a worker's report that cannot be read: %s", error)
            return
        if pending := self._pending.get(report.serial):
            settle(pending.reply, report)

    async def _keep_looking(self) -> None:
        while not _cancelled():
            await asyncio.sleep(_SURVEY_SECONDS)
            await self._look()

    async def _look(self) -> None:
        """Survey the fleet, and give up on jobs that have lost their worker."""
        now, workers, waiting, work, oldest, formats = await self._survey(self._keys.script_keys)
        self._backlog = Backlog(workers, waiting, work / 1e6, (now - min(oldest)) / 1e6)
        self._other_formats = [name.decode() for name in formats if name != b"%d" % FORMAT]
        if workers:
            self._staffed.set()
        seen = time.monotonic()
        lost = []
        for pending in self._pending.values():
            if pending.reply.done() or pending.queued is None or pending.queued > now:
                continue
            if pending.taken is not None:
                if seen - pending.taken > LOST_SECONDS:
                    lost.append(pending)
            elif pending.queued < oldest[pending.ticket.lane]:  # A lane is first in, first out.
                pending.taken = seen
            elif not workers:
                settle(pending.reply, self._no_workers())
        if lost:
            entries = [broker.ledger_entry(pending.ticket) for pending in lost]
            await self._write_off(self._keys.script_keys, entries)
            for pending in lost:
                settle(pending.reply, JobResult(pending.ticket.serial, lost=True))


def _cancelled() -> bool:
    task = asyncio.current_task()
    return bool(task and task.cancelling())


def _connect(address: broker.Address, connections: int) -> Redis:
    pool = BlockingConnectionPool(
        max_connections=connections,
        connection_class=SSLConnection if address.tls else Connection,
        **address.options(),
    )
    return Redis(connection_pool=pool)


def _task_message(job: Job) -> tuple[bytes, bytes]:
    """The message, as the text before and after the time at which it is queued."""
    name = f"{job.ticket.sender}-{job.ticket.serial}"
    message = json.encode(
        {
            "headers": {"queued": 0, "task": broker.TASK, "id": name},
            "body": json.encode([[json.encode(job).decode()], {}, {}]).decode(),
            "content-type": "application/json",
            "content-encoding": "utf-8",
            "properties": {
                "delivery_tag": name,
                "delivery_info": {"exchange": "", "routing_key": broker.QUEUE},
                "priority": job.ticket.lane,
            },
        }
    )
    before, _, after = message.partition(b"0")
    return before, after

"""Carries jobs through Redis to Celery workers. Results come back on this process's own list."""

import asyncio
import contextlib
import itertools
import logging
import secrets
import time

from msgspec import DecodeError, json
from redis import RedisError, ResponseError
from redis.asyncio import BlockingConnectionPool, Connection, Redis, SSLConnection

from engine_service.jobs import broker
from engine_service.jobs.contract import MAX_SEARCH_SECONDS, Backlog, CarrierError, Failure, Trouble
from engine_service.jobs.costs import queue_full
from engine_service.jobs.outbox import Order, Outbox, PendingTask
from engine_service.jobs.redis_address import Address
from engine_service.jobs.scheduler import SHUTTING_DOWN, TOO_LATE, Carrier, Reply, Terms, settle
from engine_service.jobs.wire import Job, JobResult, Lane, TaskResult
from engine_service.processes.tasks import until_one_ends

LOST_SECONDS = MAX_SEARCH_SECONDS + 1.5
"""A task with no result this long after it left the queue has lost its worker."""

_SURVEY_SECONDS = 0.25
_REFUSAL_SECONDS = 0.05
_REDIS_ERRORS = (RedisError, OSError)
_UNAVAILABLE = Failure(Trouble.BROKER_UNAVAILABLE, "the AI's queue, Redis, is not available")
_OUT_OF_MEMORY = Failure(Trouble.BROKER_UNAVAILABLE, "the AI's queue, Redis, is out of memory")
_NO_WORKERS = Failure(Trouble.NO_WORKERS, "no AI worker of this release is running")
_RESULT = json.Decoder(TaskResult)

log = logging.getLogger(__name__)


class CeleryCarrier(Carrier):
    """One server process's link to the fleet's queue."""

    def __init__(
        self,
        redis_url: str,
        key_prefix: str,
        max_queue_seconds: float,
        start_without_redis: bool = False,
    ) -> None:
        super().__init__(max_queue_seconds)
        self.name = secrets.token_hex(8)
        self._start_without_redis = start_without_redis
        self._address = Address(redis_url)
        self._keys = broker.RedisKeys(key_prefix)
        # A flood of calls must not keep results and surveys waiting for a connection.
        self._sender = _connect(self._address, 4)
        self._watcher = _connect(self._address, 2)
        self._submit = self._sender.register_script(broker.SUBMIT)
        self._drop = self._sender.register_script(broker.DROP)
        self._book = self._sender.register_script(broker.BOOK)
        self._survey = self._watcher.register_script(broker.SURVEY)
        self._write_off = self._watcher.register_script(broker.WRITE_OFF)
        self._serials = itertools.count(1)
        self._outbox = Outbox()
        self._pending: dict[int, PendingTask] = {}
        self._abandoned: set[PendingTask] = set()
        self._backlog = Backlog(0, 0, 0.0, 0.0)
        self._last_refusal = dict.fromkeys(Lane, (0.0, 0.0))
        self._connected = False
        self._has_workers = asyncio.Event()
        self._link: asyncio.Task[None] | None = None

    async def start(self) -> None:
        try:
            await self._open()
        except _REDIS_ERRORS as error:
            await self._disconnect()
            if not self._start_without_redis:
                raise CarrierError(self._address.complaint(error)) from None
            log.error("%s; serving the rules meanwhile", self._address.complaint(error))
        self._link = asyncio.create_task(self._stay_connected())

    async def ready(self) -> None:
        await self._has_workers.wait()

    def trouble(self) -> Failure | None:
        return self._link_trouble() or (None if self._backlog.workers else _NO_WORKERS)

    def backlog(self) -> Backlog:
        return self._backlog

    async def close(self) -> None:
        self.closed = True
        self._fail_all(SHUTTING_DOWN)
        self._has_workers.set()
        # Before Python 3.12 a timeout inside redis-py can swallow a cancellation.
        while self._link and not self._link.done():
            self._link.cancel()
            await asyncio.wait([self._link], timeout=_SURVEY_SECONDS)
        await self._disconnect()

    async def book(self, name: str, span: float, max_wait: float) -> float | Failure:
        if failure := self._link_trouble():
            return failure
        try:
            start: int = await self._book(
                self._keys.script_keys, [name, span * 1e6, max_wait * 1e6]
            )
        except _REDIS_ERRORS as error:
            log.warning("%s", self._address.complaint(error))
            return _UNAVAILABLE
        return start / 1e6

    async def submit(self, job: Job, terms: Terms) -> Reply | Failure:
        if failure := self._link_trouble():
            return failure
        # Under a flood, most calls are shed here, without the cost of asking Redis.
        wait, good_until = self._last_refusal[terms.lane]
        if terms.max_wait is not None and wait > terms.max_wait and time.monotonic() < good_until:
            return queue_full(wait)
        loop = asyncio.get_running_loop()
        order = Order(job, terms, loop.create_future(), loop.create_future())
        order.reply.add_done_callback(lambda _: self._drop_if_abandoned(order.serial))
        self._outbox.add(order)
        try:
            return await order.admission or order.reply
        except asyncio.CancelledError:
            order.reply.cancel()
            raise

    def _link_trouble(self) -> Failure | None:
        if self.closed:
            return SHUTTING_DOWN
        if not self._connected:
            return _UNAVAILABLE
        return _OUT_OF_MEMORY if self._backlog.redis_full else None

    def _fail_all(self, failure: Failure) -> None:
        self._outbox.fail(failure)
        for task in self._pending.values():
            task.fail(failure)
        self._pending.clear()

    def _drop_if_abandoned(self, serial: int) -> None:
        task = self._pending.get(serial)
        if task and task.queued and task.abandoned():
            self._abandoned.add(task)
            self._last_refusal = dict.fromkeys(Lane, (0.0, 0.0))
            self._outbox.to_send.set()

    async def _open(self) -> None:
        """Try all that the link will need, so that a user who lacks a right never looks well."""
        await self._read_results(0.01)
        await self._survey_fleet()
        self._connected = True

    async def _disconnect(self) -> None:
        for client in (self._sender, self._watcher):
            with contextlib.suppress(*_REDIS_ERRORS):
                await client.connection_pool.disconnect()

    async def _stay_connected(self) -> None:
        while True:
            if self._connected:
                await self._work_until_failure()
            self._connected = False
            # Redis may come back empty, and callers can try again sooner than we could tell.
            self._fail_all(_UNAVAILABLE)
            while not self._connected:
                self._backlog = Backlog(0, 0, 0.0, 0.0)
                # redis-py keeps a connection that gave an error, even to a demoted primary.
                await self._disconnect()
                await asyncio.sleep(_SURVEY_SECONDS)
                with contextlib.suppress(*_REDIS_ERRORS):
                    await self._open()
            log.info("Redis at %s is back", self._address)

    async def _work_until_failure(self) -> None:
        try:
            await until_one_ends(self._keep_sending(), self._keep_reading(), self._keep_surveying())
        except _REDIS_ERRORS as error:
            log.error("%s", self._address.complaint(error))
        except Exception:
            log.exception("The link to Redis failed, and will be made again")

    async def _keep_sending(self) -> None:
        while not _cancelled():
            await self._outbox.to_send.wait()
            self._outbox.to_send.clear()
            if self._abandoned:
                await self._drop_abandoned()
            if ready := self._outbox.take():
                await self._send([PendingTask(self.name, next(self._serials), o) for o in ready])

    async def _drop_abandoned(self) -> None:
        arguments: list[str | bytes | int] = []
        tasks, self._abandoned = list(self._abandoned), set()
        for task in tasks:
            message = task.message.stamped(task.queued or 0)
            arguments += broker.ledger_entry(task.ticket), int(task.ticket.lane), message
        try:
            dropped = await self._drop(self._keys.script_keys, arguments)
        except ResponseError as error:
            log.warning("%s", self._address.complaint(error))
            return
        # The others stay pending: a worker has them, and its time is yet to be charged.
        for task in itertools.compress(tasks, dropped):
            self._pending.pop(task.ticket.serial, None)
            task.fail(TOO_LATE)

    async def _send(self, tasks: list[PendingTask]) -> None:
        arguments: list[str | bytes | float] = []
        for task in tasks:
            # Listed first: its result can overtake the script's own answer.
            self._pending[task.ticket.serial] = task
            arguments += broker.ledger_entry(task.ticket), int(task.ticket.lane), task.seconds * 1e6
            arguments += "" if task.max_wait is None else task.max_wait * 1e6, *task.message
        try:
            admissions = await self._submit(self._keys.script_keys, arguments)
        except ResponseError as error:
            log.warning("%s", self._address.complaint(error))
            admissions = None
        if not admissions:
            for task in tasks:
                self._pending.pop(task.ticket.serial, None)
                task.fail(_UNAVAILABLE if admissions is None else _NO_WORKERS)
            return
        for task, (stamp, microseconds) in zip(tasks, admissions, strict=True):
            if not stamp:
                self._refuse(task, microseconds / 1e6)
                continue
            task.queued = stamp
            for order in task.orders:
                order.admit()
            self._drop_if_abandoned(task.ticket.serial)

    def _refuse(self, task: PendingTask, wait: float) -> None:
        """The refusal stands for so small a part of the wait that the queue cannot run dry."""
        self._pending.pop(task.ticket.serial, None)
        good_until = time.monotonic() + min(wait / 10, _REFUSAL_SECONDS)
        self._last_refusal[task.ticket.lane] = wait, good_until
        for order in task.orders:
            max_wait = order.terms.max_wait
            if max_wait is not None and max_wait <= max(wait, task.max_wait or 0.0):
                order.fail(queue_full(wait))
            else:  # It has more patience than one that shared its task.
                self._outbox.put_back(order)

    async def _keep_reading(self) -> None:
        while not _cancelled():
            await self._read_results(0.5)

    async def _read_results(self, seconds: float) -> None:
        # All that there are in one trip: a busy loop comes round only so often.
        key = self._keys.replies(self.name)
        both = self._watcher.pipeline(transaction=False)
        both.blpop([key], timeout=seconds)
        both.lpop(key, 256)
        first, rest = await both.execute()
        for data in (*(first or ())[1:], *(rest or ())):
            try:
                self._deliver(_RESULT.decode(data))
            except DecodeError as error:
                log.error("Dropped a worker's result that cannot be read: %s", error)

    def _deliver(self, result: TaskResult) -> None:
        if task := self._pending.pop(result.serial, None):
            results = result.results or itertools.repeat(JobResult(lost=True))
            for order, outcome in zip(task.orders, results, strict=False):
                if not outcome.lost:
                    order.terms.account(outcome)
                order.admit()
                settle(order.reply, outcome)

    async def _keep_surveying(self) -> None:
        while not _cancelled():
            await asyncio.sleep(_SURVEY_SECONDS)
            await self._survey_fleet()

    async def _survey_fleet(self) -> None:
        """Update the backlog, and give up on tasks that have lost their worker."""
        survey = await self._survey(self._keys.script_keys)
        now, workers, waiting, work, oldest, full = survey
        if full and not self._backlog.redis_full:
            log.error("Redis at %s is out of memory, and takes no jobs", self._address)
        age = max(now - min(oldest), 0) / 1e6
        self._backlog = Backlog(workers, waiting, work / 1e6, age, bool(full))
        if workers:
            self._has_workers.set()
        seen = time.monotonic()
        lost = []
        for task in self._pending.values():
            if task.queued is None or task.queued > now:
                continue
            if task.taken is not None:
                if seen - task.taken > LOST_SECONDS + sum(o.job.overtime for o in task.orders):
                    lost.append(task.ticket)
            elif task.queued < oldest[task.ticket.lane]:  # A lane is first in, first out.
                task.taken = seen
            elif not workers:
                task.fail(_NO_WORKERS)
        if lost:
            await self._write_off(self._keys.script_keys, list(map(broker.ledger_entry, lost)))
            for ticket in lost:
                self._deliver(TaskResult(ticket.serial, None))


def _cancelled() -> bool:
    task = asyncio.current_task()
    return bool(task and task.cancelling())


def _connect(address: Address, connections: int) -> Redis:
    pool = BlockingConnectionPool(
        max_connections=connections,
        connection_class=SSLConnection if address.tls else Connection,
        **address.options(),
    )
    return Redis(connection_pool=pool)

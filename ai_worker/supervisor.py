"""Warms the AI once, forks Celery workers from it, and keeps them running and accounted for."""

import asyncio
import contextlib
import logging
import multiprocessing
import os
import secrets
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

from redis import RedisError

from ai_worker import celery_app, celery_internals
from ai_worker.answering import Players, warm_players
from ai_worker.status import Status
from engine_service.jobs import broker
from engine_service.jobs.contract import CarrierError
from engine_service.jobs.redis_address import Address
from engine_service.jobs.wire import HUNG_SECONDS, Ticket
from engine_service.processes import tracing
from engine_service.processes.children import keep_running, readable, when_orphaned
from engine_service.processes.tasks import until_one_ends

_MAX_FALSE_STARTS = 3

log = logging.getLogger(__name__)


class Supervisor:
    """`rollwright worker`."""

    def __init__(
        self,
        redis_url: str,
        key_prefix: str,
        concurrency: int,
        health_file: Path | None,
        start_without_redis: bool,
        weights: Sequence[str],
    ) -> None:
        self._link = celery_app.Link(Address(redis_url), broker.RedisKeys(key_prefix))
        name = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self._statuses = {f"{name}-{number}": Status() for number in range(concurrency)}
        self._processes: set[BaseProcess] = set()
        self._proven: set[Status] = set()
        """The places whose last process worked. They count while its replacement starts."""
        self._false_starts = 0
        self._health_file = health_file
        self._start_without_redis = start_without_redis
        self._weights = weights
        self._connected = True
        self._announced = False
        self._stopping = False

    def run(self) -> None:
        """Work until SIGTERM or Ctrl-C, then drain. Raises `CarrierError` if it cannot start."""
        _on_stop(lambda: os._exit(0))
        self._check_set_up()
        log.info("Warming up the AI; a first start compiles it, which takes a while")
        players = warm_players(self._weights)
        _on_stop(self._stop)
        try:
            asyncio.run(self._supervise(players))
        finally:
            self._drain()

    def _stop(self) -> None:
        self._stopping = True

    def _check_set_up(self) -> None:
        try:
            self._link.heartbeat([])
        except RedisError as error:
            if not self._start_without_redis:
                raise CarrierError(self._link.address.complaint(error)) from None
        if self._health_file:
            try:
                self._health_file.unlink(missing_ok=True)
                # Not the file itself: a probe that saw it would take this worker for ready.
                tempfile.TemporaryFile(dir=self._health_file.parent).close()
            except OSError as error:
                raise CarrierError(f"cannot write {self._health_file}: {error.strerror}") from None

    async def _supervise(self, players: Players) -> None:
        self._heartbeat()
        runs = [partial(self._run, status, players) for status in self._statuses.values()]
        keepers = [keep_running("A worker process", run) for run in runs]
        await until_one_ends(self._beat_until_stopped(), *keepers)

    async def _beat_until_stopped(self) -> None:
        while not self._stopping:
            starting = self._connected and not self._announced
            await asyncio.sleep(0.05 if starting else broker.HEARTBEAT_SECONDS)
            self._heartbeat()

    def _heartbeat(self) -> None:
        started = [
            name
            for name, status in self._statuses.items()
            if status.has_started() or status in self._proven
        ]
        try:
            self._link.heartbeat(started)
        except RedisError as error:
            if self._connected:
                log.error("%s", self._link.address.complaint(error))
            self._connected = False
            self._link.hang_up()
            return
        if not self._connected:
            log.info("Redis at %s is back", self._link.address)
            self._connected = True
        if started and self._health_file:
            self._health_file.touch()
        if len(started) == len(self._statuses) and not self._announced:
            log.info("Ready for jobs from %s, %d at a time", self._link.address, len(started))
            self._announced = True

    async def _run(self, status: Status, players: Players) -> int | None:
        """One process's life. If it dies with a task in hand, its sender is told."""
        while self._stopping or not self._connected:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        status.wipe()
        fork = multiprocessing.get_context("fork")
        process = fork.Process(target=self._work, args=(status, players, os.getpid()))
        process.start()
        self._processes.add(process)
        while not await readable(process.sentinel, broker.HEARTBEAT_SECONDS):
            if status.overdue():
                log.warning("A worker process has stopped responding, and will be killed")
                process.kill()
        process.join()
        self._processes.remove(process)
        worked, ticket = status.has_started(), status.ticket()
        self._proven = self._proven | {status} if worked else self._proven - {status}
        status.wipe()
        self._heartbeat()  # If it ended for want of Redis, the next must wait.
        self._post_loss(ticket)
        if not (worked or self._announced) and self._connected:
            self._false_starts += 1
            if self._false_starts >= _MAX_FALSE_STARTS * len(self._statuses):
                raise CarrierError("Celery cannot start: the log above says why")
        return process.exitcode if worked and not self._stopping else None

    def _post_loss(self, ticket: Ticket | None) -> None:
        if ticket:
            with contextlib.suppress(RedisError):  # Its sender has lost Redis too, and knows.
                self._link.post(ticket, None)

    def _work(self, status: Status, players: Players, parent: int) -> None:
        _on_stop(celery_internals.drain)
        when_orphaned(parent, celery_internals.drain)
        if not self._stopping:  # The signal may have come just before the handler changed.
            tracing.start("rollwright-worker")
            exit_status = celery_app.consume(players, self._link, status)
            tracing.stop()
            sys.exit(exit_status)

    def _drain(self) -> None:
        log.info("Stopping once the jobs in hand are done")
        if self._health_file:
            self._health_file.unlink(missing_ok=True)
        for process in self._processes:
            process.terminate()
        with contextlib.suppress(RedisError):
            self._link.withdraw(list(self._statuses))
        give_up = time.monotonic() + HUNG_SECONDS
        for process in self._processes:
            process.join(max(0.0, give_up - time.monotonic()))
            process.kill()
            process.join()
        for status in self._statuses.values():
            self._post_loss(status.ticket())


def _on_stop(action: Callable[[], object]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: action())

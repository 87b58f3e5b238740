"""Warms the AI once, forks Celery workers from it, and keeps them running and accounted for."""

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
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from redis import RedisError

from ai_worker import celery_app, celery_internals
from ai_worker.answering import Players, warm_players
from ai_worker.status import Status
from engine_service.jobs import broker, tracing
from engine_service.jobs.contract import CarrierError
from engine_service.jobs.processes import Restarts, when_orphaned
from engine_service.jobs.wire import HUNG_SECONDS

_MAX_FALSE_STARTS = 3

log = logging.getLogger(__name__)


class _Slot:
    """A place for one process."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.process: BaseProcess | None = None
        self.status = Status()
        self.restarts = Restarts("A worker process")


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
        self._link = celery_app.Link(broker.Address(redis_url), broker.RedisKeys(key_prefix))
        name = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self._slots = [_Slot(f"{name}-{number}") for number in range(concurrency)]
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
            while not self._stopping:
                self._tend(players)
                running = [slot.process.sentinel for slot in self._slots if slot.process]
                if not self._connected:
                    running = []  # Those that have ended are reaped only once Redis is back.
                starting = self._connected and not self._announced
                wait(running, 0.05 if starting else broker.HEARTBEAT_SECONDS)
        finally:
            self._drain()

    def _stop(self) -> None:
        self._stopping = True

    def _check_set_up(self) -> None:
        try:
            self._link.vouch_for([])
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

    def _tend(self, players: Players) -> None:
        try:
            # One that has just died is counted too: this heartbeat covers its replacement's start.
            started = [slot.name for slot in self._slots if slot.status.has_started()]
            self._link.vouch_for(started)
            for slot in self._slots:
                self._reap(slot)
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
        if len(started) == len(self._slots) and not self._announced:
            log.info("Ready for jobs from %s, %d at a time", self._link.address, len(started))
            self._announced = True
        for slot in self._slots:
            if slot.restarts.false_starts >= _MAX_FALSE_STARTS and not self._announced:
                raise CarrierError("Celery cannot start: the log above says why")
            if not slot.process and not slot.restarts.pause():
                slot.status.wipe()
                slot.process = multiprocessing.get_context("fork").Process(
                    target=self._work, args=(slot, players, os.getpid())
                )
                slot.process.start()

    def _reap(self, slot: _Slot) -> None:
        """End its process if that has frozen. If it has ended, tell the sender of its task."""
        if not slot.process:
            return
        if slot.process.is_alive() and slot.status.overdue():
            log.warning("A worker process has stopped responding, and will be killed")
            slot.process.kill()
        status = slot.process.exitcode
        if slot.status.has_started():
            slot.restarts.working()
        if status is None:
            return
        slot.process.close()
        slot.process = None
        slot.restarts.ended(status)
        ticket = slot.status.ticket()
        slot.status.wipe()
        if ticket:
            self._link.post(ticket, None)

    def _work(self, slot: _Slot, players: Players, parent: int) -> None:
        _on_stop(celery_internals.drain)
        when_orphaned(parent, celery_internals.drain)
        if not self._stopping:  # The signal may have come just before the handler changed.
            tracing.start("rollwright-worker")
            status = celery_app.consume(players, self._link, slot.status)
            tracing.stop()
            sys.exit(status)

    def _drain(self) -> None:
        log.info("Stopping once the jobs in hand are done")
        if self._health_file:
            self._health_file.unlink(missing_ok=True)
        processes = [slot.process for slot in self._slots if slot.process]
        for process in processes:
            process.terminate()
        with contextlib.suppress(RedisError):
            self._link.withdraw([slot.name for slot in self._slots])
        give_up = time.monotonic() + HUNG_SECONDS
        for process in processes:
            process.join(max(0.0, give_up - time.monotonic()))
            process.kill()
            process.join()


def _on_stop(action: Callable[[], object]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: action())

"""Warms the AI once, forks Celery workers from it, and keeps them running and accounted for."""

import contextlib
import logging
import mmap
import multiprocessing
import os
import secrets
import signal
import socket
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from msgspec import DecodeError, json
from redis import RedisError

from ai_worker import celery_app
from ai_worker.answering import Players, warm_players
from ai_worker.orphans import when_orphaned
from engine_service.jobs import broker
from engine_service.jobs.contract import CarrierError
from engine_service.jobs.wire import HUNG_SECONDS, JobResult, Ticket

_MAX_FALSE_STARTS = 3

log = logging.getLogger(__name__)


class _Slot:
    """A place for one process, with a line of shared memory that says what it was last doing."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.process: BaseProcess | None = None
        self.next_start = 0.0
        self.false_starts = 0
        self._board = mmap.mmap(-1, mmap.PAGESIZE)

    def show(self, ticket: Ticket | None) -> None:
        line = json.encode(ticket) + b"\n"
        self._board[: len(line)] = line

    def wipe(self) -> None:
        self._board[0] = 0

    def has_started(self) -> bool:
        return self._board[0] != 0

    def ticket(self) -> Ticket | None:
        with contextlib.suppress(DecodeError):
            return json.decode(self._board[: self._board.find(b"\n", 0)], type=Ticket)
        return None


class Supervisor:
    """`rollwright worker`."""

    def __init__(
        self, redis_url: str, key_prefix: str, concurrency: int, health_file: Path | None
    ) -> None:
        self._link = celery_app.Link(broker.Address(redis_url), broker.Keys(key_prefix))
        name = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self._slots = [_Slot(f"{name}-{number}") for number in range(concurrency)]
        self._health_file = health_file
        self._connected = True
        self._announced = False
        self._stopping = False

    def run(self) -> None:
        """Work until SIGTERM or Ctrl-C, then drain. Raises `CarrierError` if it cannot start."""
        _on_stop(lambda: os._exit(0))
        self._check_set_up()
        log.info("Warming up the AI; a first start compiles it, which takes a while")
        players = warm_players()
        _on_stop(self._stop)
        try:
            while not self._stopping:
                self._tend(players)
                running = [slot.process.sentinel for slot in self._slots if slot.process]
                if not self._connected:
                    running = []  # Those that have ended are buried only once Redis is back.
                wait(running, broker.HEARTBEAT_SECONDS if self._announced else 0.05)
        finally:
            self._drain()

    def _stop(self) -> None:
        self._stopping = True

    def _check_set_up(self) -> None:
        try:
            self._link.vouch_for([])
        except RedisError as error:
            raise CarrierError(self._link.address.complaint(error)) from None
        if self._health_file:
            try:
                self._health_file.touch()
                self._health_file.unlink()
            except OSError as error:
                raise CarrierError(f"cannot write {self._health_file}: {error.strerror}") from None

    def _tend(self, players: Players) -> None:
        try:
            # One that has just died is counted too: this heartbeat covers its replacement's start.
            started = [slot.name for slot in self._slots if slot.has_started()]
            self._link.vouch_for(started)
            for slot in self._slots:
                self._bury(slot)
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
            if slot.false_starts >= _MAX_FALSE_STARTS and not self._announced:
                raise CarrierError("Celery cannot start: the log above says why")
            if not slot.process and time.monotonic() >= slot.next_start:
                slot.next_start = time.monotonic() + broker.HEARTBEAT_SECONDS
                slot.process = multiprocessing.get_context("fork").Process(
                    target=self._work, args=(slot, players, os.getpid())
                )
                slot.process.start()

    def _bury(self, slot: _Slot) -> None:
        """If its process has ended, tell the sender of the job in hand at once."""
        if not slot.process or (status := slot.process.exitcode) is None:
            return
        slot.process.close()
        slot.process = None
        ticket = slot.ticket()
        if not slot.has_started():
            slot.false_starts += 1
        slot.wipe()
        if ticket or status < 0:
            log.warning("A worker process ended with status %d", status)
        if ticket:
            slot.next_start = 0.0  # The job is to blame, so a new process should do better.
            self._link.post(ticket, JobResult(ticket.serial, lost=True))

    def _work(self, slot: _Slot, players: Players, parent: int) -> None:
        _on_stop(celery_app.drain)
        when_orphaned(parent, celery_app.drain)
        if not self._stopping:  # The signal may have come just before the handler changed.
            sys.exit(celery_app.consume(players, self._link, slot.show))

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

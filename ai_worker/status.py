"""What a worker process is doing, in memory that its supervisor can read even after it dies."""

import contextlib
import mmap
import time

from msgspec import DecodeError, json

from engine_service.jobs.broker import PRESUMED_DEAD_SECONDS
from engine_service.jobs.wire import HUNG_SECONDS, Ticket

PULSE_SECONDS = 0.2

_STARTING_SECONDS = 30.0
_TIME_BYTES = 8


class Status:
    """The time by which it must be heard from again, then a line with the task in hand."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, mmap.PAGESIZE)
        self._due = memoryview(self._memory)[:_TIME_BYTES].cast("d")
        self._pulses = 0

    def wipe(self) -> None:
        """Make ready for a new process."""
        self._due[0] = time.monotonic() + _STARTING_SECONDS
        self._memory[_TIME_BYTES] = 0

    def pulse(self) -> None:
        """Celery's loop has come round. By the second time, Redis has let it wait for a task."""
        self._pulses += 1
        if self._pulses > 1:
            self.show(None)

    def show(self, ticket: Ticket | None, overtime: float = 0.0) -> None:
        seconds = HUNG_SECONDS + overtime if ticket else PRESUMED_DEAD_SECONDS
        self._due[0] = time.monotonic() + seconds
        line = json.encode(ticket) + b"\n"
        self._memory[_TIME_BYTES : _TIME_BYTES + len(line)] = line

    def has_started(self) -> bool:
        return self._memory[_TIME_BYTES] != 0

    def overdue(self) -> bool:
        return time.monotonic() > self._due[0]

    def ticket(self) -> Ticket | None:
        line = self._memory[_TIME_BYTES : self._memory.find(b"\n", _TIME_BYTES)]
        with contextlib.suppress(DecodeError):
            return json.decode(line, type=Ticket)
        return None

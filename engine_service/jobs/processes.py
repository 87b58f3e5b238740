"""What all our parent and child processes share: replacing a child, and outliving no parent."""

import logging
import os
import threading
import time
from collections.abc import Callable

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 5.0

log = logging.getLogger(__name__)


def when_orphaned(parent: int, action: Callable[[], object]) -> None:
    """Act, from another thread, once `parent` has gone, even if it was killed outright."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        action()

    threading.Thread(target=watch, daemon=True).start()


class Restarts:
    """When to fill one child's place: at once if it had worked, and else after a growing pause."""

    def __init__(self, child: str) -> None:
        self._child = child
        self._working = False
        self._pause = _FIRST_PAUSE_SECONDS
        self._due = 0.0
        self.false_starts = 0
        """How many in a row have ended before they could work."""

    def working(self) -> None:
        self._working = True
        self.false_starts = 0
        self._pause = _FIRST_PAUSE_SECONDS

    def ended(self, status: int | None) -> None:
        if self._working:
            log.warning("%s ended with status %s; starting another", self._child, status)
        else:
            self.false_starts += 1
            self._due = time.monotonic() + self._pause
            self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)
        self._working = False

    def pause(self) -> float:
        """The seconds until the next may start."""
        return max(0.0, self._due - time.monotonic())

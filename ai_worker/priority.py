"""Lets the engines on a worker's machine go first.

A gRPC call wakes its server several times. When searches fill every core, each wake-up waits for
a search's time slice to end, and a few hundred calls a second are enough to build a queue.
"""

import contextlib
import os
import time
from pathlib import Path

NICENESS = 5

_SESSION_NICENESS = Path("/proc/self/autogroup")


def give_way() -> None:
    """Lower the priority of this thread, and of the processes that it forks."""
    with contextlib.suppress(OSError):  # Some sandboxes forbid it.
        os.nice(NICENESS)
    # Linux may share cores between sessions first. One that we do not lead is not ours to lower.
    if os.getsid(0) != os.getpid():
        return
    for _ in range(10):
        try:
            _SESSION_NICENESS.write_text(str(NICENESS))
            return
        except BlockingIOError:
            time.sleep(0.1)  # The kernel takes ten such changes a second.
        except OSError:
            return

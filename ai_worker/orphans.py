"""Keeps a process from outliving the one that started it."""

import os
import threading
import time
from collections.abc import Callable


def when_orphaned(parent: int, action: Callable[[], object]) -> None:
    """Act, from another thread, once `parent` has gone, even if it was killed outright."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        action()

    threading.Thread(target=watch, daemon=True).start()

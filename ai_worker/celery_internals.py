"""All that we need of Celery beyond its documented interface. pyproject.toml bounds its version."""

import logging
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

from celery import Celery
from celery.worker import state
from celery.worker.consumer import consumer
from celery.worker.worker import WorkController
from kombu.exceptions import OperationalError
from redis import RedisError

_LOST_CONNECTION = (OperationalError, RedisError, OSError)


def run_worker(app: Celery, pulse: Callable[[], None], pulse_seconds: float) -> int:
    """Run tasks in this process, and `pulse` from the same loop. Returns an exit status."""
    # The solo pool asks Redis for a task only when it is free to start one, so nothing waits in
    # one process while another is idle, and a quick move never waits behind a prefetched slice.
    worker: Any = WorkController(
        app=app,
        pool="solo",
        concurrency=1,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        ready_callback=lambda _: worker.timer.call_repeatedly(pulse_seconds, pulse),
    )
    worker.start()
    return worker.exitcode or 0


def drain() -> None:
    """Finish the task in hand, and take no other. Safe in a signal handler."""
    state.should_stop = os.EX_OK  # type: ignore[assignment]


def quieten() -> None:
    """It logs twice a task, and calls a lost connection critical: the supervisor reports that."""
    for name in ("celery", "kombu"):
        logging.getLogger(name).setLevel(logging.ERROR)
    logging.getLogger(consumer.__name__).addFilter(
        lambda _: not isinstance(sys.exception(), _LOST_CONNECTION)
    )
    warnings.filterwarnings("ignore", module="celery")

"""One Celery worker process: it takes a task from Redis, answers it, and posts the result."""

import logging
import math
import os
import time
from typing import Any
from urllib.parse import quote

from celery import Celery
from kombu import Exchange, Queue
from msgspec import json
from redis import Connection, ConnectionPool, Redis, RedisError, SSLConnection

from ai_worker import celery_internals
from ai_worker.answering import Players, answer_jobs
from ai_worker.status import PULSE_SECONDS, Status
from engine_service.jobs import broker, task_message
from engine_service.jobs.redis_address import TIMEOUT_SECONDS, Address
from engine_service.jobs.wire import JobResult, Lane, Task, TaskResult, Ticket

_TASK = json.Decoder(Task)
_CLOCK_SECONDS = 1.0
_MOST_OVERHEAD_SECONDS = 0.005
"""More than this between two tasks is the cost of a long idle spell, and no customer's."""

log = logging.getLogger(__name__)


class Link:
    """A worker's own business with Redis, beside Celery's."""

    def __init__(self, address: Address, keys: broker.RedisKeys) -> None:
        self.address = address
        self.keys = keys
        kind = SSLConnection if address.tls else Connection
        self._redis = Redis(connection_pool=ConnectionPool(kind, **address.options()))
        self._reply = self._redis.register_script(broker.REPLY)
        self._heartbeat = self._redis.register_script(broker.HEARTBEAT)
        self._withdraw = self._redis.register_script(broker.WITHDRAW)
        self._redis_time, self._read_at = 0, -math.inf

    def seconds_since(self, stamp: int) -> float:
        """By Redis's clock. A busy worker has read that with its last result, and saves a trip."""
        if time.monotonic() > self._read_at + _CLOCK_SECONDS:
            seconds, microseconds = self._redis.time()
            self._note_time(seconds * 1_000_000 + microseconds)
        return max(0.0, (self._redis_time - stamp) / 1e6 + time.monotonic() - self._read_at)

    def _note_time(self, microseconds: int) -> None:
        self._redis_time, self._read_at = microseconds, time.monotonic()

    def post(self, ticket: Ticket, results: tuple[JobResult, ...] | None) -> None:
        now = self._reply(
            [*self.keys.script_keys, self.keys.replies(ticket.sender)],
            [broker.ledger_entry(ticket), json.encode(TaskResult(ticket.serial, results))],
        )
        self._note_time(now)

    def heartbeat(self, names: list[str]) -> None:
        self._heartbeat(self.keys.script_keys, names)

    def withdraw(self, names: list[str]) -> None:
        self._withdraw(self.keys.script_keys, names)

    def hang_up(self) -> None:
        """redis-py keeps a connection that gave an error, even to a primary that was demoted."""
        self._redis.connection_pool.disconnect()


def consume(players: Players, link: Link, status: Status) -> int:
    """Work until told to drain or Redis goes away, and return an exit status."""
    app = make_app(link.address, link.keys.prefix)
    last_answered = time.process_time()

    @app.task(name=task_message.TASK, bind=True)
    def answer(celery_task: Any, text: str) -> None:
        nonlocal last_answered
        task = _TASK.decode(text)
        status.show(task.ticket, sum(job.overtime for job in task.jobs))
        try:
            waited = link.seconds_since(celery_task.request.queued)
            overhead = min(time.process_time() - last_answered, _MOST_OVERHEAD_SECONDS)
            results = answer_jobs(players, task.jobs, waited, overhead)
            last_answered = time.process_time()
            link.post(task.ticket, tuple(results))
        except RedisError as error:
            log.warning("%s", link.address.complaint(error))
        finally:
            status.show(None)

    return celery_internals.run_worker(app, status.pulse, PULSE_SECONDS)


def make_app(address: Address, key_prefix: str) -> Celery:
    # These would override our settings, and are meant for some other application.
    for variable in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[variable]
    celery_internals.quieten()
    login = f"{quote(address.username or '', safe='')}:{quote(address.password or '', safe='')}"
    app = Celery("rollwright", broker=f"redis://{login}@{address}/{address.db}", fixups=[])
    app.conf.update(
        accept_content=["json"],
        broker_use_ssl=address.tls or None,
        # Celery's pauses between attempts grow to 30 s. Our supervisor forks anew much sooner.
        broker_connection_retry=False,
        broker_connection_retry_on_startup=False,
        broker_transport_options={
            "global_keyprefix": key_prefix,
            "priority_steps": [int(lane) for lane in Lane],
            "sep": task_message.LANE_SEPARATOR,
            # Servers send lost jobs again. Celery's way counts no tries, and its keys never expire.
            "ack_emulation": False,
            "health_check_interval": 3,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "socket_timeout": TIMEOUT_SECONDS,
        },
        task_default_queue=task_message.QUEUE,
        task_queues=[Queue(task_message.QUEUE, expires=broker.KEY_SECONDS)],
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
    )
    # A queue on a named exchange needs a table of bindings, which never expires.
    app.amqp.queues[task_message.QUEUE].exchange = Exchange("")
    return app

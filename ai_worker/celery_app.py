"""One Celery worker process: it takes a job from Redis, answers it, and posts the report."""

import logging
import os
import warnings
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from celery import Celery
from celery.worker import state
from celery.worker.worker import WorkController
from kombu import Exchange, Queue
from msgspec import json
from redis import Connection, ConnectionPool, Redis, RedisError, SSLConnection

from ai_worker.answering import Players, answer_job
from engine_service.jobs import broker
from engine_service.jobs.wire import Job, JobResult, Lane, Ticket

log = logging.getLogger(__name__)


class Link:
    """A worker's own business with Redis, beside Celery's."""

    def __init__(self, address: broker.Address, keys: broker.Keys) -> None:
        self.address = address
        self.keys = keys
        kind = SSLConnection if address.tls else Connection
        self._redis = Redis(connection_pool=ConnectionPool(kind, **address.options()))
        self._reply = self._redis.register_script(broker.REPLY)
        self._heartbeat = self._redis.register_script(broker.HEARTBEAT)
        self._farewell = self._redis.register_script(broker.FAREWELL)

    def seconds_since(self, stamp: int) -> float:
        seconds, microseconds = self._redis.time()
        return max(0.0, (seconds * 1_000_000 + microseconds - stamp) / 1e6)

    def post(self, ticket: Ticket, report: JobResult) -> None:
        self._reply(
            [*self.keys.script_keys, self.keys.replies(ticket.sender)],
            [broker.ledger_entry(ticket), json.encode(report)],
        )

    def vouch_for(self, names: list[str]) -> None:
        self._heartbeat(self.keys.script_keys, names)

    def withdraw(self, names: list[str]) -> None:
        self._farewell(self.keys.script_keys, names)

    def hang_up(self) -> None:
        """redis-py keeps a connection that gave an error, even to a primary that was demoted."""
        self._redis.connection_pool.disconnect()


def consume(players: Players, link: Link, show: Callable[[Ticket | None], None]) -> int:
    """Work until `drain` is called or Redis goes away, and return an exit status.

    `show` is told the job in hand, and None whenever the worker is free for one.
    """
    app = _make_app(link.address, link.keys.prefix)

    @app.task(name=broker.TASK, bind=True)
    def answer(task: Any, text: str) -> None:
        job = json.decode(text, type=Job)
        show(job.ticket)
        try:
            waited = link.seconds_since(task.request.queued)
            link.post(job.ticket, answer_job(players, job, waited))
        except RedisError as error:
            log.warning("%s", link.address.complaint(error), extra={"request_id": job.request_id})
        finally:
            show(None)

    # The solo pool asks Redis for a job only when it is free to start one, so nothing waits in
    # one process while another is idle, and a quick move never waits behind a prefetched slice.
    worker = WorkController(
        app=app,
        pool="solo",
        concurrency=1,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        ready_callback=lambda _: show(None),
    )
    worker.start()
    return worker.exitcode or 0


def drain() -> None:
    """Finish the job in hand, and take no other. Safe in a signal handler."""
    state.should_stop = os.EX_OK  # type: ignore[assignment]


def _make_app(address: broker.Address, key_prefix: str) -> Celery:
    # These would override our settings, and are meant for some other application.
    for variable in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[variable]
    _quieten_celery()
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
            "sep": broker.LANE_SEPARATOR,
            # Servers send lost jobs again. Celery's way counts no tries, and its keys never expire.
            "ack_emulation": False,
            "health_check_interval": 3,
            "socket_connect_timeout": broker.TIMEOUT_SECONDS,
            "socket_timeout": broker.TIMEOUT_SECONDS,
        },
        task_default_queue=broker.QUEUE,
        task_queues=[Queue(broker.QUEUE, expires=broker.KEY_SECONDS)],
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=0,
    )
    # A queue on a named exchange needs a table of bindings, which never expires.
    app.amqp.queues[broker.QUEUE].exchange = Exchange("")
    return app


def _quieten_celery() -> None:
    """It logs twice a job, and calls a lost connection critical: the supervisor reports that."""
    for name in ("celery", "kombu"):
        logging.getLogger(name).setLevel(logging.ERROR)
    logging.getLogger("celery.worker.consumer.consumer").addFilter(
        lambda record: not str(record.msg).startswith("Retrying to")
    )
    warnings.filterwarnings("ignore", module="celery")

"""Jobs on their way to Redis, and which of them share a task.

A Celery task costs several times as much as a quick move. Jobs gather here only while the last
round is being sent or the workers are busy, so sharing delays nothing on an idle fleet.
"""

import asyncio
import time
from dataclasses import dataclass, field

from msgspec import structs

from engine_service.jobs.contract import Failure
from engine_service.jobs.costs import TASK_OVERHEAD_SECONDS
from engine_service.jobs.scheduler import Reply, settle
from engine_service.jobs.task_message import Message, task_message
from engine_service.jobs.wire import Job, Lane, Task, Ticket

SHARED_TASK_SECONDS = 0.005
"""Jobs share a task up to this much work, since each waits for all the others."""

_MAX_SHARED_JOBS = 64


@dataclass(slots=True)
class Order:
    """A job that this process waits for."""

    job: Job
    lane: Lane
    work: float
    max_wait: float | None
    admission: asyncio.Future[Failure | None]
    reply: Reply
    since: float = field(default_factory=time.monotonic)
    serial: int = 0
    """Of its task, once it has one."""

    def admit(self, refusal: Failure | None = None) -> None:
        if not self.admission.done():
            self.admission.set_result(refusal)

    def fail(self, failure: Failure) -> None:
        self.admit(failure)
        settle(self.reply, failure)


class PendingTask:
    """A task whose result has yet to come."""

    def __init__(self, sender: str, serial: int, orders: list[Order]) -> None:
        now = time.monotonic()
        jobs = [structs.replace(o.job, seconds=o.job.seconds - (now - o.since)) for o in orders]
        work = TASK_OVERHEAD_SECONDS + sum([o.work - TASK_OVERHEAD_SECONDS for o in orders])
        for order in orders:
            order.serial = serial
        self.orders = orders
        self.ticket = Ticket(sender, serial, orders[0].lane, work)
        self.message: Message = task_message(Task(self.ticket, tuple(jobs)))
        self.seconds = max([job.seconds for job in jobs])
        self.max_wait = min([o.max_wait for o in orders if o.max_wait is not None], default=None)
        self.queued: int | None = None
        """By Redis's clock, once it has said."""
        self.taken: float | None = None
        """By ours: when it was first seen to have left the queue."""

    def abandoned(self) -> bool:
        return all(order.reply.done() for order in self.orders)

    def fail(self, failure: Failure) -> None:
        for order in self.orders:
            order.fail(failure)


def pack(orders: list[Order]) -> list[list[Order]]:
    """The orders of each task. Only single moves share one, and never on a second try."""
    tasks: list[list[Order]] = []
    shared: list[Order] = []
    room = 0.0
    for order in orders:
        if order.reply.done():
            continue
        work = order.work - TASK_OVERHEAD_SECONDS
        if order.lane is not Lane.QUICK or work > SHARED_TASK_SECONDS:
            tasks.append([order])
            continue
        if not shared or work > room or len(shared) == _MAX_SHARED_JOBS:
            shared, room = [], SHARED_TASK_SECONDS
            tasks.append(shared)
        shared.append(order)
        room -= work
    return tasks

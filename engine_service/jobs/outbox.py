"""Jobs on their way to Redis, and which of them share a task.

A Celery task costs several times as much as a quick move. So while several of a customer's quick
moves are with the workers, their next ones gather here, and go together once those are answered
(Nagle's algorithm). A move on an idle fleet never waits.
"""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, field

from msgspec import structs

from engine_service.jobs.contract import Failure
from engine_service.jobs.costs import QUICK_SECONDS, TASK_OVERHEAD_SECONDS
from engine_service.jobs.scheduler import NOT_RUN, Reply, Terms, settle
from engine_service.jobs.task_message import Message, task_message
from engine_service.jobs.wire import Job, Task, Ticket

_MAX_SHARED_JOBS = 64
_CROWD = 3
_GATHER_SECONDS = 0.02


@dataclass(slots=True)
class Order:
    """A job that this process waits for."""

    job: Job
    terms: Terms
    admission: asyncio.Future[Failure | None]
    reply: Reply
    since: float = field(default_factory=time.monotonic)
    serial: int = 0
    """Of its task, once it has one."""

    def admit(self, refusal: Failure | None = None) -> None:
        if not self.admission.done():
            self.admission.set_result(refusal)

    def fail(self, failure: Failure) -> None:
        self.terms.account(NOT_RUN)
        self.admit(failure)
        settle(self.reply, failure)


class PendingTask:
    """A task whose result has yet to come."""

    def __init__(self, sender: str, serial: int, orders: list[Order]) -> None:
        now = time.monotonic()
        jobs = [structs.replace(o.job, seconds=o.job.seconds - (now - o.since)) for o in orders]
        work = TASK_OVERHEAD_SECONDS + sum([o.terms.work - TASK_OVERHEAD_SECONDS for o in orders])
        for order in orders:
            order.serial = serial
        self.orders = orders
        self.ticket = Ticket(sender, serial, orders[0].terms.lane, work)
        self.message: Message = task_message(Task(self.ticket, tuple(jobs)))
        self.seconds = max([job.seconds for job in jobs])
        waits = [order.terms.max_wait for order in orders]
        self.max_wait = min([wait for wait in waits if wait is not None], default=None)
        self.queued: int | None = None
        """By Redis's clock, once it has said."""
        self.taken: float | None = None
        """By ours: when it was first seen to have left the queue."""

    def abandoned(self) -> bool:
        return all(order.reply.done() for order in self.orders)

    def fail(self, failure: Failure) -> None:
        for order in self.orders:
            order.fail(failure)


class Outbox:
    def __init__(self) -> None:
        self.to_send = asyncio.Event()
        self._ready: list[Order] = []
        self._gathering: dict[str | None, tuple[list[Order], asyncio.TimerHandle]] = {}
        self._under_way = Counter[str | None]()

    def add(self, order: Order) -> None:
        customer, quick = order.terms.customer, order.terms.quick_cpu is not None
        if quick and customer in self._gathering:
            self._gathering[customer][0].append(order)
        elif quick and self._under_way[customer] >= _CROWD:
            timer = asyncio.get_running_loop().call_later(_GATHER_SECONDS, self._release, customer)
            self._gathering[customer] = [order], timer
        else:
            self._make_ready(order)

    def put_back(self, order: Order) -> None:
        self._ready.append(order)
        self.to_send.set()

    def take(self) -> list[list[Order]]:
        """The orders of each task that is ready to go."""
        tasks: list[list[Order]] = []
        shared: list[Order] = []
        room = 0.0
        for order in self._ready:
            if order.reply.done():
                order.terms.account(NOT_RUN)
                continue
            if (work := order.terms.quick_cpu) is None:
                tasks.append([order])
                continue
            if not shared or work > room or len(shared) == _MAX_SHARED_JOBS:
                shared, room = [], QUICK_SECONDS
                tasks.append(shared)
            shared.append(order)
            room -= work
        self._ready.clear()
        return tasks

    def fail(self, failure: Failure) -> None:
        for customer in list(self._gathering):
            self._release(customer)
        for order in self._ready:
            order.fail(failure)

    def _make_ready(self, order: Order) -> None:
        if order.terms.quick_cpu is not None:
            self._under_way[order.terms.customer] += 1
            order.reply.add_done_callback(lambda _: self._answered(order.terms.customer))
        self.put_back(order)

    def _answered(self, customer: str | None) -> None:
        self._under_way[customer] -= 1
        if not self._under_way[customer] and customer in self._gathering:
            self._release(customer)

    def _release(self, customer: str | None) -> None:
        orders, timer = self._gathering.pop(customer)
        timer.cancel()
        for order in orders:
            self._make_ready(order)

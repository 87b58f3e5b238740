"""What both carriers share: cutting a call into jobs, feeding them in, and trying again.

The server that holds the caller also keeps the count of tries. If it dies nobody is waiting for
the answer, so no job needs to outlive it.
"""

import asyncio
import itertools
import logging
import secrets
import time
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Sequence
from typing import cast

from engine_service.jobs.contract import A, Answer, Backlog, Failure, Question, Share, Trouble
from engine_service.jobs.costs import JOB_OVERHEAD_SECONDS, Costs, patience
from engine_service.jobs.kinds import AnyQuestion
from engine_service.jobs.wire import SLICE_SECONDS, Job, JobResult, Lane, Ticket

MAX_TRIES = 3
MAX_JOB_SECONDS = 60.0
"""A job expires after this long, and is queued again if its caller still waits."""

_MAX_SLICE_QUESTIONS = 64
_RETURN_SECONDS = 0.1
_RETURN_SECONDS_PER_QUESTION = 0.002

SHUTTING_DOWN = Failure(Trouble.SHUTTING_DOWN, "this server is stopping")
TOO_LATE = Failure(Trouble.DEADLINE_EXCEEDED, "no AI worker could answer before the deadline")
_KILLER = Failure(
    Trouble.JOB_FAILED, f"the AI's worker died on this position in each of {MAX_TRIES} tries"
)

Reply = asyncio.Future[JobResult | Failure]

log = logging.getLogger(__name__)


class Scheduler(ABC):
    """A `Carrier`, less the way that a job reaches a worker."""

    def __init__(self, max_queue_seconds: float) -> None:
        self.max_queue_seconds = max_queue_seconds
        self.name = secrets.token_hex(8)
        self.costs = Costs()
        self.serials = itertools.count(1)
        self.closed = False

    @abstractmethod
    async def submit(self, job: Job, max_wait: float | None) -> Reply | Failure:
        """Queue a job, unless it would wait for longer than `max_wait`."""

    @abstractmethod
    def backlog(self) -> Backlog: ...

    def estimate(self, question: Question[Answer]) -> float:
        return self.costs.estimate(question)

    async def ask(
        self,
        questions: Sequence[Question[A]],
        *,
        deadline: float,
        request_id: str,
        bulk: bool = False,
        admitted: bool = False,
        share: Share | None = None,
        traceparent: str | None = None,
    ) -> list[A | Failure]:
        lane = Lane.BULK if bulk else Lane.QUICK
        asked = cast(Sequence[AnyQuestion], questions)
        call = _Call(self, asked, deadline - time.time(), request_id, lane, admitted)
        # A worker gives each kind of question its own kind of answer.
        return cast(list[A | Failure], await call.run())


def settle(reply: Reply, result: JobResult | Failure) -> None:
    """The first result stands: the caller may have gone, or the job been given up for lost."""
    if not reply.done():
        reply.set_result(result)


class _Call:
    """One `ask`. It is admitted or refused whole, and then keeps only a few jobs in the queue.

    So batches take turns, a cancelled one stops, and later slices are cut by better estimates.
    """

    def __init__(
        self,
        carrier: Scheduler,
        questions: Sequence[AnyQuestion],
        seconds: float,
        request_id: str,
        lane: Lane,
        admitted: bool,
    ) -> None:
        self._carrier = carrier
        self._questions = questions
        self._request_id = request_id
        self._lane = lane
        # The search stops a little early, to leave time for the answers' way back.
        way_back = _RETURN_SECONDS + _RETURN_SECONDS_PER_QUESTION * (len(questions) - 1)
        margin = min(max(seconds, 0) / 5, way_back)
        self._search_deadline = time.monotonic() + seconds - margin
        # A batch that waited to the end for its last answers would lose those that it has.
        self._deadline = self._search_deadline + (margin if len(questions) == 1 else margin / 2)
        self._results: list[Answer | Failure] = [TOO_LATE] * len(questions)
        self._waiting = deque(range(len(questions)))
        self._sent: dict[Reply, list[int]] = {}
        self._losses: Counter[int] = Counter()
        self._admitted = admitted

    async def run(self) -> list[Answer | Failure]:
        try:
            await self._feed()
            while self._sent and (left := self._deadline - time.monotonic()) > 0:
                done, _ = await asyncio.wait(
                    self._sent, timeout=left, return_when=asyncio.FIRST_COMPLETED
                )
                for reply in done:
                    self._take(self._sent.pop(reply), reply.result())
                await self._feed()
        finally:
            for reply in self._sent:
                reply.cancel()
        return self._results

    async def _feed(self) -> None:
        carrier = self._carrier
        workers = max(carrier.backlog().workers, 1)
        while self._waiting and len(self._sent) <= workers:
            left = self._search_deadline - time.monotonic()
            if left <= 0:
                return
            unsent = self._unsent_work(workers)
            indices, cost = self._cut()
            lane = self._lane
            if self._losses[indices[0]] and lane is Lane.QUICK:
                lane = Lane.RETRY
            ticket = Ticket(
                carrier.name, next(carrier.serials), lane, max(cost, unsent / (workers + 1))
            )
            questions = tuple(self._questions[index] for index in indices)
            job = Job(ticket, self._request_id, min(left, MAX_JOB_SECONDS), questions)
            max_wait = None if self._admitted else patience(left, cost, carrier.max_queue_seconds)
            reply = SHUTTING_DOWN if carrier.closed else await carrier.submit(job, max_wait)
            if isinstance(reply, Failure):
                self._take(indices, reply)
            else:
                self._admitted = True
                self._sent[reply] = indices

    def _unsent_work(self, workers: int) -> float:
        """What the call's jobs stand for in the queue. No one call can fill it."""
        work = sum(self._carrier.costs.estimate(self._questions[i]) for i in self._waiting)
        return min(work, self._carrier.max_queue_seconds * workers / 3)

    def _cut(self) -> tuple[list[int], float]:
        """Take the next slice. A question whose job was lost goes alone, to harm no other."""
        indices: list[int] = []
        cost = JOB_OVERHEAD_SECONDS
        while self._waiting and len(indices) < _MAX_SLICE_QUESTIONS:
            index = self._waiting[0]
            more = self._carrier.costs.estimate(self._questions[index])
            if indices and (
                cost + more > SLICE_SECONDS or self._losses[index] or self._losses[indices[0]]
            ):
                break
            indices.append(self._waiting.popleft())
            cost += more
        return indices, cost

    def _take(self, indices: list[int], result: JobResult | Failure) -> None:
        if isinstance(result, Failure):
            for index in (*indices, *self._waiting):
                self._results[index] = result
            self._waiting.clear()
        elif result.lost:
            self._take_loss(indices)
        else:
            for index, outcome in zip(indices, result.outcomes, strict=False):
                if outcome.answer:
                    question = self._questions[index]
                    self._carrier.costs.learn(question, outcome.answer, outcome.seconds)
                self._results[index] = outcome.answer or outcome.failure or TOO_LATE
            self._waiting.extendleft(reversed(indices[len(result.outcomes) :]))

    def _take_loss(self, indices: list[int]) -> None:
        log.warning("A worker died with a job in hand", extra={"request_id": self._request_id})
        for index in reversed(indices):
            self._losses[index] += 1
            if self._losses[index] < MAX_TRIES:
                self._waiting.appendleft(index)
            else:
                self._results[index] = _KILLER

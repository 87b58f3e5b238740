"""What both carriers share: cutting a call into jobs, feeding them in, and trying again.

The server that holds the caller also keeps the count of tries. If it dies nobody is waiting for
the answer, so no job needs to outlive it.
"""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

from engine_service.jobs.contract import Backlog, Failure, Share, Trouble
from engine_service.jobs.costs import TASK_OVERHEAD_SECONDS, Costs, least_cost, patience
from engine_service.jobs.shares import Allowance
from engine_service.jobs.wire import SLICE_SECONDS, Job, JobResult, Lane
from engine_service.processes import tracing
from rollwright_core.questions import A, Answer, AnyQuestion, Question

MAX_TRIES = 3
MAX_JOB_SECONDS = 60.0
"""A job expires after this long, and is queued again if its caller still waits."""

_MAX_SLICE_QUESTIONS = 64
_RETURN_SECONDS = 0.1
_RETURN_SECONDS_PER_QUESTION = 0.002

SHUTTING_DOWN = Failure(Trouble.SHUTTING_DOWN, "this server is stopping")
TOO_LATE = Failure(Trouble.DEADLINE_EXCEEDED, "no AI worker could answer before the deadline")
_KILLS_WORKERS = Failure(
    Trouble.JOB_FAILED, f"the AI's worker died on this position in each of {MAX_TRIES} tries"
)

NOT_RUN = JobResult()

Reply = asyncio.Future[JobResult | Failure]
Meter = Callable[[Question[Answer], Answer], None]
"""Hears of each answer that a worker made, even if its caller has gone."""

log = logging.getLogger(__name__)


class Terms(NamedTuple):
    """How a job is to be queued."""

    lane: Lane
    work: float
    """The estimated seconds that it counts for against the queue's bound."""
    max_wait: float | None
    """It is refused if it would wait for longer."""
    customer: str | None
    """The name of its share."""
    quick_cpu: float | None
    """Set for a single move that may share a task, on its first try."""
    account: Callable[[JobResult], None]
    """Gets its result whether or not anyone waits, or `NOT_RUN` if it leaves the queue unrun."""


class Carrier(ABC):
    """Takes questions to workers. A subclass says how a job reaches one. For one event loop."""

    def __init__(self, max_queue_seconds: float) -> None:
        self.max_queue_seconds = max_queue_seconds
        self.costs = Costs()
        self.allowances = defaultdict[str, Allowance](lambda: Allowance(self.book))
        self.closed = False

    @abstractmethod
    async def start(self) -> None:
        """Connect, or start the workers, without waiting for them. Raises `CarrierError`."""

    @abstractmethod
    async def ready(self) -> None:
        """Return once a worker is warm; raises `CarrierError` if ours cannot start."""

    @abstractmethod
    def trouble(self) -> Failure | None:
        """Why nothing could be answered just now, if so: for health checks. Does no I/O."""

    @abstractmethod
    def backlog(self) -> Backlog:
        """Does no I/O."""

    @abstractmethod
    async def close(self) -> None:
        """Fail what is still waiting, and leave no task or process behind."""

    @abstractmethod
    async def submit(self, job: Job, terms: Terms) -> Reply | Failure:
        """Queue a job, or refuse it. Cancelling the reply takes it out of the queue."""

    @abstractmethod
    async def book(self, name: str, span: float, max_wait: float) -> float | Failure:
        """See `shares.Book`."""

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
        meter: Meter | None = None,
    ) -> list[A | Failure]:
        """Answer each question, in order, by `deadline` (a `time.time()`); never raises for one.

        Questions are cut into short jobs. `bulk` ones, from a batch, a review or a rollout, yield
        to others. `admitted` ones go on with a call under way, so a full queue lets them in.
        With a `share`, jobs are held back so as to keep within it.
        """
        lane = Lane.BULK if bulk else Lane.QUICK
        asked = cast(Sequence[AnyQuestion], questions)
        seconds = deadline - time.time()
        asking = _Ask(self, asked, seconds, lane, admitted, share, request_id, traceparent, meter)
        # A worker gives each kind of question its own kind of answer.
        return cast(list[A | Failure], await asking.run())


def settle(reply: Reply, result: JobResult | Failure) -> None:
    """The first result stands: the caller may have gone, or the job been given up for lost."""
    if not reply.done():
        reply.set_result(result)


@dataclass(slots=True)
class _Slice:
    indices: list[int]
    cost: float
    booked: float = 0.0
    """What its share has paid for it in advance."""


@dataclass
class _Ask:
    """One `ask`. It is admitted or refused whole, and then keeps only a few jobs in the queue.

    So batches take turns, a cancelled one stops, and later slices are cut by better estimates.
    """

    _carrier: Carrier
    _questions: Sequence[AnyQuestion]
    _seconds: float
    _lane: Lane
    _admitted: bool
    _share: Share | None
    _request_id: str
    _traceparent: str | None
    _meter: Meter | None

    def __post_init__(self) -> None:
        questions, seconds = self._questions, self._seconds
        # The search stops a little early, to leave time for the answers' way back.
        way_back = _RETURN_SECONDS + _RETURN_SECONDS_PER_QUESTION * (len(questions) - 1)
        margin = min(max(seconds, 0) / 5, way_back)
        self._search_deadline = time.monotonic() + seconds - margin
        # A batch that waited to the end for its last answers would lose those that it has.
        self._seconds = seconds if len(questions) == 1 else seconds - margin / 2
        self._results: list[Answer | Failure] = [TOO_LATE] * len(questions)
        self._waiting = deque(range(len(questions)))
        self._sent: dict[Reply, _Slice] = {}
        self._losses: dict[int, int] = {}

    async def run(self) -> list[Answer | Failure]:
        try:
            async with asyncio.timeout(self._seconds):
                await self._feed()
                while self._sent:
                    if len(self._sent) == 1:
                        await next(iter(self._sent))  # A fraction of the cost of `wait`
                    else:
                        await asyncio.wait(self._sent, return_when=asyncio.FIRST_COMPLETED)
                    self._take_replies()
                    await self._feed()
        except TimeoutError:
            self._take_replies()
        finally:
            for reply in self._sent:
                reply.cancel()
        return self._results

    async def _feed(self) -> None:
        while self._waiting and time.monotonic() < self._search_deadline:
            workers = max(self._carrier.backlog().workers, 1)
            if len(self._sent) > workers:
                return
            part = self._cut()
            reply = await self._send(part, workers)
            if isinstance(reply, Failure):
                self._fail(part, reply)
            else:
                self._admitted = True
                self._sent[reply] = part

    async def _send(self, part: _Slice, workers: int) -> Reply | Failure:
        if self._carrier.closed:
            return SHUTTING_DOWN
        if self._share and (refusal := await self._keep_to(self._share, part, workers)):
            return refusal
        lane = self._lane
        if part.indices[0] in self._losses and lane is Lane.QUICK:
            lane = Lane.RETRY
        about = {"lane": lane.name, "questions": len(part.indices)}
        span = tracing.child_span("job", "PRODUCER", self._traceparent, about)
        left = self._search_deadline - time.monotonic()
        questions = tuple([self._questions[index] for index in part.indices])
        job = Job(
            self._request_id,
            min(left, MAX_JOB_SECONDS),
            questions,
            span.traceparent if span else None,
        )
        terms = Terms(
            lane,
            self._weight(part, workers),
            None if self._admitted else self._patience(part),
            self._share.name if self._share else None,
            self._carrier.costs.quick_cpu(questions[0])
            if lane is Lane.QUICK and len(questions) == 1
            else None,
            partial(self._account, part),
        )
        reply: Reply | Failure = TOO_LATE
        try:
            reply = await self._carrier.submit(job, terms)
            return reply
        finally:
            if isinstance(reply, Failure):
                if span:
                    span.end(error=reply.message)
            elif span:
                reply.add_done_callback(lambda _: span.end())

    async def _keep_to(self, share: Share, part: _Slice, workers: int) -> Failure | None:
        left = self._search_deadline - time.monotonic()
        max_wait = left if self._admitted else self._patience(part)
        allowance = self._carrier.allowances[share.name]
        # A caller can teach us that a level is cheap, with forced moves, and then send hard ones.
        least = sum([least_cost(self._questions[index]) for index in part.indices])
        refusal = await allowance.take(share, workers, work := max(part.cost, least), max_wait)
        if not refusal:
            part.booked = work
        elif refusal.trouble is Trouble.SHARE_USED and self._admitted:
            return TOO_LATE
        return refusal

    def _account(self, part: _Slice, result: JobResult) -> None:
        spent = result.overhead
        for index, outcome in zip(part.indices, result.outcomes, strict=False):
            spent += outcome.seconds
            if outcome.answer:
                self._carrier.costs.learn(self._questions[index], outcome.answer, outcome.seconds)
                if self._meter:
                    self._meter(self._questions[index], outcome.answer)
        if self._share:
            self._carrier.allowances[self._share.name].correct(spent - part.booked)
            part.booked = 0.0

    def _patience(self, part: _Slice) -> float:
        left = self._search_deadline - time.monotonic()
        return patience(left, part.cost, self._carrier.max_queue_seconds)

    def _weight(self, part: _Slice, workers: int) -> float:
        """What a job stands for in the queue: its part of the call. No one call can fill that."""
        rest = sum([self._carrier.costs.estimate(self._questions[i]) for i in self._waiting])
        unsent = min(part.cost + rest, self._carrier.max_queue_seconds * workers / 3)
        return max(part.cost + TASK_OVERHEAD_SECONDS, unsent / (workers + 1))

    def _cut(self) -> _Slice:
        """Take the next slice. A question whose job was lost goes alone, to harm no other."""
        indices: list[int] = []
        cost = 0.0
        while self._waiting and len(indices) < _MAX_SLICE_QUESTIONS:
            index = self._waiting[0]
            more = self._carrier.costs.estimate(self._questions[index])
            if indices and (
                cost + more > SLICE_SECONDS or index in self._losses or indices[0] in self._losses
            ):
                break
            indices.append(self._waiting.popleft())
            cost += more
        return _Slice(indices, cost)

    def _take_replies(self) -> None:
        for reply in [reply for reply in self._sent if reply.done() and not reply.cancelled()]:
            part, result = self._sent.pop(reply), reply.result()
            if isinstance(result, Failure):
                self._fail(part, result)
            elif result.lost:
                self._take_loss(part)
            else:
                self._take_outcomes(part, result)

    def _fail(self, part: _Slice, failure: Failure) -> None:
        self._account(part, NOT_RUN)
        for index in (*part.indices, *self._waiting):
            self._results[index] = failure
        self._waiting.clear()

    def _take_outcomes(self, part: _Slice, result: JobResult) -> None:
        for index, outcome in zip(part.indices, result.outcomes, strict=False):
            self._results[index] = outcome.answer or outcome.failure or TOO_LATE
        self._waiting.extendleft(reversed(part.indices[len(result.outcomes) :]))

    def _take_loss(self, part: _Slice) -> None:
        fields = tracing.log_fields(self._request_id, self._traceparent)
        log.warning("A worker died with a job in hand", extra=fields)
        for index in reversed(part.indices):
            self._losses[index] = self._losses.get(index, 0) + 1
            if self._losses[index] < MAX_TRIES:
                self._waiting.appendleft(index)
            else:
                self._results[index] = _KILLS_WORKERS

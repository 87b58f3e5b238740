"""What passes between a carrier and a worker. It travels as JSON, and is never unpickled."""

from enum import IntEnum

from msgspec import Struct

from engine_service.jobs.contract import Failure
from rollwright_core.questions import AnyAnswer, AnyQuestion

FORMAT = 3
"""Raise it when a job, a result or a game's packed position changes so that old code would
misread it. It is in the queue's name, so the two never meet during an upgrade."""

SLICE_SECONDS = 0.025
"""A job of several questions is cut to about this much work."""

HUNG_SECONDS = 8.0
"""A worker that spends this long on one job is killed."""


class Lane(IntEnum):
    """Workers empty the lowest lane first. These are Celery's priorities too."""

    RETRY = 0
    QUICK = 1
    BULK = 2


class Job(Struct, frozen=True, omit_defaults=True):
    """A slice of one call's questions."""

    request_id: str
    seconds: float
    """How long it may wait and run. A span, because two machines' clocks may disagree."""
    questions: tuple[AnyQuestion, ...]
    traceparent: str | None = None

    @property
    def overtime(self) -> float:
        """What is added to every limit on its time in a worker's hands."""
        return max((question.overtime for question in self.questions), default=0.0)


class Outcome(Struct, frozen=True, omit_defaults=True):
    """What became of one question."""

    seconds: float
    """How long it held the worker."""
    answer: AnyAnswer | None = None
    failure: Failure | None = None


class JobResult(Struct, frozen=True, omit_defaults=True):
    """What became of a job."""

    outcomes: tuple[Outcome, ...] = ()
    """For the first of its questions: a job stops early when it expires or its slice is used up."""
    lost: bool = False
    """Its worker died."""
    overhead: float = 0.0
    """Its part of the seconds that the worker spent on Celery and Redis."""


class Ticket(Struct, frozen=True):
    """A task's place in the queue."""

    sender: str
    serial: int
    lane: Lane
    work: float
    """The estimated seconds that it counts for against the queue's bound."""


class Task(Struct, frozen=True):
    """What Celery carries: one job, or several quick ones that were waiting together."""

    ticket: Ticket
    jobs: tuple[Job, ...]


class TaskResult(Struct, frozen=True):
    serial: int
    results: tuple[JobResult, ...] | None
    """One for each job, unless its worker died."""


class Greeting(Struct, frozen=True):
    """A local worker's first message: it is warm, or it cannot start."""

    error: str | None = None

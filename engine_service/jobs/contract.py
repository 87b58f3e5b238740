"""What carries questions to the AI, and why an answer may not come."""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from typing import Protocol

from msgspec import Struct, field

from rollwright_core.questions import A, Answer, Question

MAX_SEARCH_SECONDS = 2.0
"""No job computes for longer, so one that goes quiet for longer has lost its worker."""


class Trouble(StrEnum):
    """Why there is no answer. Each name is also in the API's `ErrorReason`, which explains it."""

    BROKER_UNAVAILABLE = auto()
    NO_WORKERS = auto()
    QUEUE_FULL = auto()
    SHARE_USED = auto()
    LEVEL_NOT_ALLOWED = auto()
    DEADLINE_EXCEEDED = auto()
    JOB_FAILED = auto()
    SHUTTING_DOWN = auto()


class Failure(Struct, frozen=True):
    """Stands in place of an answer."""

    trouble: Trouble
    message: str
    retry_after: float | None = None
    """Seconds."""
    facts: dict[str, str] = field(default_factory=dict)
    """What the message says, as in a `RuleError`."""


class Backlog(Struct, frozen=True):
    """The queue as last seen, across the fleet."""

    workers: int
    """How many jobs can run at once."""
    jobs: int
    """How many wait for a worker."""
    work_seconds: float
    """The estimated work of the jobs that wait or run."""
    oldest_seconds: float
    """How long the first of those that wait has waited."""
    redis_full: bool = False
    """Whether Redis is out of memory."""


class Share(Struct, frozen=True):
    """The most of the workers' time that the callers of one name may take, across the fleet."""

    name: str
    fraction: float


Meter = Callable[[Question[Answer], Answer], None]
"""Hears of each answer that a worker made, even if its caller has gone."""


class CarrierError(Exception):
    """A carrier or a worker cannot start. The message is one line, and holds no secret."""


class Carrier(Protocol):
    """Takes questions to workers. Used from one event loop."""

    async def start(self) -> None:
        """Connect, or start the workers, without waiting for them to warm up.

        Raises `CarrierError` if it needs Redis from the start, and cannot use it.
        """

    async def ready(self) -> None:
        """Return once a worker is warm; raises `CarrierError` if ours cannot start."""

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

    def estimate(self, question: Question[Answer]) -> float:
        """The seconds that it is likely to hold a worker."""

    def trouble(self) -> Failure | None:
        """Why nothing could be answered just now, if so: for health checks. Does no I/O."""

    def backlog(self) -> Backlog:
        """Does no I/O."""

    async def close(self) -> None:
        """Fail what is still waiting, and leave no task or process behind."""

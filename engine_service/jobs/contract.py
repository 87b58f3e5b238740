"""What a caller of the AI is told: why an answer may not come, and how the queue stands."""

from enum import StrEnum, auto

from msgspec import Struct, field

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


class CarrierError(Exception):
    """A carrier or a worker cannot start. The message is one line, and holds no secret."""

"""What the service asks of the AI, and what comes back. Nothing here names a game."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Protocol

from msgspec import Struct

LEVELS = range(1, 9)
DEFAULT_LEVEL = 7

MAX_SEARCH_SECONDS = 2.0
"""No job computes for longer, so one that goes quiet for longer has lost its worker."""


class Question(Struct, frozen=True):
    """One decision. It holds no token and no dice secret."""

    game: str
    position: bytes
    """From `Game.pack`."""
    level: int = DEFAULT_LEVEL
    max_candidates: int = 1
    seed: int | None = None
    played: str | None = None
    """In a review, the notation of the move made: it is judged as deeply as the best one."""


class Candidate(Struct, frozen=True):
    """A legal move and what follows from it."""

    notation: str
    win_probabilities: tuple[float, ...]
    """Indexed by player, for this game, after the move."""
    value: float
    """What the deciding player maximises: equity in backgammon, their win chance in Tandem."""
    figures: dict[str, tuple[float, ...]] = {}
    """The game's own figures, under their field names in the API."""


class Answer(Struct, frozen=True):
    """The AI's decision."""

    candidates: tuple[Candidate, ...]
    """Never empty. The first is the move chosen, and the rest follow best first."""
    depth: int
    """How many turns past the move the search looked."""
    cut_short: bool = False
    """Whether the deadline stopped the search before the level's full depth."""
    figures: dict[str, float] = {}
    """The game's own figures on the decision as a whole, under their field names in the API."""
    played: Candidate | None = None
    """Set when the question had `played`."""
    luck: float | None = None
    """With `played`, after a roll: its `value` less that of the average roll."""
    cpu_seconds: float = 0.0
    """The processor time that it took. The worker fills it in."""


class Trouble(StrEnum):
    """Why there is no answer. Each name is also in the API's `ErrorReason`, which explains it."""

    BROKER_UNAVAILABLE = auto()
    NO_WORKERS = auto()
    QUEUE_FULL = auto()
    DEADLINE_EXCEEDED = auto()
    JOB_FAILED = auto()
    SHUTTING_DOWN = auto()


class Failure(Struct, frozen=True):
    """Stands in place of an answer."""

    trouble: Trouble
    message: str
    retry_after: float | None = None
    """Seconds."""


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


class CarrierError(Exception):
    """A carrier or a worker cannot start. The message is one line, and holds no secret."""


class Carrier(Protocol):
    """Takes questions to workers. Used from one event loop."""

    async def start(self) -> None:
        """Connect, or start the workers, without waiting for them to warm up.

        Raises `CarrierError` if Redis cannot be reached.
        """

    async def ready(self) -> None:
        """Return once a worker is warm; raises `CarrierError` if ours cannot start."""

    async def ask(
        self, questions: Sequence[Question], *, deadline: float, request_id: str, bulk: bool = False
    ) -> list[Answer | Failure]:
        """Answer each question, in order, by `deadline` (a `time.time()`); never raises for one.

        Questions are cut into short jobs. `bulk` ones, from a batch or a review, yield to others.
        """

    def trouble(self) -> Failure | None:
        """Why nothing could be answered just now, if so: for health checks. Does no I/O."""

    def backlog(self) -> Backlog:
        """Does no I/O."""

    async def close(self) -> None:
        """Fail what is still waiting, and leave no task or process behind."""

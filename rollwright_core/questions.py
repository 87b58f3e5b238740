"""Each kind of question to the AI, with its answer and its cost. Chances are indexed by player."""

from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

LEVELS = range(1, 9)
DEFAULT_LEVEL = 7


_SEARCH_SECONDS = {6: 0.005, 7: 0.025, 8: 0.4}
_SECONDS_WITHOUT_SEARCH = 0.001
_ROLLOUT_TURN_SECONDS = {6: 0.0007, 7: 0.0014}
_ROLLOUT_TURN_SECONDS_WITHOUT_SEARCH = 0.0003
_TURNS_IN_A_GAME = 60


class Answer(Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True):
    """What every kind of answer has."""

    cut_short: bool = False
    """Whether the deadline stopped the work before it was all done."""
    cpu_seconds: float = 0.0
    """The processor time that it took. The worker fills it in."""


A = TypeVar("A", bound=Answer)
A_co = TypeVar("A_co", bound=Answer, covariant=True)


class Workload(NamedTuple):
    """How much work a question is. The time for a unit is learned for each kind, game and level."""

    kind: str
    units: float
    first_guess: float
    """Seconds for a unit, until the workers have reported on some."""


class _Timed(Struct, frozen=True, kw_only=True):
    overtime: float = 0.0
    """The seconds that a worker gives it beyond the usual limit, having once run out of time."""


class Question(_Timed, Generic[A_co], frozen=True, tag=True):
    """What every kind of question has. It holds no token and no dice secret."""

    game: str
    position: bytes
    """From `Game.pack`."""
    level: int = DEFAULT_LEVEL

    def workload(self) -> Workload:
        raise NotImplementedError


class Candidate(Struct, frozen=True, omit_defaults=True):
    """A legal move and what follows from it."""

    notation: str
    win_probabilities: tuple[float, ...]
    """For this game, after the move."""
    value: float
    """What the deciding player maximises: equity in backgammon, their win chance in Tandem."""
    depth: int = 0
    """How many turns past this move the search looked."""
    gammon_probabilities: tuple[float, ...] = ()
    """With backgammons. Empty outside backgammon, like the next."""
    backgammon_probabilities: tuple[float, ...] = ()
    cubeless_equity: float | None = None
    """What these chances are worth with no cube, in the units of `value`."""


class CubeEquities(Struct, frozen=True):
    """The deciding player's equity after each cube action, per unit of the present cube."""

    no_double: float
    double_take: float
    double_pass: float
    double_beaver: float | None = None
    """Set if the rules allow a beaver."""


class Choice(Answer, frozen=True):
    """The AI's decision."""

    candidates: tuple[Candidate, ...]
    """Never empty. The first is the move chosen, and the rest follow best first."""
    depth: int
    """How many turns past the move the search looked."""
    cube: CubeEquities | None = None
    """Set when the decision is whether to double, or how to answer a double."""
    chances: tuple[float, ...] = ()
    """For a person: how likely they were to make each of the first candidates. The rest have 0."""


class Choose(Question[Choice], frozen=True):
    """Which move would this level make?"""

    max_candidates: int = 1
    seed: int | None = None
    pr: float | None = None
    """Play like a person of this PR, who works from the figures of `level`."""
    may_resign: bool = False

    def workload(self) -> Workload:
        return Workload("choose", 1, _SEARCH_SECONDS.get(self.level, _SECONDS_WITHOUT_SEARCH))


class CubeOutlook(Struct, frozen=True):
    """What players weigh in a cube decision."""

    take_point: float
    """The wins that a take needs at this score, with no gammons and only automatic redoubles."""
    take_point_with_gammons: float
    cube_is_live: bool
    """Whether the taker would have a redouble that those leave out."""
    market_loss: float
    """The chance that, after a roll and its reply, a double would be passed."""
    market_losers: tuple[tuple[int, int], ...]
    """The rolls after which that is more likely than not."""


class Analysis(Answer, frozen=True):
    """A position, judged with none of a level's slips or impatience."""

    candidates: tuple[Candidate, ...]
    """Best first, and never empty."""
    named: tuple[Candidate, ...] = ()
    """One for each of the question's `moves`, in their order."""
    cube: CubeEquities | None = None
    luck: tuple[float, ...] = ()
    """If asked for, after a roll: what it gave each player beyond the average roll, as a value."""
    stake: float = 1.0
    """What one unit of value is worth: match chances in a match, and else points."""
    runner_up: Candidate | None = None
    """With `explain`: the next best move, if there is one."""
    outlook: CubeOutlook | None = None
    """With `explain`, unless a double is out of the question."""


class Analyse(Question[Analysis], frozen=True):
    """How good is each move? For levels 5 and up."""

    max_candidates: int = 1
    moves: tuple[str, ...] = ()
    """The notations of legal moves that must be judged as deeply as the best one."""
    luck: bool = False
    explain: bool = False
    """Also find what the coach needs. That changes no figure."""

    def workload(self) -> Workload:
        # A search deepens about four moves of its own accord.
        searches = max(1.0, (3 + len(self.moves)) / 4)
        seconds = _SEARCH_SECONDS.get(self.level, _SECONDS_WITHOUT_SEARCH)
        return Workload("analyse", searches, seconds)


class Trial(Struct, frozen=True, array_like=True, gc=False):
    """One game of a rollout, with its luck taken out, so a chance may lie outside 0 to 1."""

    value: float
    """As `Candidate.value`: for whoever decides in the question's position, at its cube."""
    win_probabilities: tuple[float, ...]
    gammon_probabilities: tuple[float, ...] = ()
    backgammon_probabilities: tuple[float, ...] = ()
    cubeless_equity: float | None = None


class Trials(Answer, frozen=True):
    """Each trial, and not their sums, so that no rounding depends on where the slices were cut."""

    by_move: tuple[tuple[Trial, ...], ...]
    """For each of the question's `moves`, its trials in order.

    If `cut_short`, those that were finished by the deadline: as many for each move, perhaps none.
    """


class RollOut(Question[Trials], frozen=True):
    """A slice of a rollout: trials `first` to `first + count - 1` of each move, played at `level`.

    A trial's dice depend only on `seed` and its number, and its result only on those and the move.
    So all moves get the same dice, and how the trials are sliced changes nothing. Every 36 trials
    from a multiple of 36 hold each first roll equally often.
    """

    moves: tuple[str, ...] = ()
    """Plays, or `roll` before a roll.

    At a cube decision, whichever player's it is: `roll` for no double, and `take`, `drop` or
    `beaver` for a double that is so answered.
    """
    seed: int = 0
    """From 0 to 2**63 - 1."""
    first: int = 0
    count: int = 1
    truncate: int = 0
    """After this many turns past the move, the evaluator's word is taken. 0 plays to the end."""

    def workload(self) -> Workload:
        turns = min(self.truncate or _TURNS_IN_A_GAME, _TURNS_IN_A_GAME)
        games = self.count * max(1, len(self.moves) - ("drop" in self.moves))
        seconds = _ROLLOUT_TURN_SECONDS.get(self.level, _ROLLOUT_TURN_SECONDS_WITHOUT_SEARCH)
        return Workload("roll out", games * turns, seconds)


AnyQuestion = Choose | Analyse | RollOut
AnyAnswer = Choice | Analysis | Trials

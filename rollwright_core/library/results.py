"""What an `Engine` returns. The fields are the API's, and chances are indexed by player."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollwright_core.analysis.backgammon import PlayFacts
from rollwright_core.analysis.grades import CubeAction, Grade, MoveReason
from rollwright_core.analysis.review import CubeMistake
from rollwright_core.analysis.summary import Performance
from rollwright_core.games.protocol import Dice, Move
from rollwright_core.library.game import Game


@dataclass(frozen=True)
class Candidate:
    """A legal move and what follows from it."""

    move: Move
    equity: float
    """What its player can expect. In a game with no stakes, such as Tandem, their win chance."""
    loss: float
    """How much less than the best candidate."""
    grade: Grade
    win_probabilities: tuple[float, ...]
    gammon_probabilities: tuple[float, ...]
    backgammon_probabilities: tuple[float, ...]
    cubeless_equity: float | None
    depth: int
    """How many turns past this move the search looked."""
    reasons: Sequence[MoveReason] = ()
    """With `explain`: what tells it from the best move, or the best from the next."""
    facts: PlayFacts | None = None
    """Of a backgammon play, in an analysis or a rollout."""
    standard_error: float | None = None
    """Of `equity`, in a rollout."""
    trials: int = 0


@dataclass(frozen=True)
class Cube:
    """The deciding player's equity after each cube action, per unit of the present cube."""

    proper_action: CubeAction
    no_double: float
    double_take: float
    double_pass: float
    double_beaver: float | None
    no_double_standard_error: float | None = None
    double_take_standard_error: float | None = None


@dataclass(frozen=True)
class Choice:
    move: Move
    candidates: Sequence[Candidate]
    """The move chosen, and then the rest, best first."""
    cube: Cube | None
    depth: int
    cut_short: bool
    """Whether `seconds` ran out."""


@dataclass(frozen=True)
class RollToCome:
    dice: Dice
    probability: float
    best: Candidate


@dataclass(frozen=True)
class Analysis:
    candidates: Sequence[Candidate]
    """The best moves and the named ones, each once, best first."""
    named: Sequence[Candidate]
    """One for each of `moves`."""
    cube: Cube | None
    rolls: Sequence[RollToCome]
    """With `include_rolls`: those of this turn before a roll, and else of the next."""


@dataclass(frozen=True)
class Rollout:
    candidates: Sequence[Candidate]
    """Best first."""
    named: Sequence[Candidate]
    """One for each of `moves`."""
    cube: Cube | None
    trials: int
    seed: int
    """It repeats the rollout."""


@dataclass(frozen=True)
class Verdict:
    """The judgement of one decision in a record."""

    game_index: int
    turn_index: int
    game: Game
    """As it stood before the move."""
    player: int
    played: Candidate
    best: Candidate
    cube: Cube | None
    cube_mistake: CubeMistake | None
    luck: float | None
    match_chances_lost: float | None
    counted: bool
    """Whether it is one of the player's decisions, and so counts in their PR."""
    position_class: str


@dataclass(frozen=True)
class Puzzle:
    game: Game
    candidates: Sequence[Candidate]
    """Best first, with their reasons."""
    seed: int


@dataclass(frozen=True)
class Review:
    verdicts: Sequence[Verdict]
    players: Sequence[Performance]

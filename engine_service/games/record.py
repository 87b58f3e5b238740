"""Games written down move by move, and what each game supplies to read and write them."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, TypeVar

from engine_service.games.errors import Reason, RuleError
from engine_service.games.protocol import AnyGame, Dice, Move, MoveKind, Result

T = TypeVar("T")

Work = Generator[None, None, T]
"""A long job that yields after each small piece, so that a server can answer others in between."""

Scores = tuple[int, ...]


def completed(work: Work[T]) -> T:
    """Do all of a job at once."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result


class Turn(NamedTuple):
    """One thing that a player did.

    A roll is part of the play, pass or resignation that follows it. It is a `roll` of its own only
    if another player acts first, and has no move only if it is the last of its game.
    """

    player: int
    dice: Dice
    move: Move | None


class Roll(NamedTuple):
    """A roll as a move of its own, in any game."""

    player: int
    dice: Dice
    kind: MoveKind = MoveKind.ROLL
    notation: str = "roll"


class GameRecord(NamedTuple):
    """One game. A result that the turns do not reach is a resignation, offered and accepted."""

    start: Any
    """The state before the first turn."""
    scores: Scores
    turns: Sequence[Turn]
    result: Result | None

    @property
    def first_roll(self) -> Roll | None:
        return first_roll(
            (player, dice, move.notation if move else "") for player, dice, move in self.turns
        )


def first_roll(turns: Iterable[tuple[int, Dice, str]]) -> Roll | None:
    """The roll that a game's play begins with, if any, from each turn's player, dice and words."""
    for player, dice, words in turns:
        if dice:
            return Roll(player, dice)
        if not words.strip().lower().startswith(("resign", "decline")):
            break
    return None


class DiceProof(NamedTuple):
    commitment: str = ""
    entropy: str = ""
    secret: str = ""


class Notes(NamedTuple):
    """What a record says beside its games."""

    player_names: Sequence[str] = ()
    headers: Sequence[tuple[str, str]] = ()
    dice_proof: DiceProof | None = None


class Record(NamedTuple):
    """A game, a match or a session in which every move has been proved legal."""

    game: AnyGame
    games: Sequence[GameRecord]
    """Never empty."""
    notes: Notes


class Line(NamedTuple):
    number: int
    text: str


class Sheet(NamedTuple):
    """A file's text. A format takes the headers that it knows out of `headers`."""

    headers: list[tuple[str, str]]
    lines: list[Line]
    """All but headers and blank lines."""


class Recorder(Protocol):
    """`RECORDER` in a game's `record.py`: how its games follow one another, and its text format."""

    game: AnyGame
    title: str
    """An example of the line by which its files are known."""
    grades: tuple[float, float, float]
    """The least loss that a review calls doubtful, an error and a blunder."""

    def begin(
        self, options: Any, position: str, scores: Scores, first: Roll | None, before: Any | None
    ) -> Any:
        """The state in which a game starts.

        `position` is empty for the usual start, `first` is set if the game begins with a roll,
        and `before` is the last state of the game before.
        """

    def scores(self, state: Any) -> Scores | None:
        """The score, if the rules keep one. Otherwise it is the sum of the points won."""

    def resigned(self, state: Any, result: Result) -> Any:
        """The game ended by a resignation that only `result` tells of."""

    def recognises(self, sheet: Sheet) -> bool:
        """Whether the file is meant as this game's, sound or not."""

    def read(self, sheet: Sheet) -> Work[Record]:
        """Raises `RuleError` with the game and the line."""

    def write(self, record: Record) -> Work[list[str]]:
        """The lines of a file that `read` turns into the same record."""


def unsound(message: str) -> RuleError:
    return RuleError(Reason.INVALID_RECORD, message)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Says where in a record an error is."""
    try:
        yield
    except RuleError as error:
        # A record that goes on past the end is bad input, where a live game would be merely over.
        reason = Reason.INVALID_RECORD if error.reason == Reason.GAME_OVER else error.reason
        raise RuleError(reason, f"{place}: {error}") from None

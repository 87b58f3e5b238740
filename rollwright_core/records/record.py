"""Games written down move by move."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import AnyGame, Dice, Move, MoveKind, Result
from rollwright_core.table.clock import Clock

Scores = tuple[int, ...]


class Turn(NamedTuple):
    """One thing that a player did.

    A roll is part of the play, pass or resignation that follows it. It is a `roll` of its own only
    if another player acts first, and has no move only if it is the last of its game.
    """

    player: int
    dice: Dice
    move: Move | None
    elapsed_ms: int | None = None
    """With a clock, the time that the move took after any roll."""
    roll_ms: int = 0
    """With a clock, the time taken before the roll."""


class Roll(NamedTuple):
    """A roll as a move of its own, in any game."""

    player: int
    dice: Dice
    kind: MoveKind = MoveKind.ROLL
    notation: str = "roll"


class IllegalMove(NamedTuple):
    """A play, pass, double or beaver that broke the rules and stood."""

    kind: MoveKind
    player: int
    dice: Dice
    notation: str
    after: Any
    """The state that it left."""


def applied(game: AnyGame, state: Any, move: Move) -> Any:
    return move.after if isinstance(move, IllegalMove) else game.apply(state, move)


class GameRecord(NamedTuple):
    """One game. A result that the turns do not reach is a resignation, offered and accepted."""

    start: Any
    """The state before the first turn."""
    scores: Scores
    turns: list[Turn]
    result: Result | None
    positions: int = 1
    """How many a replay passes through."""

    @property
    def first_roll(self) -> Roll | None:
        return first_roll(
            (player, dice, move.notation if move else "") for player, dice, move, *_ in self.turns
        )


def first_roll(turns: Iterable[tuple[int, Dice, str]]) -> Roll | None:
    """The roll that a game's play begins with, if any, from each turn's player, dice and words."""
    for player, dice, words in turns:
        if dice:
            return Roll(player, dice)
        if not words.strip().lower().startswith(("resign", "decline", "forfeit", "timeout")):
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
    clock: Clock | None = None
    """Before the first turn."""
    first_clock: int | None = None
    """Whose clock ran until the first roll, if that roll decided who starts."""


class Record(NamedTuple):
    """A game, match or session in which every move is proved legal, or marked as not."""

    game: AnyGame
    games: Sequence[GameRecord]
    """Never empty."""
    notes: Notes


def invalid_record(message: str, /, **facts: object) -> RuleError:
    return RuleError(Reason.INVALID_RECORD, message, **facts)


def invalid_line(line: int, message: str, /, **facts: object) -> RuleError:
    return invalid_record(f"line {line}: {message}", line=line, **facts)


def is_not(text: str, wanted: str, /, **facts: object) -> RuleError:
    """Some text of a file is not what belongs there."""
    return invalid_record(f"{quoted(text.strip(), 60)} is not {wanted}", text=text.strip(), **facts)


@contextmanager
def located(place: str, /, **facts: object) -> Iterator[None]:
    """Says where in a record an error is."""
    try:
        yield
    except RuleError as error:
        raise error_at(error, place, **facts) from None


def error_at(error: RuleError, place: str, /, **facts: object) -> RuleError:
    # A record that goes on past the end is bad input, where a live game would be merely over.
    reason = Reason.INVALID_RECORD if error.reason == Reason.GAME_OVER else error.reason
    return RuleError(reason, f"{place}: {error}", **error.facts | facts)

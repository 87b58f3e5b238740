"""What every game offers to the service and to the AI.

States and moves are immutable. Rules hold no randomness: dice are always handed in. Every method
that takes outside input raises `RuleError`, and nothing else, when the input is bad.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Protocol, TypeVar

Dice = tuple[int, ...]


class Phase(IntEnum):
    """What the player to act must do. Stored in tokens and sent as it is: never renumber."""

    ROLL = 1
    MOVE = 2
    RESPOND = 3
    GAME_OVER = 4
    OVER = 5


class MoveKind(IntEnum):
    """`PLAY` moves pieces; each other kind is written as its name. Numbered as in the API."""

    PLAY = 1
    ROLL = 2
    PASS = 3
    DOUBLE = 4
    TAKE = 5
    DROP = 6
    BEAVER = 7
    RESIGN = 8
    ACCEPT = 9
    DECLINE = 10
    NEXT = 11
    FORFEIT = 12
    TIMEOUT = 13


class Ending(IntEnum):
    """How a game ended. Stored in tokens and sent as it is: never renumber."""

    FINISHED = 1
    RESIGNED = 2
    DROPPED = 3
    STRANDED = 4
    TURN_LIMIT = 5
    FORFEIT = 6
    TIMEOUT = 7


FORFEITS = {MoveKind.FORFEIT: Ending.FORFEIT, MoveKind.TIMEOUT: Ending.TIMEOUT}
"""The moves by which a player loses a whole match. The rules know no clock, so they allow both."""

UNLISTED = frozenset({MoveKind.RESIGN, *FORFEITS})
"""The moves that are open to any player at any time."""


class WinType(IntEnum):
    """The size of a backgammon win, as its multiplier."""

    SINGLE = 1
    GAMMON = 2
    BACKGAMMON = 3


class Result(NamedTuple):
    """A finished game. `winner` is None in a draw, and `points` is not capped by a match."""

    winner: int | None
    points: int
    ending: Ending
    win_type: WinType | None = None
    match_winner: int | None = None


class State(Protocol):
    """A whole game, or match, at one moment."""

    @property
    def players(self) -> int:
        """How many seats there are."""

    @property
    def player(self) -> int:
        """Who must act."""

    @property
    def phase(self) -> Phase:
        """What they must do."""

    @property
    def dice(self) -> Dice:
        """The roll to be played; empty before it."""

    @property
    def turn(self) -> int:
        """How many turns of this game have been played, passes included."""

    @property
    def opening(self) -> bool:
        """Whether the next roll also decides who starts."""

    @property
    def result(self) -> Result | None:
        """Set exactly in `GAME_OVER` and `OVER`."""


class Move(Protocol):
    """Anything that a player does."""

    @property
    def kind(self) -> MoveKind:
        """What sort of move it is."""

    @property
    def player(self) -> int:
        """Who makes it."""

    @property
    def dice(self) -> Dice:
        """The roll that a play or a pass uses; empty for other kinds."""

    @property
    def notation(self) -> str:
        """Text that `parse_move` reads back to a move with the same outcome."""


S = TypeVar("S", bound=State)
M = TypeVar("M", bound=Move)
Options_contra = TypeVar("Options_contra", contravariant=True)


class Game(Protocol[S, M, Options_contra]):
    """The rules of one game."""

    name: str
    """Lower case, as on the command line and in the API's `oneof`s."""

    code: int
    """Stands for the game in tokens: never reuse one."""

    caller_rolls_for_start: bool
    """Whether a caller's first dice decide who starts."""

    def new(
        self, options: Options_contra, position: str | None = None, first_player: int | None = None
    ) -> S:
        """Start a game, from `position` if given. Options that are set override the text."""

    def recognises(self, text: str) -> bool:
        """Whether `text` is meant as a position of this game, sound or not."""

    def parse_position(self, text: str) -> S:
        """Read position text, as a game past its opening."""

    def format_position(self, state: S) -> str:
        """Write text for sharing. It may leave out options and history."""

    def pack(self, state: S) -> bytes:
        """Write the whole state, compactly. Users store these bytes inside tokens."""

    def unpack(self, data: bytes) -> S:
        """Undo `pack`, checking as strictly as `parse_position`: kernels check no bounds."""

    def roll(self, state: S, dice: Dice) -> S:
        """Take a caller's dice in `ROLL`, which gives `MOVE`."""

    def draw(self, state: S, dice: Iterator[int]) -> S:
        """Roll in `ROLL` from endless fair dice, first for the start if it is the opening."""

    def legal_moves(self, state: S) -> Sequence[M]:
        """All but `UNLISTED` moves, one per outcome, in a stable order. Empty only in `OVER`."""

    def count_moves(self, state: S) -> int:
        """How many `legal_moves` there are. Every reply needs this, so it should be cheaper."""

    def parse_move(self, state: S, text: str, player: int | None = None) -> M:
        """Read a typed move by `player` (by default, whoever must act) and prove it legal."""

    def check_move(self, state: S, move: M) -> M:
        """Prove legal a move of which only kind, player and structure are known; fill it in."""

    def apply(self, state: S, move: M) -> S:
        """Make a move that came from one of the three methods above, other than `roll`."""


AnyGame = Game[Any, Any, Any]

"""What a backgammon game, its options and its moves are made of."""

from enum import IntEnum
from typing import NamedTuple

from rollwright_core.games.protocol import Dice, MoveKind, Phase, Result, WinType

Side = bytes
"""One player's 26 checker counts in their own numbering: `OFF`, points 1 to 24, `BAR`.

In Plakoto a count may be `PINNED`: `board.counts` gives plain ones.
"""


class Variant(IntEnum):
    """The game of the family. Stored in tokens and sent as it is: never renumber."""

    STANDARD = 1
    NACKGAMMON = 2
    HYPERGAMMON = 3
    PORTES = 4
    PLAKOTO = 5
    FEVGA = 6
    LONG_NARDI = 7
    TAVLI = 8
    """A match whose games are those of `TAVLI_GAMES` in turn."""

    @property
    def title(self) -> str:
        return "Backgammon" if self is Variant.STANDARD else self.name.replace("_", " ").title()

    @property
    def hits(self) -> bool:
        return self not in _HITLESS

    @property
    def same_direction(self) -> bool:
        """Whether one player's point `p` is the other's `p + 12` or `p - 12`, and not `25 - p`."""
        return self in _SAME_DIRECTION

    @property
    def rolls_afresh(self) -> bool:
        """Whether whoever wins the roll for the start rolls again: so in the tables games."""
        return self >= Variant.PORTES

    @property
    def largest_win(self) -> WinType:
        return WinType.GAMMON if self.rolls_afresh else WinType.BACKGAMMON


TAVLI_GAMES = (Variant.PORTES, Variant.PLAKOTO, Variant.FEVGA)
_TAVLI = Variant.TAVLI  # Looking up an enum's member costs as much as the rest of `playing`.
_SAME_DIRECTION = frozenset({Variant.FEVGA, Variant.LONG_NARDI})
_HITLESS = _SAME_DIRECTION | {Variant.PLAKOTO}


class Options(NamedTuple):
    """What a caller asks for. None leaves a choice to the position text, or to the default."""

    variant: Variant | None = None
    gammons: bool | None = None
    cube: bool | None = None
    cube_limit: int | None = None
    jacoby: bool | None = None
    beavers: bool | None = None
    match_length: int | None = None
    crawford: bool | None = None
    scores: tuple[int, ...] | None = None
    board: tuple[tuple[int, ...], ...] | None = None
    """Unchecked counts for each player, laid out as a `Side`."""
    pinned: tuple[tuple[int, ...], ...] | None = None
    """With `board`: the points on which each player's checker is pinned."""


class Rules(NamedTuple):
    """The options in force, all settled. The defaults are the plain game."""

    variant: Variant = Variant.STANDARD
    gammons: bool = False
    cube: bool = False
    cube_limit: int = 1024
    jacoby: bool = False
    beavers: bool = False
    match_length: int = 0
    crawford: bool = False


class Resignation(NamedTuple):
    """An offer that waits for its answer."""

    player: int
    win_type: WinType


class State(NamedTuple):
    """A game, or a match, at one moment."""

    rules: Rules
    sides: tuple[Side, Side]
    """Indexed by player."""
    on_roll: int
    """Whose turn it is, even while the other player answers an offer."""
    dice: Dice = ()
    turn: int = 0
    opening: bool = False
    cube_value: int = 1
    """Not yet raised by a double that waits for its answer."""
    cube_owner: int | None = None
    doubled: bool = False
    resignation: Resignation | None = None
    scores: tuple[int, int] = (0, 0)
    crawford_game: bool = False
    result: Result | None = None
    first_roll: bool = False
    """It is settled who starts the game, and they have yet to roll."""
    scores_before: tuple[int, int] = (0, 0)
    """With a result: the score before it was counted."""
    rotation: int = 0
    """In Tavli: this game's place in `TAVLI_GAMES`."""

    @property
    def playing(self) -> Variant:
        """This game's variant, which is never `TAVLI`."""
        variant = self.rules.variant
        return TAVLI_GAMES[self.rotation] if variant is _TAVLI else variant

    @property
    def players(self) -> int:
        return 2

    @property
    def player(self) -> int:
        if self.resignation:
            return 1 - self.resignation.player
        return 1 - self.on_roll if self.doubled else self.on_roll

    @property
    def phase(self) -> Phase:
        if self.result:
            match_goes_on = self.rules.match_length and self.result.match_winner is None
            return Phase.GAME_OVER if match_goes_on else Phase.OVER
        if self.resignation or self.doubled:
            return Phase.RESPOND
        return Phase.MOVE if self.dice else Phase.ROLL


class Step(NamedTuple):
    """One checker moved by one die, in the mover's numbering."""

    start: int
    end: int
    die: int
    """0 in a caller's step that leaves it to be worked out."""
    hit: bool


class Move(NamedTuple):
    """A whole turn's play, or one of the words."""

    kind: MoveKind
    player: int
    dice: Dice = ()
    notation: str = ""
    steps: tuple[Step, ...] = ()
    win_type: WinType | None = None
    """What a resignation offers."""

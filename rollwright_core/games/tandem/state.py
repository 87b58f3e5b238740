"""What a Tandem game, its options and its moves are made of."""

from enum import IntEnum
from typing import NamedTuple

from rollwright_core.games.protocol import Dice, MoveKind, Phase, Result


class Colour(IntEnum):
    """A set of four fences, named for the edge where it starts."""

    SOUTH = 0
    WEST = 1
    NORTH = 2
    EAST = 3


class Hole(NamedTuple):
    """Counted from 0 at the south-west corner."""

    x: int
    y: int


Fence = tuple[Hole, Hole]

Fences = tuple[tuple[Fence, ...], ...]
"""Indexed by colour: four fences, or none for a colour that is not in play."""


class Options(NamedTuple):
    """What a caller asks for. None leaves a choice to the position text, or to the default."""

    players: int | None = None
    may_pass: bool | None = None
    max_turns: int | None = None
    board: Fences | None = None
    """Unchecked."""


class Rules(NamedTuple):
    """The options in force, all settled."""

    players: int = 2
    may_pass: bool = False
    max_turns: int = 2000


class State(NamedTuple):
    """A game at one moment."""

    rules: Rules
    fences: Fences
    player: int = 0
    dice: Dice = ()
    turn: int = 0
    opening: bool = False
    result: Result | None = None

    @property
    def players(self) -> int:
        return self.rules.players

    @property
    def phase(self) -> Phase:
        if self.result:
            return Phase.OVER
        return Phase.MOVE if self.dice else Phase.ROLL


class Move(NamedTuple):
    """A peg lifted and put down, or one of the words."""

    kind: MoveKind
    player: int
    dice: Dice = ()
    notation: str = ""
    start: Hole | None = None
    end: Hole | None = None
    anchor: Hole | None = None

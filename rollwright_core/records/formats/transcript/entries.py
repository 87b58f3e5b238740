"""What a backgammon file says, taken apart but not yet checked against the rules."""

from enum import Enum, auto
from typing import NamedTuple

from rollwright_core.games.protocol import Dice, Ending, WinType
from rollwright_core.records.illegal import Sides


class Action(Enum):
    ROLL = auto()
    DOUBLE = auto()
    TAKE = auto()
    DROP = auto()
    BEAVER = auto()
    RACCOON = auto()
    WIN = auto()
    LOSE = auto()


RESULTS = (Action.WIN, Action.LOSE)


class Entry(NamedTuple):
    """One thing that a player did, or a result."""

    line_number: int
    player: int | None
    """None if the file has lost its columns, and the entry is alone in its row."""
    action: Action
    dice: Dice = ()
    play: str = ""
    figure: int | None = None
    """The cube's new value, or the points won or lost."""
    sides: Sides | None = None
    """The checkers after the roll, if the file gives them in place of its play."""
    size: WinType | None = None
    """What was resigned, if the file says so in words."""
    ending: Ending = Ending.RESIGNED
    """How a game that was not played out ended."""
    wins_match: bool = False
    unsure: bool = False
    """A loss whose column programs get wrong. It counts only if no win is given."""


class Setup(NamedTuple):
    """Where a game starts, if not as usual."""

    sides: Sides | None = None
    cube_value: int = 1
    cube_owner: int | None = None
    on_roll: int = 0
    """Unless the first entry shows who is."""


class Transcript(NamedTuple):
    """One game."""

    line_number: int
    names: tuple[str, str]
    scores: tuple[int, ...]
    entries: list[Entry]
    setup: Setup | None = None
    crawford_game: bool | None = None

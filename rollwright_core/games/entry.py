"""What is registered for a game."""

from typing import NamedTuple

from rollwright_core.games.protocol import AnyGame


class Entry(NamedTuple):
    """A game's rules, and what is built on them.

    Each optional part is named as `module:name`, and is imported by the layer that uses it, when it
    does. So a server never loads the AI, and the rules depend on nothing above them.
    """

    rules: AnyGame
    options: type
    """The named tuple that `rules.new` takes, with a default for every field."""
    description: str
    players: range = range(2, 3)

    player: str = "rollwright_core.ai.playouts:PlayoutPlayer"
    """A class that follows `ai.player.Player`. This one needs only the rules."""
    first_move: tuple[str, ...] = ()
    """Functions that between them compile what a first move needs. A worker waits for no more."""
    measures: str = ""
    """An `analysis.measures.Measures`: how its mistakes are graded."""
    coach: str = ""
    """A `coach.differences.Coach`. Without one, a move's only reason is its chance of winning."""
    strengths: str = ""
    """A `strengths.Strengths`, if its player heeds `Choose.pr`."""
    sequencer: str = ""
    """A class that follows `records.sequencing.Sequencer`. Without one there are no records."""
    formats: tuple[str, ...] = ()
    """Each a `records.formats.file.Format`, in the order in which a file is sniffed."""
    drawing: str = ""
    """A function as in `drawing.boards.BOARDS`."""
    encoding: str = ""
    """A class that follows `pettingzoo.encoding.Encoding`. Without one, moves go by number."""

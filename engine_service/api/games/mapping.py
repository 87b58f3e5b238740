"""What the API needs of each game, beside its rules."""

from typing import Any, Protocol

from rollwright.v1 import engine_pb2, game_pb2
from rollwright_core.games.entry import Entry


class GameMapping(Protocol):
    """A game's fields in the API are named after it: `NAME`, and any `NAME_board` to start from."""

    def read_options(self, options: Any, board: Any | None = None) -> Any:
        """The game's options, from its options message and its board message."""

    def write_options(self, options: Any, state: Any) -> None:
        """Fill an options message with those in force."""

    def write_table(self, game: game_pb2.Game, state: Any) -> None:
        """Fill the game's own field."""

    def read_move(self, message: game_pb2.Move, player: int) -> Any | None:
        """An unchecked move from `message`'s structure, or None if that is another game's."""

    def encode_structure(self, move: Any) -> bytes:
        """A `Move` message with only the move's structure, serialised.

        Serialised messages merge when joined, and joining cached parts is several times cheaper
        than building nested messages.
        """

    def write_step_graph(self, response: engine_pb2.LegalMovesResponse, state: Any) -> bool:
        """Give the plays step by step, if they have steps. Says whether it did."""


class TextMapping:
    """For a game with no messages of its own: position text and notation say it all."""

    def __init__(self, entry: Entry) -> None:
        self._options = entry.options()

    def read_options(self, options: None, board: None = None) -> Any:
        return self._options

    def write_options(self, options: Any, state: Any) -> None:
        pass

    def write_table(self, game: game_pb2.Game, state: Any) -> None:
        pass

    def read_move(self, message: game_pb2.Move, player: int) -> None:
        return None

    def encode_structure(self, move: Any) -> bytes:
        return b""

    def write_step_graph(self, response: engine_pb2.LegalMovesResponse, state: Any) -> bool:
        return False

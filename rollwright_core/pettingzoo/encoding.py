"""How a game's moves become actions, and its states arrays."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from rollwright_core.games.protocol import AnyGame, Move

Taken = tuple[int, ...]
"""The actions of this move so far."""


class Encoding(Protocol):
    actions: int

    def legal(self, state: Any, taken: Taken) -> list[int]:
        """The actions that lead on to a legal move. Never empty."""

    def move(self, state: Any, taken: Taken) -> Move | None:
        """The move that these actions make, or None if it needs more."""

    def observe(self, state: Any, player: int, taken: Taken) -> NDArray[np.float32]:
        """Always of one shape, and from 0 to 1."""


class NumberedMoves:
    """For any game: an action is a place in `legal_moves`, and the array is the packed state.

    Of more moves than there are actions, the first action picks a page and the second a move.
    """

    actions = 256

    def __init__(self, game: AnyGame, start: Any) -> None:
        self._game = game
        self._room = 2 * len(game.pack(start))

    def legal(self, state: Any, taken: Taken) -> list[int]:
        return list(
            {path[len(taken)] for path in self._paths(state) if path[: len(taken)] == taken}
        )

    def move(self, state: Any, taken: Taken) -> Move | None:
        return self._paths(state).get(taken)

    def observe(self, state: Any, player: int, taken: Taken) -> NDArray[np.float32]:
        head = bytes((player, len(taken), sum(taken)))
        data = head + self._game.pack(state).ljust(self._room, b"\0")
        return np.divide(np.frombuffer(data, np.uint8), 255, dtype=np.float32)

    def _paths(self, state: Any) -> dict[Taken, Move]:
        moves = self._game.legal_moves(state)
        paged = len(moves) > self.actions
        return {divmod(at, self.actions) if paged else (at,): move for at, move in enumerate(moves)}

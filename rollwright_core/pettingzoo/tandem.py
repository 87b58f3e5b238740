"""Tandem's actions and arrays. docs/library.md has the layout."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rollwright_core.games.tandem.board import seats
from rollwright_core.games.tandem.game import GAME
from rollwright_core.games.tandem.kernels import LAST
from rollwright_core.games.tandem.state import Colour, Hole, Move, State
from rollwright_core.pettingzoo.encoding import Taken

_SIZE = LAST + 1
_PASS = _SIZE**2
_PEGS, _OWN, _MOVER, _LIFTED, _FIRST_DIE = range(len(Colour), len(Colour) + 5)


class TandemEncoding:
    """See `rollwright_core.pettingzoo.encoding.Encoding`."""

    actions = _PASS + 1

    def legal(self, state: State, taken: Taken) -> list[int]:
        return list({path[len(taken)] for path in _paths(state) if path[: len(taken)] == taken})

    def move(self, state: State, taken: Taken) -> Move | None:
        return _paths(state).get(taken)

    def observe(self, state: State, player: int, taken: Taken) -> NDArray[np.float32]:
        planes, colours = np.zeros((_SIZE, _SIZE, _FIRST_DIE + 6), np.float32), seats(state.players)
        for colour, fences in enumerate(state.fences):
            for low, high in fences:
                planes[low.y : high.y + 1, low.x : high.x + 1, colour] = 1
                planes[low.y, low.x, _PEGS] = planes[high.y, high.x, _PEGS] = 1
        for plane, seat in (_OWN, player), (_MOVER, state.player):
            planes[..., plane] = planes[..., colours[seat]].max(axis=-1)
        for hole in taken:
            planes[hole // _SIZE, hole % _SIZE, _LIFTED] = 1
        for die in state.dice:
            planes[..., _FIRST_DIE + die - 1] = 1
        return planes


@lru_cache(maxsize=256)
def _paths(state: State) -> dict[Taken, Move]:
    return {
        (_action(move.start), _action(move.end)) if move.start and move.end else (_PASS,): move
        for move in GAME.legal_moves(state)
    }


def _action(hole: Hole) -> int:
    return _SIZE * hole.y + hole.x

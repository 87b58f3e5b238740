"""The exact number of turns that a fence alone on the board takes to finish, on average."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.kernels import (
    kernel,
)
from rollwright_core.games.tandem.kernels import (
    ALL_FENCES,
    BOARD_SIZE,
    MAX_PLAYS,
    Board,
    Plays,
    fence_after,
    frozen,
    list_plays,
)

_FENCE_NUMBERS = 1 << 14
_PLAYS_PER_FENCE = 8
_PRECISION = 1e-9


@cache
def lone_turns() -> Floats:
    """Expected turns under best play, indexed by colour and fence. No fence takes 0."""
    fences = np.array(ALL_FENCES)
    turns = np.zeros((4, _FENCE_NUMBERS))
    following = np.empty((len(fences), 6, _PLAYS_PER_FENCE), np.int16)
    for colour in range(4):
        board, plays = np.zeros(BOARD_SIZE, np.int32), np.empty(MAX_PLAYS, np.int64)
        _list_following(colour, fences, board, plays, following)
        while _improve(colour, fences, following, turns[colour]) > _PRECISION:
            pass
    return turns.astype(np.float32)


@kernel
def _list_following(
    colour: int, fences: NDArray[np.int64], board: Board, plays: Plays, following: NDArray[np.int16]
) -> None:
    """What each fence can become with each die. A lone fence can always move."""
    for index in range(len(fences)):
        # Only other fences are in a fence's way, so the masks stay empty.
        board[4 * colour] = fences[index]
        for die in range(1, 7):
            count = list_plays(board, np.int64(4).item(), colour, die, plays)
            for choice in range(_PLAYS_PER_FENCE):
                following[index, die - 1, choice] = fence_after(plays[choice % max(count, 1)])


@kernel
def _improve(
    colour: int, fences: NDArray[np.int64], following: NDArray[np.int16], turns: NDArray[np.float64]
) -> float:
    """One sweep of value iteration. Returns the largest change."""
    change = 0.0
    for index in range(len(fences)):
        if frozen(colour, fences[index]):
            continue
        expected = 1.0
        for die in range(6):
            least = np.inf
            for choice in range(_PLAYS_PER_FENCE):
                least = min(least, turns[following[index, die, choice]])
            expected += least / 6
        change = max(change, abs(expected - turns[fences[index]]))
        turns[fences[index]] = expected
    return change

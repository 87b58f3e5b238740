"""As `checkers`, for the games in which nothing is hit."""

import numpy as np
from numpy.typing import NDArray

from rollwright_core.compiling.kernels import allocating_kernel, kernel
from rollwright_core.games.backgammon import hitless, plakoto
from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.checkers import ROW_SIZE, SIDE_SIZE, STEPS_AT
from rollwright_core.games.backgammon.hitless import Limits
from rollwright_core.games.backgammon.kernels import Plays, first_step
from rollwright_core.games.backgammon.points import BAR


@allocating_kernel
def rows(board: Board, plays: Plays, pins: bool) -> NDArray[np.uint8]:
    """A row for each play. `pins` says whether a step onto a lone checker pins it."""
    found = np.zeros((len(plays), ROW_SIZE), np.uint8)
    after = np.empty_like(board)
    for index in range(len(plays)):
        play, at = plays[index], STEPS_AT
        if pins:
            plakoto.make_play(board, play, after)
        else:
            hitless.make_play(board, play, after)
        for point in range(SIDE_SIZE):
            found[index, point] = after[point]
            found[index, SIDE_SIZE + point] = after[OPPONENT + point]
        while play:
            start, end, die = first_step(play)
            found[index, at] = start
            found[index, at + 1] = end
            found[index, at + 2] = die
            play, at = play >> 8, at + 4
    return found


@kernel
def step_starts(limits: Limits, board: Board, die: int, left: int) -> int:
    """A mask of the points from which the die can be played, once `left` have left the head."""
    stacks, legal = hitless.stacks_of(board), 0
    for start in range(1, BAR):
        if hitless.may_step(limits, stacks, start, die, left):
            legal |= 1 << start
    return legal

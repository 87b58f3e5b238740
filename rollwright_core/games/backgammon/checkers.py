"""The checker-play kernels as Python calls them: sides go in as bytes."""

import numpy as np
from numpy.typing import NDArray

from rollwright_core.compiling.kernels import allocating_kernel
from rollwright_core.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board, points_with
from rollwright_core.games.backgammon.kernels import (
    IN_PLAY,
    MAX_PLAYS,
    first_step,
    generate,
    make_step,
    open_points,
    starts,
)
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Side

SIDE_SIZE = BAR + 1
STEPS_AT = 2 * SIDE_SIZE
ROW_SIZE = STEPS_AT + 16
"""A play's row: the mover's side after it, the opponent's, and four times (start, end, die, hit).

Steps that are not made are all zeros.
"""


@allocating_kernel
def board_of(mover: Side, opponent: Side) -> Board:
    """Lay two sides out for the kernels."""
    board = np.zeros(BOARD_SIZE, np.uint8)
    for point in range(SIDE_SIZE):
        board[point] = mover[point]
        board[OPPONENT + point] = opponent[point]
    return board


@allocating_kernel
def _rows(mover: Side, opponent: Side, plays: NDArray[np.int64]) -> NDArray[np.uint8]:
    rows = np.zeros((len(plays), ROW_SIZE), np.uint8)
    board = board_of(mover, opponent)
    for index in range(len(plays)):
        for point in range(SIDE_SIZE):
            board[point] = mover[point]
            board[OPPONENT + point] = opponent[point]
        play, at = plays[index], STEPS_AT
        while play:
            start, end, die = first_step(play)
            rows[index, at] = start
            rows[index, at + 1] = end
            rows[index, at + 2] = die
            rows[index, at + 3] = make_step(board, start, die)
            play, at = play >> 8, at + 4
        for point in range(SIDE_SIZE):
            rows[index, point] = board[point]
            rows[index, SIDE_SIZE + point] = board[OPPONENT + point]
    return rows


@allocating_kernel
def play_rows(mover: Side, opponent: Side, die: int, other: int) -> NDArray[np.uint8]:
    """A row for each play, in the order of `generate`. A pass is one row with no steps."""
    plays = np.empty(MAX_PLAYS, np.int64)
    count = generate(board_of(mover, opponent), die, other, plays)
    return _rows(mover, opponent, plays[:count])


@allocating_kernel
def step_starts(mover: Side, opponent: Side, die: int) -> int:
    """A mask of the points from which the die can be played."""
    board = board_of(mover, opponent)
    return starts(points_with(board, 0, 1) & IN_PLAY, open_points(board), die)

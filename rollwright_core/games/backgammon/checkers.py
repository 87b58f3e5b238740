"""The checker-play kernels as Python calls them: sides go in as bytes."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from rollwright_core.compiling.kernels import (
    allocating_kernel,
)
from rollwright_core.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board, points_with
from rollwright_core.games.backgammon.kernels import (
    HOME,
    IN_PLAY,
    MAX_PLAYS,
    generate,
    make_step,
    open_points,
    starts,
)
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Side

SIDE_SIZE = BAR + 1
STEPS_AT = 2 * SIDE_SIZE
ROW_SIZE = STEPS_AT + 16
"""A play's row: the mover's side after it, the opponent's, and four times (start, end, die, hit).

Steps that are not made are all zeros.
"""


class Fault(IntEnum):
    """Why a single step is illegal."""

    NONE = 0
    NO_CHECKER = 1
    MUST_ENTER = 2
    BLOCKED = 3
    NOT_ALL_HOME = 4
    HIGHER_CHECKER = 5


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
            start, die = play & 31, play >> 5 & 7
            rows[index, at] = start
            rows[index, at + 1] = max(start - die, OFF)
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
def step_row(mover: Side, opponent: Side, start: int, die: int) -> NDArray[np.uint8]:
    """The row of one step that `step_fault` allows."""
    plays = np.empty(1, np.int64)
    plays[0] = start | die << 5
    row: NDArray[np.uint8] = _rows(mover, opponent, plays)[0]
    return row


@allocating_kernel
def step_fault(mover: Side, opponent: Side, start: int, die: int) -> int:
    """The `Fault` of playing a die of 1 to 6 from a `start` of 1 to 25."""
    board = board_of(mover, opponent)
    occupied = points_with(board, 0, 1) & IN_PLAY
    if starts(occupied, open_points(board), die) >> start & 1:
        return Fault.NONE.value
    if not board[start]:
        return Fault.NO_CHECKER.value
    if board[BAR] and start != BAR:
        return Fault.MUST_ENTER.value
    if start > die:
        return Fault.BLOCKED.value
    return Fault.NOT_ALL_HOME.value if occupied > HOME else Fault.HIGHER_CHECKER.value

"""Fevga's kernels: the first checker must run, and two rows of six may not end a turn."""

from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.masks import highest
from rollwright_core.games.backgammon import hitless
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_with
from rollwright_core.games.backgammon.hitless import (
    ANY_NUMBER,
    CHECKERS,
    HEAD,
    NO_ROW,
    ROW,
    Limits,
    for_opponent,
    free_points,
)
from rollwright_core.games.backgammon.kernels import Plays

PAST_THEIR_START = (1 << 12) - 1
STARTING_QUARTER = ROW << 19

make_play = hitless.make_play
win_size = hitless.win_size


@kernel
def limits(board: Board) -> Limits:
    leavers, release = ANY_NUMBER, 0
    if not points_with(board, 0, 1) & PAST_THEIR_START:
        leavers, release = 1 if board[HEAD] == CHECKERS else 0, PAST_THEIR_START
    all_on = highest(points_with(board, OPPONENT, CHECKERS))
    wall = for_opponent(ROW << all_on - 6) if all_on > 6 else NO_ROW
    return Limits(free_points(board), True, leavers, release, 0, STARTING_QUARTER, wall)


@kernel
def generate(board: Board, die: int, other: int, plays: Plays) -> int:
    return hitless.generate(limits(board), board, die, other, plays)

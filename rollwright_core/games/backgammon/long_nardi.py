"""Long Nardi's kernels: one checker a turn from the head, and no row of six that traps all 15."""

from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.masks import lowest
from rollwright_core.games.backgammon import hitless
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_with
from rollwright_core.games.backgammon.hitless import CHECKERS, HEAD, NO_ROW, Limits, free_points
from rollwright_core.games.backgammon.kernels import Plays

make_play = hitless.make_play
win_size = hitless.win_size


@kernel
def limits(board: Board, die: int, other: int) -> Limits:
    two_may_leave = board[HEAD] == CHECKERS and die == other and die in (3, 4, 6)
    # A checker that is borne off stands on 0, and so is past every row.
    ahead_of_all = (1 << lowest(points_with(board, OPPONENT, 1))) - 1
    return Limits(free_points(board), True, 1 + two_may_leave, 0, ahead_of_all, NO_ROW, NO_ROW)


@kernel
def generate(board: Board, die: int, other: int, plays: Plays) -> int:
    return hitless.generate(limits(board, die, other), board, die, other, plays)

"""Plakoto's kernels: a lone checker is pinned, and a pinned mother may end the game."""

from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon import hitless
from rollwright_core.games.backgammon.bits import OPPONENT, Board, copy_board, points_with
from rollwright_core.games.backgammon.hitless import ANY_NUMBER, HEAD, NO_ROW, Limits
from rollwright_core.games.backgammon.kernels import POINTS, Plays, first_step, open_points
from rollwright_core.games.backgammon.points import BAR, PINNED

DRAWN = -1
"""The `win_size` of both sides in a draw."""


@kernel
def pinned(board: Board, side: int) -> int:
    """Where the side at offset `side` has a pinned checker, in its own numbering."""
    return POINTS & ~points_with(board, side, 0)


@kernel
def limits(board: Board) -> Limits:
    pins = pinned(board, 0)
    return Limits(open_points(board) & ~pins, pins == 0, ANY_NUMBER, 0, 0, NO_ROW, NO_ROW)


@kernel
def generate(board: Board, die: int, other: int, plays: Plays) -> int:
    return hitless.generate(limits(board), board, die, other, plays)


@kernel
def make_play(board: Board, play: int, after: Board) -> None:
    copy_board(board, after)
    while play:
        start, end, _ = first_step(play)
        after[start] -= 1
        after[end] += 1
        if not after[start] and after[OPPONENT + BAR - start]:
            after[OPPONENT + BAR - start] = 1
        if after[OPPONENT + BAR - end]:
            after[OPPONENT + BAR - end] = PINNED
        play >>= 8


@kernel
def win_size(board: Board, winner: int) -> int:
    """The `WinType` won by the side at offset `winner`, `DRAWN`, or else 0."""
    if board[OPPONENT - winner + HEAD] == PINNED:
        if board[winner + HEAD] == PINNED:
            return DRAWN
        if not board[winner + HEAD]:
            return 2
    return hitless.win_size(board, winner)

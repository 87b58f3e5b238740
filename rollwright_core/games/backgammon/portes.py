"""Portes's kernels: backgammon's steps, and no win that is worth 3."""

from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon import kernels
from rollwright_core.games.backgammon.bits import Board

generate = kernels.generate
make_play = kernels.make_play


@kernel
def win_size(board: Board, winner: int) -> int:
    return min(kernels.win_size(board, winner), 2)

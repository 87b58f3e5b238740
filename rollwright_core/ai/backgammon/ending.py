"""Cube decisions in short bear-offs, searched to the end of the game.

With few rolls left the cube's worth swings from turn to turn, and no model of it holds. The two
sides no longer affect each other's plays, so a turn's boards are the product of two short lists.
"""

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.bearoff import Successors, home_index
from rollwright_core.ai.backgammon.cubeful import (
    DOUBLES_AHEAD,
    EQUITY,
    EVALUATION_SIZE,
    Evaluation,
    Stakes,
)
from rollwright_core.ai.backgammon.evaluator import BEAROFF, WIN, stage_of
from rollwright_core.ai.backgammon.lookahead import back_up
from rollwright_core.ai.backgammon.rolls import ROLL_CHANCES
from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.points import OFF

Homes = NDArray[np.uint16]

MAX_BOARDS = 8000
"""In any one turn."""


def solve_ending(
    successors: Successors, stakes: Stakes, player: int, board: Board
) -> Evaluation | None:
    """The player's evaluation if they roll without doubling, if the game is near enough its end."""
    if stage_of(board) != BEAROFF or not (board[OFF] and board[OPPONENT + OFF]):
        return None
    mine, theirs = (np.array([home_index(board, side)], np.uint16) for side in (0, OPPONENT))
    evaluations = _solve(successors, stakes, player, mine, theirs)
    return None if evaluations is None else evaluations.ravel()


def _solve(
    successors: Successors, stakes: Stakes, player: int, mine: Homes, theirs: Homes
) -> Evaluation | None:
    """The player's evaluations, by their home board and then the opponent's."""
    if len(mine) * len(theirs) > MAX_BOARDS:
        return None
    # The empty board is row 0 of the table, and so always comes first.
    reached = np.union1d(successors[mine], np.zeros(1, np.uint16))
    going_on = np.zeros((len(theirs), 0, EVALUATION_SIZE))
    if len(reached) > 1:
        replies = _solve(successors, stakes, 1 - player, theirs, reached[1:])
        if replies is None:
            return None
        going_on = replies
        back_up(stakes, 1 - player, going_on.reshape(-1, EVALUATION_SIZE))

    after = np.zeros((len(reached), len(theirs), EVALUATION_SIZE))
    after[0, :, WIN] = 1
    after[0, :, EQUITY:] = stakes.payoffs[player, : DOUBLES_AHEAD + 1, WIN].repeat(2)[1:]
    after[1:] = going_on.transpose(1, 0, 2)
    odds = np.zeros((len(mine), len(reached)))
    columns = reached.searchsorted(successors[mine])
    np.add.at(odds, (np.arange(len(mine))[:, None], columns), ROLL_CHANCES)
    return np.tensordot(odds, after, 1)

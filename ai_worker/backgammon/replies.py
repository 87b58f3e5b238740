"""One turn of lookahead: the best play of every roll."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai_worker.backgammon.evaluator import CONTACT, OUTCOMES, Evaluator, evaluate, stage_of
from ai_worker.backgammon.rolls import DICE, ROLLS
from ai_worker.nets.net import Floats, Net, aligned
from engine_service.compiling.kernels import (
    kernel,
)
from engine_service.games.backgammon.bits import BOARD_SIZE, Board, copy_board, turn_board
from engine_service.games.backgammon.kernels import MAX_PLAYS, Plays, generate, make_play

Values = NDArray[np.float64]

MAX_SHORTLIST = 6


class PlayBuffers(NamedTuple):
    """Room for the plays of one roll, and for the shortlists of all the rolls."""

    plays: Plays
    boards: Board
    chances: Floats
    values: Values
    shortlist: Board
    ends: NDArray[np.int64]


def new_boards(*shape: int) -> Board:
    return aligned(*shape, BOARD_SIZE // 4).view(np.uint8)


def new_play_buffers() -> PlayBuffers:
    return PlayBuffers(
        plays=np.zeros(MAX_PLAYS, np.int64),
        boards=new_boards(MAX_PLAYS),
        chances=aligned(MAX_PLAYS, OUTCOMES),
        values=np.zeros(MAX_PLAYS),
        shortlist=new_boards(ROLLS * MAX_SHORTLIST),
        ends=np.zeros(ROLLS, np.int64),
    )


@kernel
def expand(buffers: PlayBuffers, board: Board, die: int, other: int) -> int:
    """Put each play in the buffers, with its board turned for the next player, and count them."""
    count = generate(board, die, other, buffers.plays)
    for index in range(count):
        make_play(board, buffers.plays[index], buffers.boards[index])
    # In a loop of its own, as a wide load stalls straight after narrow stores.
    for index in range(count):
        turn_board(buffers.boards[index], buffers.boards[index])
    return count


@kernel
def judge(
    evaluator: Evaluator, contact: Net, buffers: PlayBuffers, boards: Board, payoffs: Values
) -> None:
    """Put in the buffers each board's chances, and its value to the player who has just moved."""
    evaluate(evaluator, contact, boards, buffers.chances)
    for index in range(len(boards)):
        worth = 0.0
        for outcome in range(OUTCOMES):
            worth += payoffs[outcome] * buffers.chances[index, OUTCOMES - 1 - outcome]
        buffers.values[index] = worth


@kernel
def best_of(values: Values) -> int:
    best, most = 0, values[0]
    for index in range(1, len(values)):
        if values[index] > most:
            best, most = index, values[index]
    return best


@kernel
def find_replies(
    evaluator: Evaluator,
    buffers: PlayBuffers,
    board: Board,
    payoffs: Values,
    margin: float,
    replies: Board,
    chances: Floats,
) -> None:
    """For each roll, write the board that the best play leaves, turned, and that board's chances.

    `payoffs` says what each outcome is worth to the mover. Plays that the scout finds more than
    `margin` behind get no closer look.
    """
    listed = 0
    for roll in range(ROLLS):
        count = expand(buffers, board, DICE[roll, 0], DICE[roll, 1])
        if count > 1:
            judge(evaluator, evaluator.scout, buffers, buffers.boards[:count], payoffs)
        best = best_of(buffers.values[:count])
        least, settled = buffers.values[best] - margin, False
        for _ in range(min(count, MAX_SHORTLIST)):
            # Only contact is scouted, so the best play that ends it speaks for them all.
            contact = stage_of(buffers.boards[best]) == CONTACT
            if contact or not settled:
                copy_board(buffers.boards[best], buffers.shortlist[listed])
                listed += 1
            settled |= not contact
            buffers.values[best] = -np.inf
            best = best_of(buffers.values[:count])
            if buffers.values[best] < least:
                break
        buffers.ends[roll] = listed
    judge(evaluator, evaluator.contact, buffers, buffers.shortlist[:listed], payoffs)
    for roll in range(ROLLS):
        first = buffers.ends[roll - 1] if roll else 0
        best = first + best_of(buffers.values[first : buffers.ends[roll]])
        copy_board(buffers.shortlist[best], replies[roll])
        for outcome in range(OUTCOMES):
            chances[roll, outcome] = buffers.chances[best, outcome]

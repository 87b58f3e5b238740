"""One turn of lookahead: the best play of every roll. Search and training both stand on it."""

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

Doubles = NDArray[np.float64]

MAX_SHORTLIST = 6


class Bench(NamedTuple):
    """Room for the plays of one roll, and for the shortlists of all the rolls."""

    plays: Plays
    boards: Board
    chances: Floats
    worths: Doubles
    shortlist: Board
    ends: NDArray[np.int64]


def new_boards(*shape: int) -> Board:
    return aligned(*shape, BOARD_SIZE // 4).view(np.uint8)


def new_bench() -> Bench:
    return Bench(
        plays=np.zeros(MAX_PLAYS, np.int64),
        boards=new_boards(MAX_PLAYS),
        chances=aligned(MAX_PLAYS, OUTCOMES),
        worths=np.zeros(MAX_PLAYS),
        shortlist=new_boards(ROLLS * MAX_SHORTLIST),
        ends=np.zeros(ROLLS, np.int64),
    )


@kernel
def lay_out(bench: Bench, board: Board, die: int, other: int) -> int:
    """Put each play on the bench, with its board turned for the next player, and count them."""
    count = generate(board, die, other, bench.plays)
    for index in range(count):
        make_play(board, bench.plays[index], bench.boards[index])
    # In a loop of its own, as a wide load stalls straight after narrow stores.
    for index in range(count):
        turn_board(bench.boards[index], bench.boards[index])
    return count


@kernel
def judge(evaluator: Evaluator, contact: Net, bench: Bench, boards: Board, prizes: Doubles) -> None:
    """Put on the bench each board's chances, and its worth to the player who has just moved."""
    evaluate(evaluator, contact, boards, bench.chances)
    for index in range(len(boards)):
        worth = 0.0
        for outcome in range(OUTCOMES):
            worth += prizes[outcome] * bench.chances[index, OUTCOMES - 1 - outcome]
        bench.worths[index] = worth


@kernel
def best_of(worths: Doubles) -> int:
    best, most = 0, worths[0]
    for index in range(1, len(worths)):
        if worths[index] > most:
            best, most = index, worths[index]
    return best


@kernel
def find_replies(
    evaluator: Evaluator,
    bench: Bench,
    board: Board,
    prizes: Doubles,
    margin: float,
    replies: Board,
    chances: Floats,
) -> None:
    """For each roll, write the board that the best play leaves, turned, and that board's chances.

    `prizes` says what each outcome is worth to the mover. Plays that the scout finds more than
    `margin` behind get no closer look.
    """
    listed = 0
    for roll in range(ROLLS):
        count = lay_out(bench, board, DICE[roll, 0], DICE[roll, 1])
        if count > 1:
            judge(evaluator, evaluator.scout, bench, bench.boards[:count], prizes)
        best = best_of(bench.worths[:count])
        least, settled = bench.worths[best] - margin, False
        for _ in range(min(count, MAX_SHORTLIST)):
            # Only contact is scouted, so the best play that ends it speaks for them all.
            contact = stage_of(bench.boards[best]) == CONTACT
            if contact or not settled:
                copy_board(bench.boards[best], bench.shortlist[listed])
                listed += 1
            settled |= not contact
            bench.worths[best] = -np.inf
            best = best_of(bench.worths[:count])
            if bench.worths[best] < least:
                break
        bench.ends[roll] = listed
    judge(evaluator, evaluator.contact, bench, bench.shortlist[:listed], prizes)
    for roll in range(ROLLS):
        first = bench.ends[roll - 1] if roll else 0
        best = first + best_of(bench.worths[first : bench.ends[roll]])
        copy_board(bench.shortlist[best], replies[roll])
        for outcome in range(OUTCOMES):
            chances[roll, outcome] = bench.chances[best, outcome]

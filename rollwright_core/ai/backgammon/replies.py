"""One turn of lookahead: the best play of every roll."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.evaluator import CONTACT, OUTCOMES, Evaluator, evaluate, stage_of
from rollwright_core.ai.backgammon.rolls import DICE, ROLLS
from rollwright_core.ai.backgammon.transpositions import (
    Transpositions,
    evaluate_once,
    new_transpositions,
)
from rollwright_core.ai.nets.net import Floats, aligned
from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.compiling.substitution import by_address
from rollwright_core.games.backgammon.bits import BOARD_SIZE, Board, copy_board, turn_board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, Plays, generate, make_play

Values = NDArray[np.float64]

CONTACT_WORK = 6
"""About how many looks by the scout take as long as one by the contact net."""
MAX_SHORTLIST = 6
_TAPER = np.arange(1, MAX_SHORTLIST + 1) ** -0.5
"""The share of the margin for each next play, which has more to beat than the one before."""


class PlayBuffers(NamedTuple):
    """Room for the plays of one roll, and for the boards and shortlists of all the rolls."""

    plays: Plays
    boards: Board
    chances: Floats
    values: Values
    shortlist: Board
    ends: NDArray[np.int64]
    known: Transpositions


def new_boards(*shape: int) -> Board:
    return aligned(*shape, BOARD_SIZE // 4).view(np.uint8)


def new_play_buffers() -> PlayBuffers:
    return PlayBuffers(
        plays=np.zeros(MAX_PLAYS, np.int64),
        boards=new_boards(ROLLS * MAX_PLAYS),
        chances=aligned(ROLLS * MAX_PLAYS, OUTCOMES),
        values=np.zeros(ROLLS * MAX_PLAYS),
        shortlist=new_boards(ROLLS * MAX_SHORTLIST),
        ends=np.zeros(ROLLS, np.int64),
        known=new_transpositions(),
    )


@kernel
def list_plays(board: Board, die: int, other: int, plays: Plays, after: Board) -> int:
    """List and count the plays, and the boards they leave, turned. Each game has its own copy."""
    count = generate(board, die, other, plays)
    for index in range(count):
        make_play(board, plays[index], after[index])
    # In a loop of its own, as a wide load stalls straight after narrow stores.
    for index in range(count):
        turn_board(after[index], after[index])
    return count


address_of_lister, _list = by_address(0, new_boards(), 0, 0, np.empty(0, np.int64), new_boards(1))


@kernel
def expand(
    evaluator: Evaluator, buffers: PlayBuffers, board: Board, die: int, other: int, first: int
) -> int:
    """List the plays, and from row `first` the boards they leave, turned. Return where they end."""
    after = buffers.boards[first:]
    count: int = _list(evaluator.list_plays, (board, die, other, buffers.plays, after))
    return first + count


@inline_kernel
def worth_to_mover(payoffs: Values, chances: Floats) -> float:
    """`chances` are those of the other side, which is about to roll."""
    worth = 0.0
    for outcome in range(OUTCOMES):
        worth += payoffs[outcome] * chances[OUTCOMES - 1 - outcome]
    return worth


@kernel
def _add_values(buffers: PlayBuffers, count: int, payoffs: Values) -> None:
    for index in range(count):
        buffers.values[index] = worth_to_mover(payoffs, buffers.chances[index])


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
) -> int:
    """For each roll, write the board that the best play leaves, turned, and that board's chances.

    `payoffs` says what each outcome is worth to the mover. Plays that the scout finds more than
    `margin` behind get no closer look. Returns the work, counted in looks by the scout.
    """
    count = 0
    for roll in range(ROLLS):
        count = expand(evaluator, buffers, board, DICE[roll, 0], DICE[roll, 1], count)
        buffers.ends[roll] = count
    evaluate(evaluator, evaluator.scout, buffers.boards[:count], buffers.chances)
    _add_values(buffers, count, payoffs)
    listed = first = 0
    for roll in range(ROLLS):
        boards, values = buffers.boards[first:], buffers.values[first : buffers.ends[roll]]
        best = best_of(values)
        most, settled = values[best], False
        for rank in range(MAX_SHORTLIST):
            # Only contact is scouted, so the best play that ends it speaks for them all.
            contact = stage_of(boards[best]) == CONTACT
            if contact or not settled:
                copy_board(boards[best], buffers.shortlist[listed])
                listed += 1
            settled |= not contact
            values[best] = -np.inf
            best = best_of(values)
            if values[best] < most - margin * _TAPER[rank]:
                break
        first, buffers.ends[roll] = buffers.ends[roll], listed
    evaluate_once(evaluator, buffers.known, buffers.shortlist[:listed], buffers.chances)
    _add_values(buffers, listed, payoffs)
    for roll in range(ROLLS):
        first = buffers.ends[roll - 1] if roll else 0
        best = first + best_of(buffers.values[first : buffers.ends[roll]])
        copy_board(buffers.shortlist[best], replies[roll])
        for outcome in range(OUTCOMES):
            chances[roll, outcome] = buffers.chances[best, outcome]
    return count + CONTACT_WORK * listed

"""Which plays are worth judging inside a search.

A move changes one corner of the board, and leaves most plays as good or as bad as they were. So
each seat's plays are ranked once, where the search starts, and that ranking is a cache for all the
positions below. Only the best few are judged again, with those that the moves since have affected.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.tandem.choices import Choices, Turn, judge
from rollwright_core.ai.tandem.evaluator import Evaluator
from rollwright_core.compiling.kernels import (
    inline_kernel,
    kernel,
)
from rollwright_core.games.tandem.kernels import (
    BOARD_SIZE,
    EASTWARD,
    LONGEST,
    NORTHWARD,
    SLOTS,
    SOUTHWARD,
    WESTWARD,
    Board,
    Plays,
    fence_after,
    frozen,
    high_peg,
    list_plays,
    low_peg,
    slot_of,
)

_KEPT_BY_RANK = 5
_SETBACK = 0.6
"""Three plays in ten lose more turns than this, and the best play is seldom among them."""
_UNRANKED = -1


class Ranking(NamedTuple):
    board: Board
    """Where the search starts."""
    ranks: NDArray[np.int8]
    """By die and by `_place`: 0 for a seat's best play."""
    done: NDArray[np.bool_]
    """Which seats and dice have been ranked."""


def new_ranking() -> Ranking:
    ranks = np.zeros((LONGEST + 1, SLOTS * 8), np.int8)
    return Ranking(np.zeros(BOARD_SIZE, np.int32), ranks, np.zeros((4, LONGEST + 1), bool))


@kernel
def start_from(ranking: Ranking, board: Board) -> None:
    for index in range(BOARD_SIZE):
        ranking.board[index] = board[index]
    ranking.ranks.fill(_UNRANKED)
    ranking.done.fill(False)


@inline_kernel
def _place(play: int) -> int:
    """A number for the play's slot, lifted peg and direction."""
    lifted, end, anchor = play & 1023, play >> 10 & 1023, play >> 20 & 1023
    return slot_of(play) * 8 + (lifted > anchor) * 4 + (end > anchor) * 2 + (abs(end - anchor) > 31)


@kernel
def _list_forward(evaluator: Evaluator, board: Board, turn: Turn, die: int, plays: Plays) -> int:
    """List the plays that set no fence far back, or else all."""
    listed, count = list_plays(board, turn.players, turn.player, die, plays), 0
    for index in range(listed):
        play, lone = plays[index], evaluator.lone[slot_of(plays[index]) >> 2]
        if lone[fence_after(play)] - lone[board[slot_of(play)]] <= _SETBACK:
            plays[count] = play
            count += 1
    return count or listed


@kernel
def _rank(evaluator: Evaluator, ranking: Ranking, turn: Turn, die: int, choices: Choices) -> None:
    count = _list_forward(evaluator, ranking.board, turn, die, choices.plays)
    judge(evaluator, ranking.board, turn, count, choices)
    for index in range(count):
        better = 0
        for other in range(count):
            better += choices.scores[other] > choices.scores[index]
        ranking.ranks[die, _place(choices.plays[index])] = better
    ranking.done[turn.player, die] = True


@inline_kernel
def _in_the_way(other: int, fence: int, colour: int) -> bool:
    """Whether `other` lies next to the colour's fence, or within a roll ahead of it."""
    low, high = low_peg(fence), high_peg(fence)
    north = (high >> 5) + (LONGEST if colour == NORTHWARD else 1)
    east = (high & 31) + (LONGEST if colour == EASTWARD else 1)
    south = (low >> 5) - (LONGEST if colour == SOUTHWARD else 1)
    west = (low & 31) - (LONGEST if colour == WESTWARD else 1)
    low, high = low_peg(other), high_peg(other)
    return (high & 31 >= west) & (low & 31 <= east) & (high >> 5 >= south) & (low >> 5 <= north)


@kernel
def _affected(start: Board, board: Board, play: int) -> bool:
    """Whether the play's fence has moved, or would block or is blocked by one that has."""
    slot = slot_of(play)
    for moved in range(SLOTS):
        if board[moved] != start[moved] and (
            moved == slot
            or _in_the_way(fence_after(play), board[moved], moved >> 2)
            or _in_the_way(board[moved], board[slot], slot >> 2)
        ):
            return True
    return False


@kernel
def list_replies(
    evaluator: Evaluator, ranking: Ranking, board: Board, turn: Turn, die: int, choices: Choices
) -> int:
    """List the plays that may be the roll's best, and return how many there are."""
    if not ranking.done[turn.player, die]:
        _rank(evaluator, ranking, turn, die, choices)
    plays, ranks = choices.plays, ranking.ranks[die]
    listed = _list_forward(evaluator, board, turn, die, plays)
    # Two bit sets: of the plays that their rank cannot speak for, and of the others' ranks.
    doubtful = outranked = 0
    for index in range(listed):
        play, rank = plays[index], ranks[_place(plays[index])]
        freezes = frozen(slot_of(play) >> 2, fence_after(play))
        if rank == _UNRANKED or freezes or _affected(ranking.board, board, play):
            doubtful |= 1 << index
        else:
            outranked |= 1 << rank
    for _ in range(_KEPT_BY_RANK):
        outranked &= outranked - 1
    count = 0
    for index in range(listed):
        if doubtful >> index & 1 or not outranked >> ranks[_place(plays[index])] & 1:
            plays[count] = plays[index]
            count += 1
    return count

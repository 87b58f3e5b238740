"""Expectimax in which every seat plays for its own win."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.tandem.chances import DRAW, Numbers
from rollwright_core.ai.tandem.choices import (
    Choices,
    Turn,
    best_choice,
    judge,
    make_play,
    new_choices,
)
from rollwright_core.ai.tandem.evaluator import Evaluator
from rollwright_core.ai.tandem.replies import Ranking, list_replies, new_ranking
from rollwright_core.compiling.kernels import (
    inline_kernel,
    kernel,
)
from rollwright_core.games.tandem.kernels import BOARD_SIZE, Board, next_player

MAX_DEPTH = 2


class Tree(NamedTuple):
    """Room for the positions that wait to be searched."""

    boards: Board
    movers: NDArray[np.int64]
    depths: NDArray[np.int64]
    board: Board
    choices: Choices
    ranking: Ranking


def new_tree() -> Tree:
    size = 6 * MAX_DEPTH
    boards = np.zeros((size + 1, BOARD_SIZE), np.int32)
    movers, depths = np.zeros((2, size), np.int64)
    return Tree(boards[1:], movers, depths, boards[0], new_choices(), new_ranking())


@inline_kernel
def copy_board(source: Board, target: Board) -> None:
    for index in range(BOARD_SIZE):
        target[index] = source[index]


@inline_kernel
def next_turn(board: Board, turn: Turn) -> Turn:
    following = next_player(board, turn.players, turn.player)
    return Turn(turn.players, following, turn.turns_left - 1, turn.may_pass)


@kernel
def look_ahead(
    evaluator: Evaluator, tree: Tree, board: Board, turn: Turn, depth: int, evaluation: Numbers
) -> int:
    """Replace an evaluation's chances with their mean over every roll of the next `depth` turns.

    Each roll is played as the evaluator alone would play it. Call `start_from` on the tree's
    ranking first, with this board or one shortly before it. Returns how many plays it judged.
    """
    players, choices = turn.players, tree.choices
    for outcome in range(DRAW + 1):
        evaluation[outcome] = 0.0
    copy_board(board, tree.boards[0])
    tree.movers[0], tree.depths[0] = turn.player, 1
    waiting, judged = 1, 0
    while waiting:
        waiting -= 1
        copy_board(tree.boards[waiting], tree.board)
        mover, reached = tree.movers[waiting], tree.depths[waiting]
        now = Turn(players, mover, turn.turns_left - reached + 1, turn.may_pass)
        share = 1 / 6**reached
        for die in range(1, 7):
            count = list_replies(evaluator, tree.ranking, tree.board, now, die, choices)
            count = judge(evaluator, tree.board, now, count, choices)
            best, judged = best_choice(choices, count), judged + count
            if reached == depth or choices.final[best]:
                for outcome in range(DRAW + 1):
                    evaluation[outcome] += share * choices.evaluations[best, outcome]
            else:
                copy_board(tree.board, tree.boards[waiting])
                make_play(tree.boards[waiting], choices.plays[best])
                tree.movers[waiting] = next_player(tree.board, players, mover)
                tree.depths[waiting] = reached + 1
                waiting += 1
    return judged


@kernel
def follow_lines(
    evaluator: Evaluator,
    tree: Tree,
    board: Board,
    turn: Turn,
    rolls: NDArray[np.int64],
    corrections: Numbers,
) -> int:
    """Play out each row of `rolls`, which count from 0, and add up what each turn corrects.

    A turn's correction is the mean of the chances after every roll, less the chances before it, so
    it holds none of the dice's luck. `look_ahead` has those of the first `MAX_DEPTH` turns exactly,
    and they are left out. Returns how many plays it judged.
    """
    choices, judged = tree.choices, 0
    best = np.int64(0).item()
    for line in range(len(rolls)):
        copy_board(board, tree.board)
        now = turn
        for index in range(rolls.shape[1]):
            sampled = index >= MAX_DEPTH
            for outcome in range(DRAW + 1 if sampled else 0):
                corrections[index, outcome] -= choices.evaluations[best, outcome]
            # The die that was rolled comes last, and so leaves its choices in the buffers.
            for offset in range(1 if sampled else 6, 7):
                die = (rolls[line, index] + offset) % 6 + 1
                count = list_replies(evaluator, tree.ranking, tree.board, now, die, choices)
                count = judge(evaluator, tree.board, now, count, choices)
                best, judged = best_choice(choices, count), judged + count
                for outcome in range(DRAW + 1 if sampled else 0):
                    corrections[index, outcome] += choices.evaluations[best, outcome] / 6
            if choices.final[best]:
                break
            make_play(tree.board, choices.plays[best])
            now = next_turn(tree.board, now)
    return judged

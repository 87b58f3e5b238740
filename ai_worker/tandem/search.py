"""Expectimax in which every seat plays for its own win."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai_worker.tandem.evaluator import (
    DECISIVE,
    DRAW,
    STRENGTH,
    VERDICT_SIZE,
    Evaluator,
    Numbers,
    evaluate,
    plain_strength,
)
from engine_service.games.tandem.kernels import (
    BOARD_SIZE,
    MAX_PLAYS,
    Board,
    Plays,
    entry,
    fence_after,
    lean,
    list_plays,
    move_fence,
    next_player,
    slot_of,
)

PASS = 0
"""Stands among the plays for a pass."""

HASTE = 0.15
"""The extra weight of a player's own race when moves are compared.

Among many waiting moves there is always one that the evaluator overrates. Left to chase those, it
dawdles: with haste it wins more, and sooner.
"""

MAX_DEPTH = 3
_TINY = 1e-200
# Three plays in ten lose more turns than this, and the best play is seldom among them.
_SETBACK = 0.6


class Turn(NamedTuple):
    """Whose turn it is, and under what rules."""

    players: int
    player: int
    turns_left: int
    may_pass: bool


class Choices(NamedTuple):
    """A roll's plays, each with the verdict on what it leaves, and whether that ends the game."""

    plays: Plays
    verdicts: Numbers
    final: NDArray[np.bool_]
    races: Numbers
    """The lone-fence turns that each leaves the mover."""


class Tree(NamedTuple):
    """Room for the positions that wait to be searched."""

    boards: Board
    movers: NDArray[np.int64]
    depths: NDArray[np.int64]
    board: Board
    choices: Choices


def new_choices() -> Choices:
    size = MAX_PLAYS + 1
    verdicts = np.zeros((size, VERDICT_SIZE))
    return Choices(np.zeros(size, np.int64), verdicts, np.zeros(size, bool), np.zeros(size))


def new_tree() -> Tree:
    size = 6 * MAX_DEPTH
    boards = np.zeros((size + 1, BOARD_SIZE), np.int32)
    movers, depths = np.zeros((2, size), np.int64)
    return Tree(boards[1:], movers, depths, boards[0], new_choices())


@lean
def merit(verdict: Numbers, player: int) -> float:
    """The log-odds of a win, which still tell moves apart when the game is all but decided.

    Being stranded is worse than any other lost cause, and the player's strength settles ties.
    """
    rest = _TINY
    for outcome in range(DRAW + 1):
        rest += verdict[outcome] if outcome != player else 0.0
    strength = float(verdict[STRENGTH + player])
    odds = math.log((verdict[player] + _TINY) / rest)
    return odds + 1e-9 * strength - DECISIVE * (strength < -DECISIVE / 2)


@lean
def make_play(board: Board, play: int) -> None:
    if play != PASS:
        move_fence(board, slot_of(play), fence_after(play))


@entry
def judge_plays(
    evaluator: Evaluator, board: Board, turn: Turn, die: int, setback: float, choices: Choices
) -> int:
    """Fill in the choices without lookahead, in the rules' order, and return how many there are.

    Plays that set a lone fence back by more turns than `setback` are left out, if others are not.
    """
    players, player, turns_left, may_pass = turn
    plays = choices.plays
    listed, count = list_plays(board, players, player, die, plays), 0
    for index in range(listed):
        play, lone = plays[index], evaluator.lone[slot_of(plays[index]) >> 2]
        if lone[fence_after(play)] - lone[board[slot_of(play)]] <= setback:
            plays[count] = play
            count += 1
    count = count or listed
    if may_pass or not count:
        plays[count] = PASS
        count += 1
    following = next_player(board, players, player)
    for index in range(count):
        play = plays[index]
        old = board[slot_of(play)]
        make_play(board, play)
        choices.final[index] = evaluate(
            evaluator, board, players, following, turns_left - 1, choices.verdicts[index]
        )
        choices.races[index] = evaluator.race[player]
        if play != PASS:
            move_fence(board, slot_of(play), old)
    return count


@lean
def best_choice(choices: Choices, count: int, player: int) -> int:
    best, highest = 0, -np.inf
    for index in range(count):
        score = merit(choices.verdicts[index], player) + HASTE * plain_strength(
            choices.races[index]
        )
        if score > highest:
            best, highest = index, score
    return best


@lean
def copy_board(source: Board, target: Board) -> None:
    for index in range(BOARD_SIZE):
        target[index] = source[index]


@entry
def look_ahead(
    evaluator: Evaluator, tree: Tree, board: Board, turn: Turn, depth: int, verdict: Numbers
) -> None:
    """Replace the verdict's chances with their average over every roll of the next `depth` turns.

    Each roll is played as the evaluator alone would play it.
    """
    players, choices = turn.players, tree.choices
    for outcome in range(DRAW + 1):
        verdict[outcome] = 0.0
    copy_board(board, tree.boards[0])
    tree.movers[0], tree.depths[0] = turn.player, 1
    waiting = 1
    while waiting:
        waiting -= 1
        copy_board(tree.boards[waiting], tree.board)
        mover, reached = tree.movers[waiting], tree.depths[waiting]
        now = Turn(players, mover, turn.turns_left - reached + 1, turn.may_pass)
        share = 1 / 6**reached
        for die in range(1, 7):
            count = judge_plays(evaluator, tree.board, now, die, _SETBACK, choices)
            best = best_choice(choices, count, mover)
            if reached == depth or choices.final[best]:
                for outcome in range(DRAW + 1):
                    verdict[outcome] += share * choices.verdicts[best, outcome]
            else:
                copy_board(tree.board, tree.boards[waiting])
                make_play(tree.boards[waiting], choices.plays[best])
                tree.movers[waiting] = next_player(tree.board, players, mover)
                tree.depths[waiting] = reached + 1
                waiting += 1

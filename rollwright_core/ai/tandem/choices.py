"""A roll's plays, judged by the evaluator alone."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.tandem.chances import DECISIVE, DRAW, STRENGTH, Numbers, plain_strength
from rollwright_core.ai.tandem.evaluator import PASS, Evaluator, Judged, evaluate, new_judged
from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.games.tandem.kernels import (
    MAX_PLAYS,
    Board,
    Plays,
    fence_after,
    list_plays,
    move_fence,
    next_player,
    slot_of,
)

HASTE = 0.15
"""The extra weight of a player's own race when moves are compared.

Among many waiting moves there is always one that the evaluator overrates. Left to chase those, it
dawdles: with haste it wins more, and sooner.
"""

_TINY = 1e-200


class Turn(NamedTuple):
    """Whose turn it is, and under what rules."""

    players: int
    player: int
    turns_left: int
    may_pass: bool


class Choices(NamedTuple):
    """A roll's plays, each with the evaluation of what it leaves and whether that ends the game."""

    plays: Plays
    evaluations: Numbers
    final: NDArray[np.bool_]
    races: Numbers
    """The lone-fence turns that each leaves each seat."""
    scores: Numbers
    """Merit and haste together: the highest is the one to play."""


def new_choices() -> Choices:
    size = MAX_PLAYS + 1
    return Choices(np.zeros(size, np.int64), *new_judged(size), np.zeros(size))


@inline_kernel
def merit(evaluation: Numbers, player: int) -> float:
    """The log-odds of a win, which still tell moves apart when the game is all but decided.

    Being stranded is worse than any other lost cause, and the player's strength settles ties.
    """
    rest = _TINY
    for outcome in range(DRAW + 1):
        rest += evaluation[outcome] if outcome != player else 0.0
    strength = float(evaluation[STRENGTH + player])
    odds = math.log((evaluation[player] + _TINY) / rest)
    return odds + 1e-9 * strength - DECISIVE * (strength < -DECISIVE / 2)


@inline_kernel
def make_play(board: Board, play: int) -> None:
    if play != PASS:
        move_fence(board, slot_of(play), fence_after(play))


@kernel
def judge(evaluator: Evaluator, board: Board, turn: Turn, count: int, choices: Choices) -> int:
    """Judge the first `count` of the plays, and any pass. Return how many choices that makes."""
    players, player, turns_left, may_pass = turn
    if may_pass or not count:
        choices.plays[count] = PASS
        count += 1
    following = next_player(board, players, player)
    judged = Judged(choices.evaluations, choices.final, choices.races)
    evaluate(evaluator, board, players, following, turns_left - 1, choices.plays[:count], judged)
    for index in range(count):
        haste = HASTE * plain_strength(choices.races[index, player])
        choices.scores[index] = merit(choices.evaluations[index], player) + haste
    return count


@kernel
def judge_roll(evaluator: Evaluator, board: Board, turn: Turn, die: int, choices: Choices) -> int:
    """Fill in all the roll's choices, in the rules' order, and return how many there are."""
    count = list_plays(board, turn.players, turn.player, die, choices.plays)
    return judge(evaluator, board, turn, count, choices)


@inline_kernel
def best_choice(choices: Choices, count: int) -> int:
    best = 0
    for index in range(count):
        if choices.scores[index] > choices.scores[best]:
            best = index
    return best

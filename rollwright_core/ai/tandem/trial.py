"""The kernels of a rollout: one game, with its luck taken out.

A roll's luck is the chances after its best play, less the average over all six. That averages zero
however wrong the evaluator is, so subtracting it adds no bias. It makes a turn cost six times as
much, so a long trial does it only where most of the luck is: near the end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.tandem.chances import DRAW, Numbers, plain_strength
from rollwright_core.ai.tandem.choices import (
    Choices,
    Turn,
    best_choice,
    judge_roll,
    make_play,
    merit,
    new_choices,
)
from rollwright_core.ai.tandem.evaluator import Evaluator
from rollwright_core.ai.tandem.levels import IMPATIENCE, PATIENCE, WAVE
from rollwright_core.ai.tandem.replies import start_from
from rollwright_core.ai.tandem.search import Tree, copy_board, look_ahead, new_tree, next_turn
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.tandem.kernels import BOARD_SIZE, Board

_SHORTLIST = 3
_MARGINS = np.array([0.15, 0.08])
"""How far behind the best a play may be, and still get a first and a second turn of lookahead."""
_SHORT_TRIAL = 32
"""With no more turns than this, all of the luck is taken out."""
_NEAR_THE_END = 12.0
"""In lone-fence turns, for any seat."""


class TrialBuffers(NamedTuple):
    choices: Choices
    tree: Tree
    after: Board


def new_trial_buffers() -> TrialBuffers:
    return TrialBuffers(new_choices(), new_tree(), np.zeros(BOARD_SIZE, np.int32))


@kernel
def _search(
    evaluator: Evaluator, buffers: TrialBuffers, board: Board, turn: Turn, count: int, depth: int
) -> None:
    """Score the best of the `count` choices by looking ahead, and rule out the rest."""
    choices, scores = buffers.choices, buffers.choices.scores
    start_from(buffers.tree.ranking, board)
    for deeper in range(depth):
        least, kept = scores[best_choice(choices, count)] - _MARGINS[deeper], 0
        for index in range(count):
            better = 0
            for other in range(count):
                better += scores[other] > scores[index]
            if scores[index] < least or better >= _SHORTLIST:
                scores[index] = -np.inf
            kept += scores[index] >= least
        for index in range(count if kept > 1 else 0):
            if scores[index] > -np.inf and not choices.final[index]:
                evaluation = choices.evaluations[index]
                copy_board(board, buffers.after)
                make_play(buffers.after, choices.plays[index])
                scores[index] -= merit(evaluation, turn.player)
                following = next_turn(board, turn)
                look_ahead(
                    evaluator, buffers.tree, buffers.after, following, deeper + 1, evaluation
                )
                scores[index] += merit(evaluation, turn.player)


@kernel
def play_trial(
    evaluator: Evaluator,
    buffers: TrialBuffers,
    board: Board,
    turn: Turn,
    turns_played: int,
    rolls: NDArray[np.int64],
    depths: NDArray[np.int64],
    result: Numbers,
) -> None:
    """Play on `board` until the game or the rolls end, and add each seat's chance to `result`.

    The game must not be over, and `rolls` count from 0.
    """
    choices, nearest = buffers.choices, np.inf
    best = count = np.int64(0).item()
    for index in range(len(rolls)):
        overtime = max(0, turns_played + index - PATIENCE)
        turn = Turn(turn.players, turn.player, turn.turns_left, turn.may_pass and not overtime)
        # The first roll is spread evenly, so its luck would only inflate the standard error.
        luck = len(rolls) <= _SHORT_TRIAL or index == 0 or nearest < _NEAR_THE_END
        # The die that was rolled comes last, and so leaves its choices in the buffers.
        for offset in range(1 if luck else 6, 7):
            count = judge_roll(evaluator, board, turn, (rolls[index] + offset) % 6 + 1, choices)
            for choice in range(count if overtime else 0):
                strength = plain_strength(choices.races[choice, turn.player])
                choices.scores[choice] += IMPATIENCE * (overtime % WAVE) * strength
            best = best_choice(choices, count)
            for seat in range(DRAW if luck else 0):
                result[seat] += (1 / 6 - (offset == 6)) * choices.evaluations[best, seat]
        if depths[index]:
            _search(evaluator, buffers, board, turn, count, depths[index])
            best = best_choice(choices, count)
        if choices.final[best]:
            break
        make_play(board, choices.plays[best])
        turn, nearest = next_turn(board, turn), min(nearest, choices.races[best, turn.player])
    for seat in range(DRAW):
        result[seat] += choices.evaluations[best, seat]

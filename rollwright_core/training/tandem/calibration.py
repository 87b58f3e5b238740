"""The last step of a run: fits the stated chances to the results of whole games.

Corrections pass back only a few turns at a time, so a net that chooses well can still be too sure
of an early lead, and wrong about how long games last.
"""

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.tandem.chances import Numbers
from rollwright_core.ai.tandem.choices import (
    Choices,
    Turn,
    best_choice,
    judge_roll,
    make_play,
    new_choices,
)
from rollwright_core.ai.tandem.evaluator import Evaluator, build_evaluator
from rollwright_core.ai.tandem.levels import PATIENCE
from rollwright_core.ai.tandem.search import next_turn
from rollwright_core.ai.tandem.weights import (
    LOG_SPREAD,
    LOG_TURNS,
    SHARPNESS,
    SHARPNESS_BY_RACE,
    Weights,
)
from rollwright_core.compiling.devices import Cpu
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.tandem.board import board_of, starting_fences
from rollwright_core.games.tandem.kernels import SLOTS, Board, lay_out, next_player
from rollwright_core.training.tandem.actor import NO_LIMIT
from rollwright_core.training.tandem.batches import (
    PLAYER,
    POSITION_SIZE,
    TURNS_LEFT,
    Positions,
    run_net,
)
from rollwright_core.training.tandem.learner import output_errors

_LIMITED_SHARE = 0.7
_LIMITS = 0.65, 1.9
"""As multiples of the turns that all the fences would take alone."""
_RESIGNED_SHARE = 0.2
_STRIDE = 10
"""A game's positions share its result, so only one in so many is kept."""
_COMPONENTS = 10
"""A result a game cannot place a weight for every hidden unit, but only for their main trends."""
_STEPS, _RATE = 200, 0.06
_PACE, _SURENESS = [LOG_TURNS, LOG_SPREAD], [SHARPNESS, SHARPNESS_BY_RACE]


@kernel
def _play_out(
    evaluator: Evaluator,
    choices: Choices,
    board: Board,
    turn: Turn,
    dice: NDArray[np.int64],
    seen: Positions,
    result: Numbers,
) -> int:
    """Play as level 5 does. Returns how many turns the game took, or 0 if the dice ran out."""
    for index in range(len(dice)):
        for slot in range(SLOTS):
            seen[index, slot] = board[slot]
        seen[index, PLAYER], seen[index, TURNS_LEFT] = turn.player, turn.turns_left
        best = best_choice(choices, judge_roll(evaluator, board, turn, dice[index], choices))
        if choices.final[best]:
            for seat in range(turn.players):
                result[seat] = choices.evaluations[best, seat]
            return index + 1
        make_play(board, choices.plays[best])
        turn = next_turn(board, turn)
    return 0


def _results(
    weights: Weights, players: int, games: int, random: np.random.Generator
) -> tuple[Positions, Floats]:
    evaluator, choices = build_evaluator(weights), new_choices()
    positions, results = [np.empty((0, POSITION_SIZE), np.int16)], [np.empty((0, players))]
    for _ in range(games):
        board = board_of(starting_fences(players))
        if players > 2 and random.random() < _RESIGNED_SHARE:
            board[:SLOTS].reshape(4, 4)[random.integers(players)] = 0
            lay_out(board)
        alone = evaluator.lone[np.arange(SLOTS) >> 2, board[:SLOTS]].sum()
        limited = random.random() < _LIMITED_SHARE
        limit = int(alone * random.uniform(*_LIMITS)) if limited else NO_LIMIT
        turn = Turn(
            players, next_player(board, players, int(random.integers(players))), limit, False
        )
        seen, result = np.empty((PATIENCE, POSITION_SIZE), np.int16), np.zeros(players)
        turns = _play_out(
            evaluator, choices, board, turn, random.integers(1, 7, PATIENCE), seen, result
        )
        positions.append(seen[random.integers(_STRIDE) : turns : _STRIDE])
        results.append(np.tile(result, (len(positions[-1]), 1)))
    return np.concatenate(positions), np.concatenate(results, dtype=np.float32)


def _trends(signals: Floats, learned: Floats) -> Numbers:
    """Columns of output weights whose outputs have no mean, a spread of 1, and nothing in common.

    They span the hidden units' principal components, and what the net has `learned`.
    """
    covariance = np.cov(signals.T)
    columns = np.hstack([np.linalg.eigh(covariance)[1][:, -_COMPONENTS:], learned[:-1]])
    variances, turn = np.linalg.eigh(columns.T @ covariance @ columns)
    columns = columns @ turn / np.sqrt(abs(variances) + 1e-6)
    return np.vstack([columns, -signals.mean(axis=0) @ columns])


def calibrated_output(
    weights: Weights, players: int, games: int, random: np.random.Generator
) -> Floats:
    """The last layer for so many players, fitted anew but for the correction of the race."""
    output: Floats = weights.output[players - 2].copy()
    positions, results = _results(weights, players, games, random)
    if not len(positions):
        return output
    _, readings, (_, signals, _) = run_net(Cpu(), weights, players, positions)
    columns = np.hstack([_trends(signals, output[:, _PACE]), np.eye(len(output))[:, -1:]])
    features = (signals @ columns[:-1] + columns[-1]).astype(np.float32)

    # Adam, on a row for each trend and one for the biases.
    fitted, mean, square = np.zeros((3, columns.shape[1], 4), np.float32)
    fitted[-1, 1] = -1.5
    for step in range(1, _STEPS + 1):
        readings.outputs[:, _PACE + _SURENESS] = features @ fitted
        gradient = features.T @ output_errors(Cpu(), readings, results)[:, _PACE + _SURENESS]
        gradient[:-1, len(_PACE) :] = 0
        mean += 0.1 * (gradient - mean)
        square += 0.05 * (gradient**2 - square)
        fitted -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square) + 1e-9)
    output[:, _PACE + _SURENESS] = columns @ fitted
    return output

"""Fits the Tandem evaluator to the targets of self-play."""

from typing import NamedTuple

import numpy as np

from ai_worker.nets.files import Arrays
from ai_worker.nets.net import Floats
from ai_worker.tandem.evaluator import (
    CORRECTION,
    HIDDEN,
    INPUTS,
    LOG_SPREAD,
    LOG_TURNS,
    Evaluator,
    Weights,
    blank_weights,
    build_evaluator,
    plain_strength,
    read_inputs,
    worth_of_a_turn,
)
from ai_worker.tandem.features import ROWS_WIDTH, Rows
from ai_worker.tandem.pooling import WIDTH
from ai_worker.training.optimiser import Optimiser
from ai_worker.training.tandem_games import PLAYER, TURNS_LEFT, Positions
from engine_service.compiling.kernels import (
    fastmath_kernel,
    kernel,
)
from engine_service.games.tandem.kernels import (
    BOARD_SIZE,
    SLOTS,
    Board,
    lay_out,
    owner,
    seated,
    stranded,
)

AVERAGED_STEPS = 200
LATENESS_WEIGHT = 0.015
"""Scales the gradient on whether a winner is in time, which is far steeper than on who wins."""
TABLE_DECAY = 0.02

_OUT_OF_IT = -1e4


class Batch(NamedTuple):
    """What the evaluator read from each position."""

    rows: Rows
    inputs: Floats
    slack: Floats
    plain: Floats
    worth: Floats


def random_weights(random: np.random.Generator) -> Weights:
    """Weights to start from, which correct nothing yet."""
    weights = blank_weights()
    weights.table[:] = random.normal(0.005, 0.02, weights.table.shape)
    weights.hidden[:, :-1] = random.normal(0, INPUTS**-0.5, (INPUTS, HIDDEN))
    return weights


class Learner:
    """Trains a copy of `weights`, and keeps `weights` themselves at the copy's running average."""

    def __init__(self, weights: Weights) -> None:
        self._average, self._latest = weights, blank_weights()
        for latest, average in zip(self._latest, weights, strict=True):
            latest[:] = average
        self._evaluator = build_evaluator(self._latest)
        self._hidden = [Optimiser(matrix) for matrix in self._latest.hidden]
        self._output = [Optimiser(matrix) for matrix in self._latest.output]
        # The table is too tall for `Optimiser`, and takes plain Adam.
        self._gradient, self._mean, self._square = np.zeros((3, *weights.table.shape), np.float32)
        self._steps = np.zeros((), np.int64)

    def step(self, players: int, positions: Positions, targets: Floats, rate: float) -> None:
        size = len(positions)
        slack, plain, worth = np.empty((3, size, players), np.float32)
        rows = np.empty((size, SLOTS, ROWS_WIDTH), np.int32)
        batch = Batch(rows, np.empty((size, players, INPUTS), np.float32), slack, plain, worth)
        _read(self._evaluator, players, positions, np.empty(BOARD_SIZE, np.int32), batch)

        hidden, output = self._hidden[players - 2], self._output[players - 2]
        inputs = batch.inputs.reshape(-1, INPUTS)
        signals = np.maximum(inputs @ hidden.matrix[:-1] + hidden.matrix[-1], 0)
        outputs = (signals @ output.matrix[:-1] + output.matrix[-1]).reshape(size, players, -1)
        error = _errors(outputs, batch, targets[:, :players]).reshape(len(inputs), -1)
        error = _pass_back(output, signals, error, rate) * (signals > 0)
        pooled_error = _pass_back(hidden, inputs, error, rate).reshape(size, players, INPUTS)
        table, signal = self._latest.table, np.empty(WIDTH, np.float32)
        _spread(table, players, batch, pooled_error, signal, self._gradient)

        self._steps += 1
        rate *= min(1.0, int(self._steps) / 500)
        _adam(table.ravel(), self._gradient.ravel(), self._mean.ravel(), self._square.ravel(), rate)
        share = 1 / min(AVERAGED_STEPS, 1 + int(self._steps) / 20)
        for average, latest in zip(self._average, self._latest, strict=True):
            average += share * (latest - average)

    def state(self) -> Arrays:
        """All that has been learned, as live arrays: write into them to restore it."""
        arrays = {"mean": self._mean, "square": self._square, "steps": self._steps}
        for name, average, latest in zip(Weights._fields, self._average, self._latest, strict=True):
            arrays |= {f"average.{name}": average, f"latest.{name}": latest}
        for index, optimiser in enumerate(self._hidden + self._output):
            arrays |= {f"{index}.{name}": getattr(optimiser, name) for name in Optimiser.STATE}
        return arrays


def _errors(outputs: Floats, batch: Batch, wins: Floats) -> Floats:
    """The gradient at the outputs of the cross-entropy on each seat's win and on the draw."""
    strengths = batch.plain + batch.worth * outputs[:, :, CORRECTION]
    shares = np.exp(np.maximum(strengths - strengths.max(axis=1, keepdims=True), -25))
    leads = shares / shares.sum(axis=1, keepdims=True)
    spread = np.exp(np.clip(outputs[:, :, LOG_SPREAD], -6, 2))
    late_odds = np.clip((outputs[:, :, LOG_TURNS] - batch.slack) / spread, -15, 15)
    late = 1 / (1 + np.exp(-late_odds))
    # A draw is put down to each seat by its chance of leading, but too late.
    draws = leads * late
    draws *= (1 - wins.sum(axis=1, keepdims=True)) / draws.sum(axis=1, keepdims=True)
    lateness = LATENESS_WEIGHT * np.isfinite(batch.slack) * (wins * late - draws * (1 - late))

    error = np.zeros_like(outputs)
    error[:, :, CORRECTION] = batch.worth * (leads - wins - draws)
    error[:, :, LOG_TURNS] = lateness / spread
    error[:, :, LOG_SPREAD] = -lateness * late_odds
    return error


def _pass_back(optimiser: Optimiser, signal: Floats, error: Floats, rate: float) -> Floats:
    """Update a layer, and return the gradient at its inputs."""
    before: Floats = error @ optimiser.matrix[:-1].T
    ones = np.ones((1, len(error)), np.float32)
    optimiser.step(np.concatenate([signal.T @ error, ones @ error]), rate)
    return before


@kernel
def _read(
    evaluator: Evaluator, players: int, positions: Positions, board: Board, batch: Batch
) -> None:
    for index in range(len(positions)):
        for slot in range(SLOTS):
            board[slot] = positions[index, slot]
        lay_out(board)
        player, turns_left = positions[index, PLAYER], positions[index, TURNS_LEFT]
        read_inputs(evaluator, board, players, np.int64(player).item(), np.int64(turns_left).item())
        for slot in range(SLOTS):
            for column in range(ROWS_WIDTH):
                batch.rows[index, slot, column] = evaluator.rows[slot, column]
        for seat in range(players):
            for column in range(INPUTS):
                batch.inputs[index, seat, column] = evaluator.inputs[seat, column]
            race, batch.slack[index, seat] = evaluator.race[seat], evaluator.slack[seat]
            hopeful = seated(board, seat) and not stranded(board, players, seat)
            batch.plain[index, seat] = plain_strength(race) if hopeful else _OUT_OF_IT
            batch.worth[index, seat] = worth_of_a_turn(race) if hopeful else 0.0


@kernel
def _spread(
    table: Floats, players: int, batch: Batch, error: Floats, signal: Floats, gradient: Floats
) -> None:
    """Carry the gradient at the pooled inputs back to the rows of the table."""
    for index in range(len(error)):
        for slot in range(SLOTS):
            rows, seat = batch.rows[index, slot], owner(slot >> 2, players)
            if not rows[0]:
                continue
            inputs, errors = batch.inputs[index, seat], error[index, seat]
            signal[:] = 0
            for place in range(1, rows[0] + 1):
                vector = table[rows[place]]
                for lane in range(len(signal)):
                    signal[lane] += vector[lane]
            for lane in range(len(signal)):
                peak = errors[WIDTH + lane] if signal[lane] >= inputs[WIDTH + lane] else 0
                signal[lane] = errors[lane] + peak if signal[lane] > 0 else 0
            for place in range(1, rows[0] + 1):
                vector = gradient[rows[place]]
                for lane in range(len(signal)):
                    vector[lane] += signal[lane]


@fastmath_kernel
def _adam(table: Floats, gradient: Floats, mean: Floats, square: Floats, rate: float) -> None:
    """Clears the gradient. The floor keeps a row that is seldom seen from leaping when it is."""
    for at in range(len(table)):
        mean[at] += np.float32(0.1) * (gradient[at] - mean[at])
        square[at] += np.float32(0.002) * (gradient[at] * gradient[at] - square[at])
        push = mean[at] / (np.sqrt(square[at]) + np.float32(1e-3))
        table[at] -= np.float32(rate) * (push + np.float32(TABLE_DECAY) * table[at])
        gradient[at] = 0

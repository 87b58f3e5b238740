"""Fits the Tandem evaluator to the targets of self-play."""

from typing import Any

import numpy as np

from ai_worker.nets.files import Arrays
from ai_worker.nets.net import Floats
from ai_worker.tandem.evaluator import Evaluator, plain_strength, slots_of, worth_of_a_turn
from ai_worker.tandem.features import Rows
from ai_worker.tandem.lone import lone_turns
from ai_worker.tandem.pooling import WIDTH
from ai_worker.tandem.weights import (
    CORRECTION,
    HIDDEN,
    INPUTS,
    LOG_SPREAD,
    LOG_TURNS,
    Weights,
    blank_weights,
)
from ai_worker.training.learner import follow, optimisers_state, pass_back
from ai_worker.training.optimiser import Optimiser
from ai_worker.training.tandem.batches import Positions, fence_sum, local_board, run_net, set_up
from engine_service.compiling.devices import Device
from engine_service.compiling.kernels import kernel
from engine_service.compiling.masks import lowest
from engine_service.compiling.memory import add_at
from engine_service.games.tandem.kernels import seated, stranded

LATENESS_WEIGHT = 0.015
"""Scales the gradient on whether a winner is in time, which is far steeper than on who wins."""

_OUT_OF_IT = -1e4


def random_weights(random: np.random.Generator) -> Weights:
    """Weights to start from, which correct nothing yet."""
    weights = blank_weights()
    weights.table[:] = random.normal(0.005, 0.02, weights.table.shape)
    weights.hidden[:, :-1] = random.normal(0, INPUTS**-0.5, (INPUTS, HIDDEN))
    return weights


class TandemLearner:
    """Trains a copy of some weights. `weights` is the running average, on the device."""

    def __init__(self, device: Device, weights: Weights) -> None:
        xp = device.xp
        self._device = device
        self.weights, self._latest = (Weights(*map(xp.array, weights)) for _ in range(2))
        self.lone: Floats = xp.asarray(lone_turns())
        self._table = Optimiser(xp, self._latest.table)
        self._hidden = [Optimiser(xp, matrix) for matrix in self._latest.hidden]
        self._output = [Optimiser(xp, matrix) for matrix in self._latest.output]

    def step(self, players: int, positions: Positions, targets: Floats, rate: float) -> None:
        device, xp, count = self._device, self._device.xp, len(positions)
        batch, signals = run_net(device, self._latest, self.lone, players, positions)
        plain, worth = xp.empty((2, count, players), np.float32)
        device.run(_weigh_races, count, batch, players, positions, plain, worth)
        error = _errors(xp, batch, plain, worth, targets[:, :players]).reshape(count * players, -1)

        hidden, output = self._hidden[players - 2], self._output[players - 2]
        error = pass_back(device, [hidden, output], signals, error, rate)
        pooled = (error @ hidden.matrix[:-1].T).reshape(batch.inputs.shape)
        table = self._latest.table
        gradient = xp.zeros(table.size, np.float32)
        items = count * players * WIDTH
        device.run(_spread, items, table, batch.rows, players, batch.inputs, pooled, gradient)
        self._table.step(gradient.reshape(table.shape), rate)
        for average, latest in zip(self.weights, self._latest, strict=True):
            follow(average, latest, int(self._table.steps))

    def state(self) -> Arrays:
        """All that has been learned, as live arrays: write into them to restore it."""
        arrays = optimisers_state([self._table, *self._hidden, *self._output])
        for name, average, latest in zip(Weights._fields, self.weights, self._latest, strict=True):
            arrays |= {f"average.{name}": average, f"latest.{name}": latest}
        return arrays


def _errors(xp: Any, batch: Evaluator, plain: Floats, worth: Floats, wins: Floats) -> Floats:
    """The gradient at the outputs of the cross-entropy on each seat's win and on the draw."""
    outputs = batch.outputs
    strengths = plain + worth * outputs[:, :, CORRECTION]
    shares = xp.exp(xp.maximum(strengths - strengths.max(axis=1, keepdims=True), -25))
    leads = shares / shares.sum(axis=1, keepdims=True)
    spread = xp.exp(xp.clip(outputs[:, :, LOG_SPREAD], -6, 2))
    late_odds = xp.clip((outputs[:, :, LOG_TURNS] - batch.slack) / spread, -15, 15)
    late = 1 / (1 + xp.exp(-late_odds))
    # A draw is put down to each seat by its chance of leading, but too late.
    draws = leads * late
    draws *= (1 - wins.sum(axis=1, keepdims=True)) / draws.sum(axis=1, keepdims=True)
    lateness = LATENESS_WEIGHT * xp.isfinite(batch.slack) * (wins * late - draws * (1 - late))

    error: Floats = xp.zeros_like(outputs)
    error[:, :, CORRECTION] = worth * (leads - wins - draws)
    error[:, :, LOG_TURNS] = lateness / spread
    error[:, :, LOG_SPREAD] = -lateness * late_odds
    return error


@kernel
def _weigh_races(
    start: int,
    stop: int,
    batch: Evaluator,
    players: int,
    positions: Positions,
    plain: Floats,
    worth: Floats,
) -> None:
    board = local_board()
    for index in range(start, stop):
        set_up(positions[index], board)
        for seat in range(players):
            hopeful = seated(board, seat) and not stranded(board, players, seat)
            plain[index, seat] = plain_strength(batch.race[index, seat]) if hopeful else _OUT_OF_IT
            worth[index, seat] = worth_of_a_turn(batch.race[index, seat]) if hopeful else 0.0


@kernel
def _spread(
    start: int,
    stop: int,
    table: Floats,
    rows: Rows,
    players: int,
    inputs: Floats,
    error: Floats,
    gradient: Floats,
) -> None:
    """Carry the gradient at the pooled inputs back to the rows of the table."""
    for item in range(start, stop):
        lane, (index, seat) = item % WIDTH, divmod(item // WIDTH, players)
        slots = slots_of(seat, players)
        while slots:
            fence = rows[index, lowest(slots)]
            slots &= slots - 1
            signal, share = fence_sum(table, fence, lane), error[index, seat, lane]
            if signal >= inputs[index, seat, WIDTH + lane]:
                share += error[index, seat, WIDTH + lane]
            for place in range(1, fence[0] + 1 if signal > 0 else 0):
                add_at(gradient, fence[place] * WIDTH + lane, share)

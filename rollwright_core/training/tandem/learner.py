"""Fits the Tandem evaluator to the targets of self-play."""

import numpy as np

from rollwright_core.ai.nets.files import Arrays
from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.tandem.chances import (
    HOPEFUL,
    USUAL_RACE,
    Readings,
    plain_strength,
    worth_of_a_turn,
)
from rollwright_core.ai.tandem.weights import (
    CORRECTION,
    HIDDEN,
    INPUTS,
    LOG_SPREAD,
    LOG_TURNS,
    SHARPNESS,
    SHARPNESS_BY_RACE,
    Weights,
    blank_weights,
)
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import kernel
from rollwright_core.training.learner import follow, optimisers_state, pass_back
from rollwright_core.training.optimiser import Optimiser
from rollwright_core.training.tandem.batches import Positions, run_net
from rollwright_core.training.tandem.pooling import table_gradient

LATENESS_WEIGHT = 0.015
"""Scales the gradient on whether a winner is in time, which is far steeper than on who wins."""

_OUT_OF_IT = -1e4
_LONGEST_RACE = 100.0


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
        self._table = Optimiser(device, self._latest.table)
        self._hidden = [Optimiser(device, matrix) for matrix in self._latest.hidden]
        self._output = [Optimiser(device, matrix) for matrix in self._latest.output]

    def step(self, players: int, positions: Positions, targets: Floats, rate: float) -> None:
        device, shape = self._device, (len(positions), players, INPUTS)
        rows, readings, signals = run_net(device, self._latest, players, positions)
        error = output_errors(device, readings, targets[:, :players])
        error[:, SHARPNESS:] = 0

        hidden, output = self._hidden[players - 2], self._output[players - 2]
        error = pass_back(device, [hidden, output], signals, error, rate)
        inputs, error = (
            readings.inputs.reshape(shape),
            (error @ hidden.matrix[:-1].T).reshape(shape),
        )
        self._table.step(table_gradient(device, self._latest.table, rows, inputs, error), rate)
        for average, latest in zip(self.weights, self._latest, strict=True):
            follow(average, latest, int(self._table.steps))

    def state(self) -> Arrays:
        """All that has been learned, as live arrays: write into them to restore it."""
        arrays = optimisers_state([self._table, *self._hidden, *self._output])
        for name, average, latest in zip(Weights._fields, self.weights, self._latest, strict=True):
            arrays |= {f"average.{name}": average, f"latest.{name}": latest}
        return arrays


def output_errors(device: Device, readings: Readings, wins: Floats) -> Floats:
    """The gradient at the outputs of the cross-entropy on each seat's win and on the draw."""
    xp = device.xp
    plain, worth = xp.empty((2, wins.size), np.float32)
    device.run(_weigh_races, wins.size, readings, plain, worth)
    plain, worth, slack = (each.reshape(wins.shape) for each in (plain, worth, readings.slack))
    outputs = readings.outputs.reshape(*wins.shape, -1)
    races = xp.where(worth > 0, readings.race.reshape(wins.shape), _LONGEST_RACE)
    leading = races.min(axis=1, keepdims=True) / USUAL_RACE
    sharpness = xp.exp(outputs[:, :, SHARPNESS] + outputs[:, :, SHARPNESS_BY_RACE] * leading)
    strengths = sharpness * (plain + worth * outputs[:, :, CORRECTION])
    strengths = xp.maximum(strengths - strengths.max(axis=1, keepdims=True), -25)
    shares = xp.exp(strengths)
    leads = shares / shares.sum(axis=1, keepdims=True)
    spread = xp.exp(xp.clip(outputs[:, :, LOG_SPREAD], -6, 2))
    late_odds = xp.clip((outputs[:, :, LOG_TURNS] - slack) / spread, -15, 15)
    late = 1 / (1 + xp.exp(-late_odds))
    # A draw is put down to each seat by its chance of leading, but too late.
    draws = leads * late
    draws *= (1 - wins.sum(axis=1, keepdims=True)) / draws.sum(axis=1, keepdims=True)
    lateness = LATENESS_WEIGHT * xp.isfinite(slack) * (wins * late - draws * (1 - late))

    error: Floats = xp.zeros_like(outputs)
    error[:, :, CORRECTION] = sharpness * worth * (leads - wins - draws)
    error[:, :, SHARPNESS] = strengths * (leads - wins - draws)
    error[:, :, SHARPNESS_BY_RACE] = leading * error[:, :, SHARPNESS]
    error[:, :, LOG_TURNS] = lateness / spread
    error[:, :, LOG_SPREAD] = -lateness * late_odds
    return error.reshape(wins.size, -1)


@kernel
def _weigh_races(start: int, stop: int, readings: Readings, plain: Floats, worth: Floats) -> None:
    for row in range(start, stop):
        hopeful = readings.status[row] == HOPEFUL
        plain[row] = plain_strength(readings.race[row]) if hopeful else _OUT_OF_IT
        worth[row] = worth_of_a_turn(readings.race[row]) if hopeful else 0.0

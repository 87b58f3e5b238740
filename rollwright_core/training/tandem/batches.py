"""The evaluator, for a great many positions at once and on any device."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.tandem.chances import (
    EVALUATION_SIZE,
    Readings,
    Seats,
    conclude,
    read_races,
    read_seats,
)
from rollwright_core.ai.tandem.evaluator import PASS, Evaluator, Judged, build_evaluator, evaluate
from rollwright_core.ai.tandem.features import describe
from rollwright_core.ai.tandem.lone import lone_turns
from rollwright_core.ai.tandem.pooling import Shorts
from rollwright_core.ai.tandem.table import NEIGHBOURS, ROWS_WIDTH, Rows
from rollwright_core.ai.tandem.weights import INPUTS, Weights
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.memory import local_array
from rollwright_core.games.tandem.kernels import BOARD_SIZE, SLOTS, Board, Plays, lay_out
from rollwright_core.training.learner import signals_through
from rollwright_core.training.lockstep import Indexes
from rollwright_core.training.tandem.pooling import pool_rows

Positions = NDArray[np.int16]
"""Rows of the 16 slots, and then these."""
PLAYER, TURNS_LEFT, POSITION_SIZE = range(SLOTS, SLOTS + 3)

local_board = local_array(np.int32, BOARD_SIZE)
_local_seats = local_array(np.int64, 4)


class Tables(NamedTuple):
    """What is not learned, on a device."""

    lone: Floats
    neighbours: Shorts


@cache
def _tables_in(xp: Any) -> Tables:
    return Tables(xp.asarray(lone_turns()), xp.asarray(NEIGHBOURS))


def lone_on(device: Device) -> Floats:
    return _tables_in(device.xp).lone


@kernel
def set_up(position: Positions, board: Board) -> tuple[int, int]:
    """Fill in the board, and return the player to roll and the turns left."""
    for slot in range(SLOTS):
        board[slot] = position[slot]
    lay_out(board)
    return np.int64(position[PLAYER]).item(), np.int64(position[TURNS_LEFT]).item()


@kernel
def _read(
    start: int,
    stop: int,
    tables: Tables,
    players: int,
    positions: Positions,
    rows: Rows,
    readings: Readings,
) -> None:
    board, seats = local_board(), Seats(_local_seats(), _local_seats(), _local_seats())
    for index in range(start, stop):
        player, turns_left = set_up(positions[index], board)
        read_seats(board, players, player, seats)
        describe(tables.neighbours, board, players, seats.waits, seats.unfrozen, rows[index])
        read_races(tables.lone, board, players, turns_left, seats, readings, index * players)


def run_net(
    device: Device, weights: Weights, players: int, positions: Positions
) -> tuple[Rows, Readings, list[Floats]]:
    """Each position's rows of the table, and each seat's readings and signals."""
    xp, count = device.xp, len(positions)
    rows, size = xp.empty((count, SLOTS, ROWS_WIDTH), np.int32), count * players
    inputs, outputs = xp.zeros((size, INPUTS), np.float32), xp.empty((1, 1), np.float32)
    readings = Readings(inputs, outputs, xp.empty(size), xp.empty(size), xp.empty(size, np.int64))
    device.run(_read, count, _tables_in(xp), players, positions, rows, readings)
    pool_rows(device, weights.table, rows, inputs.reshape(count, players, INPUTS))
    layers = weights.hidden[players - 2], weights.output[players - 2]
    signals = signals_through(device, layers, inputs)
    return rows, readings._replace(outputs=signals[-1]), signals


@kernel
def _conclude(
    start: int, stop: int, readings: Readings, players: int, positions: Positions, judged: Judged
) -> None:
    for index in range(start, stop):
        turns_left, evaluation = positions[index, TURNS_LEFT], judged.evaluations[index]
        judged.final[index] = conclude(readings, index * players, players, turns_left, evaluation)


@kernel
def _evaluate(
    evaluator: Evaluator,
    players: int,
    before: Positions,
    plays: Plays,
    bounds: Indexes,
    after: Positions,
    judged: Judged,
) -> None:
    board = local_board()
    for game in range(len(before)):
        set_up(before[game], board)
        for group in range(game, len(plays), len(before)):
            first, end = bounds[group], bounds[group + 1]
            part = Judged(judged.evaluations[first:], judged.final[first:], judged.races[first:])
            player, turns_left = (
                np.int64(after[first, PLAYER]).item(),
                np.int64(after[first, TURNS_LEFT]).item(),
            )
            evaluate(
                evaluator, board, players, player, turns_left, plays[group][: end - first], part
            )


class Judge:
    """On a processor it is the evaluator that plays, which is far faster there."""

    def __init__(self, device: Device, weights: Weights, players: int) -> None:
        self._device, self._weights, self._players = device, weights, players
        self._evaluator = None if device.is_gpu else build_evaluator(weights)

    def plays(self, before: Positions, plays: Plays, bounds: Indexes, after: Positions) -> Judged:
        """Judge the positions `after` the plays. The groups go round the positions `before`."""
        device, players, count = self._device, self._players, len(after)
        evaluations, final = device.xp.empty((count, EVALUATION_SIZE)), device.xp.empty(count, bool)
        if self._evaluator:
            judged = Judged(evaluations, final, np.empty((count, players)))
            _evaluate(self._evaluator, players, before, plays, bounds, after, judged)
        else:
            readings = run_net(device, self._weights, players, after)[1]
            judged = Judged(evaluations, final, readings.race.reshape(count, players))
            device.run(_conclude, count, readings, players, after, judged)
        return judged

    def __call__(self, positions: Positions) -> Judged:
        xp, count = self._device.xp, len(positions)
        passes = xp.full((count, 1), PASS, np.int64)
        return self.plays(positions, passes, xp.arange(count + 1), positions)

"""The evaluator, for a great many positions at once and on any device."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai_worker.nets.net import Floats
from ai_worker.tandem.evaluator import (
    EVALUATION_SIZE,
    Evaluator,
    Numbers,
    build_evaluator,
    conclude,
    evaluate,
    read_position,
    slots_of,
)
from ai_worker.tandem.features import NEIGHBOURS, ROWS_WIDTH, Rows
from ai_worker.tandem.pooling import WIDTH
from ai_worker.tandem.weights import INPUTS, Weights
from ai_worker.training.learner import signals_through
from engine_service.compiling.devices import Device
from engine_service.compiling.kernels import inline_kernel, kernel
from engine_service.compiling.masks import lowest
from engine_service.compiling.memory import local_array
from engine_service.games.tandem.kernels import BOARD_SIZE, SLOTS, Board, lay_out

Positions = NDArray[np.int16]
"""Rows of the 16 slots, and then these."""
PLAYER, TURNS_LEFT, POSITION_SIZE = range(SLOTS, SLOTS + 3)

local_board = local_array(np.int32, BOARD_SIZE)


class Judged(NamedTuple):
    evaluations: Numbers
    races: Numbers
    """Each seat's lone-fence turns."""
    final: NDArray[np.bool_]


@kernel
def set_up(position: Positions, board: Board) -> tuple[int, int]:
    """Fill in the board, and return the player to roll and the turns left."""
    for slot in range(SLOTS):
        board[slot] = position[slot]
    lay_out(board)
    return np.int64(position[PLAYER]).item(), np.int64(position[TURNS_LEFT]).item()


@inline_kernel
def _one_of(batch: Evaluator, at: int) -> Evaluator:
    return Evaluator(
        batch.table,
        batch.unit,
        batch.hidden,
        batch.output,
        batch.lone,
        batch.neighbours,
        batch.rows[at],
        batch.inputs[at],
        batch.signals,
        batch.outputs[at],
        batch.race[at],
        batch.slack[at],
        batch.waits[at],
        batch.unfrozen[at],
    )


@kernel
def _read(start: int, stop: int, batch: Evaluator, players: int, positions: Positions) -> None:
    board = local_board()
    for index in range(start, stop):
        player, turns_left = set_up(positions[index], board)
        read_position(_one_of(batch, index), board, players, player, turns_left)


@inline_kernel
def fence_sum(table: Floats, rows: Rows, lane: int) -> np.float32:
    total = np.float32(0)
    for place in range(1, rows[0] + 1):
        total += table[np.uint32(rows[np.uint32(place)]), np.uint32(lane)]
    return total


@kernel
def _pool(start: int, stop: int, table: Floats, rows: Rows, players: int, inputs: Floats) -> None:
    for item in range(start, stop):
        lane, (index, seat) = item % WIDTH, divmod(item // WIDTH, players)
        total = peak = np.float32(0)
        slots = slots_of(seat, players)
        while slots:
            signal = max(fence_sum(table, rows[index, lowest(slots)], lane), np.float32(0))
            total, peak = total + signal, max(peak, signal)
            slots &= slots - 1
        inputs[index, seat, lane], inputs[index, seat, WIDTH + lane] = total, peak


def run_net(
    device: Device, weights: Weights, lone: Floats, players: int, positions: Positions
) -> tuple[Evaluator, list[Floats]]:
    """An evaluator with a first axis for the positions, and the signals, a row for each seat."""
    xp, count = device.xp, len(positions)
    batch = Evaluator(
        table=xp.empty(1, np.int16),
        unit=1.0,
        hidden=weights.hidden,
        output=weights.output,
        lone=lone,
        neighbours=xp.asarray(NEIGHBOURS),
        rows=xp.empty((count, SLOTS, ROWS_WIDTH), np.int32),
        inputs=xp.zeros((count, players, INPUTS), np.float32),
        signals=xp.empty(1, np.float32),
        outputs=xp.empty((count, players, 1), np.float32),
        race=xp.empty((count, players)),
        slack=xp.empty((count, players)),
        waits=xp.empty((count, players), np.int64),
        unfrozen=xp.empty((count, players), np.int64),
    )
    device.run(_read, count, batch, players, positions)
    device.run(_pool, count * players * WIDTH, weights.table, batch.rows, players, batch.inputs)
    layers = weights.hidden[players - 2], weights.output[players - 2]
    signals = signals_through(device, layers, batch.inputs.reshape(-1, INPUTS))
    return batch._replace(outputs=signals[-1].reshape(count, players, -1)), signals


@kernel
def _conclude(
    start: int, stop: int, batch: Evaluator, players: int, positions: Positions, judged: Judged
) -> None:
    board = local_board()
    for index in range(start, stop):
        turns_left, evaluation = set_up(positions[index], board)[1], judged.evaluations[index]
        judged.final[index] = conclude(
            _one_of(batch, index), board, players, turns_left, evaluation
        )


@kernel
def _evaluate(evaluator: Evaluator, players: int, positions: Positions, judged: Judged) -> None:
    board = local_board()
    for index in range(len(positions)):
        player, turns_left = set_up(positions[index], board)
        evaluation = judged.evaluations[index]
        judged.final[index] = evaluate(evaluator, board, players, player, turns_left, evaluation)
        for seat in range(players):
            judged.races[index, seat] = evaluator.race[seat]


class Judge:
    """On a processor it is the evaluator that plays, which is far faster there."""

    def __init__(self, device: Device, weights: Weights, lone: Floats, players: int) -> None:
        self._device, self._weights, self._lone, self._players = device, weights, lone, players
        self._evaluator = None if device.is_gpu else build_evaluator(weights)

    def __call__(self, positions: Positions) -> Judged:
        device, players, count = self._device, self._players, len(positions)
        evaluations, final = device.xp.empty((count, EVALUATION_SIZE)), device.xp.empty(count, bool)
        if self._evaluator:
            judged = Judged(evaluations, np.empty((count, players)), final)
            _evaluate(self._evaluator, players, positions, judged)
        else:
            batch = run_net(device, self._weights, self._lone, players, positions)[0]
            judged = Judged(evaluations, batch.race, final)
            device.run(_conclude, count, batch, players, positions, judged)
        return judged

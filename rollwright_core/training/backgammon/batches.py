"""The evaluator, for a great many boards at once and on any device."""

import pickle
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.bearoff import load_tables
from rollwright_core.ai.backgammon.evaluator import (
    OUTCOMES,
    RACE,
    WIN,
    Evaluator,
    evaluate,
    keep_possible,
    look_up,
    stage_of,
)
from rollwright_core.ai.backgammon.gammon_prices import gammon_price
from rollwright_core.ai.backgammon.inputs import write_quick, write_tactics
from rollwright_core.ai.backgammon.loading import build_evaluator
from rollwright_core.ai.backgammon.marks import MARK_BYTE, PINS
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.nets.net import Floats, Net, matrices
from rollwright_core.compiling.devices import Cpu, Device
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.memory import local_array
from rollwright_core.compiling.substitution import substituted
from rollwright_core.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board, copy_board
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.learner import chances_from, signals_through

local_board = local_array(np.uint8, BOARD_SIZE)
_local_row = local_array(np.float32, max(len(parts.inputs.ALL_NAMES) for parts in PARTS.values()))


@kernel
def _write_inputs(start: int, stop: int, boards: Board, tactics: bool, inputs: Floats) -> None:
    # A GPU reads and writes a thread's own arrays far faster than scattered shared ones.
    board, row = local_board(), _local_row()
    for index in range(start, stop):
        copy_board(boards[index], board)
        needed = stage_of(board) >= RACE
        if needed:
            write_quick(board, row)
            if tactics:
                write_tactics(board, row)
        for column in range(inputs.shape[1]):
            inputs[index, column] = row[column] if needed else np.float32(0)


def inputs_of(device: Device, variant: Variant, boards: Board, width: int) -> Floats:
    order = "F" if device.is_gpu else "C"
    inputs: Floats = device.xp.empty((len(boards), width), np.float32, order=order)
    own = PARTS[variant].inputs
    write = substituted(_write_inputs, write_quick=own.write_quick, write_tactics=own.write_tactics)
    device.run(write, len(boards), boards, width == len(own.ALL_NAMES), inputs)
    return inputs


@kernel
def _find_stages(start: int, stop: int, boards: Board, stages: NDArray[np.int8]) -> None:
    for index in range(start, stop):
        stages[index] = stage_of(boards[index])


def stages_of(device: Device, boards: Board) -> NDArray[np.int8]:
    stages: NDArray[np.int8] = device.xp.empty(len(boards), np.int8)
    device.run(_find_stages, len(boards), boards, stages)
    return stages


@kernel
def _winnings(single: float, gammon: float, backgammon: float, price: float) -> float:
    return single + (1 + price) * gammon + (1 + price + min(price, 1.0)) * backgammon


@kernel
def _finish(
    start: int, stop: int, bearoff: Floats, boards: Board, guessed: Floats, chances: Floats
) -> None:
    board = local_board()
    for index in range(start, stop):
        copy_board(boards[index], board)
        if stage_of(board) >= RACE:
            keep_possible(board, guessed[index], chances[index])
        else:
            look_up(bearoff, board, chances[index])


@kernel
def _find_worths(start: int, stop: int, boards: Board, chances: Floats, worths: Floats) -> None:
    for index in range(start, stop):
        board, row = boards[index], chances[index]
        # In Plakoto the outer outcomes are a draw.
        paid, price = board[MARK_BYTE] & PINS == 0, gammon_price(board, OPPONENT)
        won = _winnings(row[WIN - 1], row[WIN - 2], paid * row[WIN - 3], price)
        lost = _winnings(row[WIN], row[WIN + 1], paid * row[WIN + 2], gammon_price(board, 0))
        worths[index] = won - lost


class BatchEvaluator:
    """Holds a copy of the nets. On the processor it is the engine's own evaluator."""

    def __init__(self, device: Device, nets: dict[str, Net], variant: Variant) -> None:
        self.variant = variant
        self._device = device
        self._nets = {name: n._replace(weights=n.weights.copy()) for name, n in nets.items()}
        if device.is_gpu:
            self._bearoff = device.xp.asarray(load_tables()["bearoff"])

    @cached_property
    def _evaluator(self) -> Evaluator:
        return build_evaluator(self._nets, self.variant)

    def __reduce__(self) -> tuple[Callable[[bytes], "BatchEvaluator"], tuple[bytes]]:
        # Sending the bear-off table to each actor would take a quarter of the learner's core.
        return _received, (pickle.dumps((self._nets, self.variant)),)

    def judge(self, boards: Board, scout: bool = False) -> tuple[Floats, Floats]:
        """Each board's chances, and its worth at its gammon prices to whoever has just moved."""
        device, count = self._device, len(boards)
        chances = device.xp.empty((count, OUTCOMES), np.float32)
        if device.is_gpu:
            guessed = self._guess("scout" if scout else "contact", boards)
            races = device.xp.flatnonzero(stages_of(device, boards) == RACE)
            if len(races):
                guessed[races] = self._guess("race", boards.take(races, axis=0))
            device.run(_finish, count, self._bearoff, boards, guessed, chances)
        else:
            evaluator = self._evaluator
            evaluate(evaluator, evaluator.scout if scout else evaluator.contact, boards, chances)
        worths = device.xp.empty(count, np.float32)
        device.run(_find_worths, count, boards, chances, worths)
        return chances, worths

    def _guess(self, name: str, boards: Board) -> Floats:
        device, net = self._device, self._nets[name]
        inputs = inputs_of(device, self.variant, boards, int(net.widths[0]))
        logits = signals_through(device, matrices(net), inputs, net.squared)[-1]
        return chances_from(device, logits[:, :OUTCOMES])


@lru_cache(maxsize=1)
def _received(nets: bytes) -> BatchEvaluator:
    """The actors that one process runs in a round share it."""
    return BatchEvaluator(Cpu(), *pickle.loads(nets))

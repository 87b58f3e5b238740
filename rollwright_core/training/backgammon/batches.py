"""The nets' inputs and the stage of the game, for a great many boards at once and on any device."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.evaluator import RACE, stage_of
from rollwright_core.ai.backgammon.inputs import write_quick, write_tactics
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.memory import local_array
from rollwright_core.compiling.substitution import substituted
from rollwright_core.games.backgammon.bits import BOARD_SIZE, Board, copy_board
from rollwright_core.games.backgammon.state import Variant

local_board = local_array(np.uint8, BOARD_SIZE)
_local_row = local_array(np.float32, max(len(parts.inputs.ALL_NAMES) for parts in PARTS.values()))


@kernel
def _write_inputs(start: int, stop: int, boards: Board, tactics: bool, inputs: Floats) -> None:
    # A GPU reads and writes a thread's own arrays far faster than scattered shared ones.
    board, row = local_board(), _local_row()
    for index in range(start, stop):
        copy_board(boards[index], board)
        if stage_of(board) >= RACE:
            write_quick(board, row)
            if tactics:
                write_tactics(board, row)
            for column in range(inputs.shape[1]):
                inputs[index, column] = row[column]


def inputs_of(
    device: Device, variant: Variant, boards: Board, width: int, kind: Any = np.float32
) -> Floats:
    """Rows of zeros fill it up to a multiple of 8, which a GPU's fast matrix products need."""
    shape = len(boards) + -len(boards) % 8, width
    inputs: Floats = device.xp.zeros(shape, kind, order="F" if device.is_gpu else "C")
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

"""A small net that says how well each side can use the cube, from the board and its chances.

It knows no score. Its outputs are the terms of the cube model, which allows for that.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rollwright_core.ai.backgammon.cubeful import TERMS, Evaluation, plain_terms
from rollwright_core.ai.backgammon.evaluator import (
    FINISHED,
    LOSE_BACKGAMMON,
    OUTCOMES,
    WIN,
    Evaluator,
    stage_of,
    write_inputs,
)
from rollwright_core.ai.backgammon.input_names import ALL_NAMES
from rollwright_core.ai.backgammon.marks import MARK_BYTE, PINS, SAME_DIRECTION
from rollwright_core.ai.nets.files import (
    arrays_of,
    check_layout,
    layout_hash,
    load_arrays,
    net_in,
    save_arrays,
)
from rollwright_core.ai.nets.layers import TILE, layer_of
from rollwright_core.ai.nets.net import Floats, Net, aligned
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon.bits import Board

WEIGHTS = Path(__file__).with_name("cube.weights")

PLAIN = plain_terms(0.68)
"""Where training starts, and what serves the games whose boards the net cannot read."""

_BOARD_INPUTS, _BANDS = len(ALL_NAMES), 10
INPUTS, HIDDEN = _BOARD_INPUTS + OUTCOMES + _BANDS, 32
_LAYOUT = ALL_NAMES, _BANDS, TERMS

_layer = layer_of(TILE)


class CubeNet(NamedTuple):
    """With room for one tile of boards."""

    weights: Floats
    inputs: Floats
    signals: Floats
    terms: Floats


def save_cube_net(path: Path, net: Net) -> None:
    save_arrays(path, arrays_of({"cube": net}) | {"layout": layout_hash(_LAYOUT)})


@cache
def load_cube_net(path: Path = WEIGHTS) -> Net:
    arrays = load_arrays(path)
    check_layout(path, arrays, _LAYOUT)
    return net_in(arrays, "cube")


def ready_to_run(net: Net) -> CubeNet:
    signals = aligned(2, TILE, HIDDEN)
    return CubeNet(net.weights, aligned(TILE, INPUTS), signals, aligned(TILE, TERMS))


@kernel
def write_row(evaluator: Evaluator, board: Board, evaluation: Evaluation, row: Floats) -> None:
    write_inputs(evaluator, board, row)
    for outcome in range(OUTCOMES):
        row[_BOARD_INPUTS + outcome] = 2 * evaluation[outcome]
    wins = evaluation[WIN] + evaluation[WIN + 1] + evaluation[WIN + 2]
    for band in range(_BANDS):
        row[INPUTS - _BANDS + band] = 2 * max(1 - abs(wins * (_BANDS - 1) - band), 0)


@kernel
def find_terms(net: CubeNet, evaluator: Evaluator, boards: Board, evaluations: Evaluation) -> None:
    """Fill a row of `net.terms` for each of up to `TILE` boards, from their chances."""
    count = len(boards)
    if boards[0, MARK_BYTE] & (PINS | SAME_DIRECTION):
        for index in range(count):
            # A cube is no use in a game that will be drawn, and only Plakoto has draws.
            decided = 1 - 2 * evaluations[index, LOSE_BACKGAMMON]
            for term in range(TERMS):
                net.terms[index, term] = decided * PLAIN[term]
        return
    for index in range(count):
        if stage_of(boards[index]) != FINISHED:
            write_row(evaluator, boards[index], evaluations[index], net.inputs[index])
    source, width = net.inputs.ctypes.data, INPUTS
    weights = np.int64(net.weights.ctypes.data).item()
    for depth in range(3):
        last = depth == 2
        target = net.terms.ctypes.data if last else net.signals[depth].ctypes.data
        outputs, floor = (TERMS, -np.inf) if last else (HIDDEN, 0.0)
        _layer(source, width, count, width, weights, outputs, target, outputs, floor)
        source, width, weights = target, outputs, weights + 4 * (width + 1) * outputs

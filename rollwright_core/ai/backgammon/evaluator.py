"""The chances of each outcome of a board, with no lookahead and no cube.

The side at offset 0 is about to roll, and chances are that side's. They run from losing a
backgammon to winning one, so the other side's are the same six reversed.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.bearoff import Successors, bearoff_chances, load_tables
from rollwright_core.ai.backgammon.inputs import (
    ALL_INPUTS,
    overlap,
    write_quick,
    write_tactics,
)
from rollwright_core.ai.backgammon.samples import sample_inputs
from rollwright_core.ai.backgammon.weights import WEIGHTS, load_nets
from rollwright_core.ai.nets.layers import MAX_OUTCOMES, TILE
from rollwright_core.ai.nets.net import Floats, Net, aligned
from rollwright_core.ai.nets.quantised import QuantisedNet, forward_quantised, quantise
from rollwright_core.compiling.kernels import (
    kernel,
)
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_with
from rollwright_core.games.backgammon.kernels import win_size
from rollwright_core.games.backgammon.points import OFF

OUTCOMES = 6
LOSE_BACKGAMMON, LOSE_GAMMON, LOSE, WIN, WIN_GAMMON, WIN_BACKGAMMON = range(OUTCOMES)
POINTS_WON = np.array([-3, -2, -1, 1, 2, 3], np.float64)

FINISHED, BEAROFF, RACE, CONTACT = range(4)

_BATCH = 4 * TILE


class Evaluator(NamedTuple):
    """The nets and the table, with room to work in: one thread may use it at a time."""

    contact: QuantisedNet
    scout: QuantisedNet
    """A small net for contact, which picks the plays worth a proper look."""
    race: QuantisedNet
    bearoff: Floats
    successors: Successors
    inputs: Floats
    outputs: Floats
    waiting: NDArray[np.int64]


def build_evaluator(nets: dict[str, Net]) -> Evaluator:
    tables, (contact, races) = load_tables(), sample_inputs()
    return Evaluator(
        contact=quantise(nets["contact"], contact),
        scout=quantise(nets["scout"], contact),
        race=quantise(nets["race"], races),
        bearoff=tables["bearoff"],
        successors=tables["successors"],
        inputs=aligned(_BATCH, ALL_INPUTS),
        outputs=aligned(_BATCH, MAX_OUTCOMES),
        waiting=np.zeros(_BATCH, np.int64),
    )


def load_evaluator(path: Path = WEIGHTS) -> Evaluator:
    return build_evaluator(load_nets(path))


@kernel
def stage_of(board: Board) -> int:
    mine, theirs = points_with(board, 0, 1), points_with(board, OPPONENT, 1)
    if theirs <= 1 << OFF:
        return FINISHED
    if mine | theirs < 1 << 7:
        return BEAROFF
    return CONTACT if overlap(board) > 0 else RACE


@kernel
def look_up(table: Floats, board: Board, chances: Floats) -> None:
    """The chances of a board that needs no net."""
    for outcome in range(OUTCOMES):
        chances[outcome] = 0
    size = win_size(board, OPPONENT)
    if size:
        chances[WIN - size] = 1
    else:
        win, gammon, gammoned = bearoff_chances(table, board)
        chances[WIN], chances[WIN_GAMMON] = win - gammon, gammon
        chances[LOSE], chances[LOSE_GAMMON] = 1 - win - gammoned, gammoned


@kernel
def keep_possible(board: Board, guessed: Floats, chances: Floats) -> None:
    for outcome in range(OUTCOMES):
        chances[outcome] = guessed[outcome]
    if board[OFF]:
        chances[LOSE] += chances[LOSE_GAMMON] + chances[LOSE_BACKGAMMON]
        chances[LOSE_GAMMON] = chances[LOSE_BACKGAMMON] = 0
    if board[OPPONENT + OFF]:
        chances[WIN] += chances[WIN_GAMMON] + chances[WIN_BACKGAMMON]
        chances[WIN_GAMMON] = chances[WIN_BACKGAMMON] = 0


@kernel
def evaluate(evaluator: Evaluator, contact: QuantisedNet, boards: Board, chances: Floats) -> None:
    """Fill a row of `chances` for each board. `contact` is the contact net or the scout."""
    inputs, outputs, waiting = evaluator.inputs, evaluator.outputs, evaluator.waiting
    races = False
    for wanted in range(CONTACT, BEAROFF, -1):
        net = evaluator.race if wanted == RACE else contact
        rows = 0
        for index in range(len(boards)):
            board = boards[index]
            stage = stage_of(board)
            races |= stage == RACE
            if stage == wanted:
                write_quick(board, inputs[rows])
                if net.widths[0] == ALL_INPUTS:
                    write_tactics(board, inputs[rows])
                waiting[rows] = index
                rows += 1
            elif stage < RACE and wanted == CONTACT:
                look_up(evaluator.bearoff, board, chances[index])
            if rows == len(waiting) or (rows and index == len(boards) - 1):
                forward_quantised(net, inputs, rows, outputs)
                for row in range(rows):
                    keep_possible(boards[waiting[row]], outputs[row], chances[waiting[row]])
                rows = 0
        if not races:
            break

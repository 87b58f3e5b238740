"""Each seat's chance of winning after each of some plays, before the next roll."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.layers import LANES, TILE, layer_of
from rollwright_core.ai.nets.net import Floats, aligned
from rollwright_core.ai.tandem.chances import (
    EVALUATION_SIZE,
    Numbers,
    Readings,
    Seats,
    conclude,
    read_races,
    read_seats,
    slots_of,
)
from rollwright_core.ai.tandem.features import SIGHTS, list_sights
from rollwright_core.ai.tandem.lone import lone_turns
from rollwright_core.ai.tandem.pooling import Shorts, pool, quantised
from rollwright_core.ai.tandem.sums import Sums, add_changes, add_up, in_sight, new_sums
from rollwright_core.ai.tandem.table import LEAD, NEIGHBOURS
from rollwright_core.ai.tandem.weights import HIDDEN, INPUTS, Weights
from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.games.tandem.kernels import (
    MAX_PLAYS,
    SLOTS,
    Board,
    Plays,
    fence_after,
    frozen,
    move_fence,
    slot_of,
)

PASS = 0
"""Stands among the plays for a pass."""

_PLAYERS, _PLAYER, _MOVING, _KNOWN_SIZE = range(SLOTS, SLOTS + 4)
_layer = layer_of(TILE)


class Evaluator(NamedTuple):
    """Weights, and room to work in: not for two threads at once."""

    table: Shorts
    unit: float
    """What 1 in the table stands for."""
    hidden: Floats
    output: Floats
    lone: Floats
    neighbours: Shorts
    known: NDArray[np.int64]
    """The position that `before` and `sights` are of, which the next roll's plays may share."""
    before: Sums
    sights: NDArray[np.int32]
    after: Sums
    seats: NDArray[np.int64]
    """The `Seats` before, and after a play that freezes a fence."""
    signals: Floats
    readings: Readings


class Judged(NamedTuple):
    """A row for each play."""

    evaluations: Numbers
    final: NDArray[np.bool_]
    """Whether it ends the game."""
    races: Numbers
    """The lone-fence turns that it leaves each seat."""


def build_evaluator(weights: Weights) -> Evaluator:
    rows = 4 * (MAX_PLAYS + 1)
    race, slack = np.zeros((2, rows))
    return Evaluator(
        *quantised(weights.table),
        weights.hidden,
        weights.output,
        lone=lone_turns(),
        neighbours=NEIGHBOURS,
        known=np.zeros(_KNOWN_SIZE, np.int64),
        before=new_sums(),
        sights=np.zeros((2, SIGHTS * SLOTS), np.int32),
        after=new_sums(),
        seats=np.zeros((2, 3, 4), np.int64),
        signals=aligned(TILE, HIDDEN),
        readings=Readings(
            aligned(rows, INPUTS), aligned(rows, LANES), race, slack, np.zeros(rows, np.int64)
        ),
    )


def new_judged(count: int) -> Judged:
    return Judged(np.zeros((count, EVALUATION_SIZE)), np.zeros(count, bool), np.zeros((count, 4)))


@inline_kernel
def _seats(evaluator: Evaluator, which: int) -> Seats:
    return Seats(evaluator.seats[which, 0], evaluator.seats[which, 1], evaluator.seats[which, 2])


@inline_kernel
def _start_from(evaluator: Evaluator, board: Board, players: int, player: int) -> int:
    """Returns the mask of the unfrozen fences."""
    known, seats, before = evaluator.known, _seats(evaluator, 0), evaluator.before
    same = (known[_PLAYERS] == players) & (known[_PLAYER] == player)
    for slot in range(SLOTS):
        same &= known[slot] == board[slot]
        known[slot] = board[slot]
    if not same:
        known[_PLAYERS], known[_PLAYER] = players, player
        read_seats(board, players, player, seats)
        known[_MOVING] = add_up(
            evaluator.table,
            evaluator.neighbours,
            board,
            players,
            seats.waits,
            seats.unfrozen,
            before,
        )
        for slot in range(SLOTS):
            if before.rows[slot, 0]:
                list_sights(board, slot, before.rows[slot, LEAD], evaluator.sights)
    return int(known[_MOVING])


@kernel
def evaluate(
    evaluator: Evaluator,
    board: Board,
    players: int,
    player: int,
    turns_left: int,
    plays: Plays,
    judged: Judged,
) -> None:
    """Judge what each play leaves on a board of two or more seats, with `player` then to roll."""
    table, neighbours, readings = evaluator.table, evaluator.neighbours, evaluator.readings
    before, after, sights = evaluator.before, evaluator.after, evaluator.sights
    unfrozen = _start_from(evaluator, board, players, player)
    for index in range(len(plays)):
        play, moving, seats = plays[index], unfrozen, _seats(evaluator, 0)
        slot, fence = slot_of(play), fence_after(play)
        old, vectors = board[slot], before.vectors
        if play != PASS:
            move_fence(board, slot, fence)
            vectors = after.vectors
            if frozen(slot >> 2, fence):
                seats = _seats(evaluator, 1)
                read_seats(board, players, player, seats)
                moving = add_up(
                    table, neighbours, board, players, seats.waits, seats.unfrozen, after
                )
            else:
                affected = (in_sight(sights, old) | in_sight(sights, fence) | 1 << slot) & moving
                add_changes(
                    table,
                    neighbours,
                    board,
                    players,
                    seats.unfrozen,
                    moving,
                    affected,
                    before,
                    after,
                )
        first = index * players
        read_races(evaluator.lone, board, players, turns_left, seats, readings, first)
        for seat in range(players):
            pool(
                vectors,
                evaluator.unit,
                slots_of(seat, players) & moving,
                readings.inputs[first + seat],
            )
        if play != PASS:
            move_fence(board, slot, old)

    hidden = evaluator.hidden[players - 2].ctypes.data
    output = evaluator.output[players - 2].ctypes.data
    rows, signals = len(plays) * players, evaluator.signals.ctypes.data
    for row in range(0, rows, TILE):
        inputs, outputs = readings.inputs[row].ctypes.data, readings.outputs[row].ctypes.data
        _layer(inputs, INPUTS, rows - row, INPUTS, hidden, HIDDEN, signals, HIDDEN, 0.0)
        _layer(signals, HIDDEN, rows - row, HIDDEN, output, LANES, outputs, LANES, -np.inf)
    for index in range(len(plays)):
        first, evaluation = index * players, judged.evaluations[index]
        judged.final[index] = conclude(readings, first, players, turns_left, evaluation)
        for seat in range(players):
            judged.races[index, seat] = readings.race[first + seat]

"""Each seat's chance of winning from a position, before the roll.

A seat's strength starts from the lone-fence turns of its fences. A small net corrects it for all
that is in their way, and a softmax of the strengths gives the chances.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai_worker.nets.layers import LANES, layer_of
from ai_worker.nets.net import Floats, aligned
from ai_worker.tandem.features import NEIGHBOURS, ROWS_WIDTH, Rows, describe
from ai_worker.tandem.lone import lone_turns
from ai_worker.tandem.pooling import WIDTH, pool, quantised
from ai_worker.tandem.weights import CORRECTION, HIDDEN, INPUTS, LOG_SPREAD, LOG_TURNS, Weights
from engine_service.compiling.kernels import (
    inline_kernel,
    kernel,
)
from engine_service.games.tandem.kernels import (
    LONGEST,
    SLOTS,
    Board,
    colour_stride,
    frozen,
    high_peg,
    low_peg,
    owner,
    seated,
    stranded,
    to_edge,
)

Numbers = NDArray[np.float64]

DRAW = 4
STRENGTH = 5
EVALUATION_SIZE = STRENGTH + 4
"""An evaluation holds each seat's chance, that of a `DRAW`, and from `STRENGTH` their strengths."""

DECISIVE = 1000.0
"""The strength of a winner. A stranded seat loses as much."""

# Luck adds up as the square root of the turns left, so a lead counts for more near the end.
_SHARPNESS = 4.0
# With more turns left than this, the limit is too remote to count.
_HORIZON = 1000

_layer = layer_of(2)


class Evaluator(NamedTuple):
    """Weights, and room to work in: not for two threads at once."""

    table: NDArray[np.int16]
    unit: float
    """What 1 in the table stands for."""
    hidden: Floats
    output: Floats
    lone: Floats
    neighbours: NDArray[np.int16]
    rows: Rows
    inputs: Floats
    signals: Floats
    outputs: Floats
    race: Numbers
    """Each seat's lone-fence turns."""
    slack: Numbers
    """The log of the turns that the limit leaves each seat over its race; infinite if moot."""
    waits: NDArray[np.int64]
    unfrozen: NDArray[np.int64]


def build_evaluator(weights: Weights) -> Evaluator:
    return Evaluator(
        *quantised(weights.table),
        weights.hidden,
        weights.output,
        lone=lone_turns(),
        neighbours=NEIGHBOURS,
        rows=np.zeros((SLOTS, ROWS_WIDTH), np.int32),
        inputs=aligned(4, INPUTS),
        signals=aligned(4, HIDDEN),
        outputs=aligned(4, LANES),
        race=np.zeros(4),
        slack=np.zeros(4),
        waits=np.zeros(4, np.int64),
        unfrozen=np.zeros(4, np.int64),
    )


@inline_kernel
def plain_strength(race: float) -> float:
    return -_SHARPNESS * math.sqrt(race)


@inline_kernel
def worth_of_a_turn(race: float) -> float:
    """The strength that a seat gains by saving one turn. The net's correction is in turns."""
    return _SHARPNESS / 2 / math.sqrt(race + 1)


@kernel
def _fewest_turns(board: Board, players: int, seat: int) -> int:
    fewest = 0
    for slot in range(SLOTS):
        colour, fence = slot >> 2, board[slot]
        if fence and owner(colour, players) == seat and not frozen(colour, fence):
            distance = min(to_edge(low_peg(fence), colour), to_edge(high_peg(fence), colour))
            fewest += 1 + (distance + LONGEST - 1) // LONGEST
    return fewest


@kernel
def read_position(
    evaluator: Evaluator, board: Board, players: int, player: int, turns_left: int
) -> None:
    """Fill in the evaluator's `rows`, `race`, `slack`, `waits`, `unfrozen` and last `inputs`."""
    race, waits, unfrozen = evaluator.race, evaluator.waits, evaluator.unfrozen
    inputs, rows = evaluator.inputs, evaluator.rows
    seats = fences = 0
    for offset in range(players):
        seat = player + offset - players * (player + offset >= players)
        alone, left = 0.0, 0
        for colour in range(seat, 4, colour_stride(players)):
            for slot in range(4 * colour, 4 * colour + 4):
                own_turns = evaluator.lone[colour, np.uint64(board[slot])]
                alone += own_turns
                left += own_turns > 0
        race[seat], waits[seat], unfrozen[seat] = alone, seats, left
        seats += seated(board, seat)
        fences += left
    describe(evaluator.neighbours, board, players, waits, unfrozen, rows)

    for seat in range(players):
        rival = 100.0
        for other in range(players):
            if other != seat and unfrozen[other]:
                rival = min(rival, race[other])
        own = math.sqrt(race[seat])
        inputs[seat, 2 * WIDTH] = own / 3
        inputs[seat, 2 * WIDTH + 1] = math.sqrt(rival) - own
        inputs[seat, 2 * WIDTH + 2] = unfrozen[seat] / 4
        inputs[seat, 2 * WIDTH + 3] = unfrozen[seat] == 1
        inputs[seat, 2 * WIDTH + 4] = (fences - unfrozen[seat]) / 6
        inputs[seat, 2 * WIDTH + 5] = waits[seat] / seats
        inputs[seat, 2 * WIDTH + 6] = players - seats
        inputs[seat, 2 * WIDTH + 7] = players > 2 and bool(board[4 * (seat ^ 2)])
        slack, pressure = np.inf, 0.0
        if turns_left < _HORIZON and unfrozen[seat]:
            turns = max(0, (turns_left - waits[seat] + seats - 1) // seats)
            slack = math.log((turns + 0.5) / race[seat])
            pressure = min(max(1 - slack, 0.0), 2.0)
            if turns < _fewest_turns(board, players, seat):
                slack = -np.inf
        evaluator.slack[seat], inputs[seat, 2 * WIDTH + 8] = slack, pressure


@inline_kernel
def slots_of(seat: int, players: int) -> int:
    """As a mask."""
    return (0x0F0F if players == 2 else 0xF) << 4 * seat


@kernel
def evaluate(
    evaluator: Evaluator,
    board: Board,
    players: int,
    player: int,
    turns_left: int,
    evaluation: Numbers,
) -> bool:
    """Judge a board of two or more seats, with `player` to roll. True if the game is over."""
    read_position(evaluator, board, players, player, turns_left)
    for seat in range(players):
        slots = slots_of(seat, players)
        pool(evaluator.table, evaluator.unit, evaluator.rows, slots, evaluator.inputs[seat])
    hidden = evaluator.hidden[players - 2].ctypes.data
    output = evaluator.output[players - 2].ctypes.data
    for seat in range(0, players, 2):
        inputs, signals = evaluator.inputs[seat].ctypes.data, evaluator.signals[seat].ctypes.data
        outputs, seats = evaluator.outputs[seat].ctypes.data, players - seat
        _layer(inputs, INPUTS, seats, INPUTS, hidden, HIDDEN, signals, HIDDEN, 0.0)
        _layer(signals, HIDDEN, seats, HIDDEN, output, LANES, outputs, LANES, -np.inf)
    return conclude(evaluator, board, players, turns_left, evaluation)


@kernel
def conclude(
    evaluator: Evaluator, board: Board, players: int, turns_left: int, evaluation: Numbers
) -> bool:
    """The last step of `evaluate`: from the net's `outputs` to chances."""
    for column in range(EVALUATION_SIZE):
        evaluation[column] = 0.0
    for seat in range(players):
        if seated(board, seat) and not evaluator.unfrozen[seat]:
            evaluation[seat], evaluation[STRENGTH + seat] = 1.0, DECISIVE
            return True

    total = 0.0
    for seat in range(players):
        if not seated(board, seat):
            continue
        race = evaluator.race[seat]
        strength = plain_strength(race)
        if stranded(board, players, seat):
            strength -= DECISIVE
        else:
            strength += worth_of_a_turn(race) * evaluator.outputs[seat, CORRECTION]
            evaluation[seat] = math.exp(strength)
            total += evaluation[seat]
        evaluation[STRENGTH + seat] = strength
    if not total:
        evaluation[DRAW] = 1.0
        return True
    for seat in range(players):
        evaluation[seat] /= total
        if evaluator.slack[seat] < np.inf:
            # The turns that a winner needs follow a log-logistic law.
            margin = evaluator.slack[seat] - evaluator.outputs[seat, LOG_TURNS]
            odds = math.exp(margin / math.exp(evaluator.outputs[seat, LOG_SPREAD]))
            evaluation[DRAW] += evaluation[seat] / (1 + odds)
            evaluation[seat] /= 1 + 1 / odds
    return turns_left <= 0

"""The two ends of the evaluator: each seat's race, and the chances that its net's outputs give.

A seat's strength starts from the lone-fence turns of its fences. A small net corrects it for all
that is in their way, and a softmax of the strengths gives the chances.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.tandem.pooling import WIDTH
from rollwright_core.ai.tandem.weights import (
    CORRECTION,
    LOG_SPREAD,
    LOG_TURNS,
    SHARPNESS,
    SHARPNESS_BY_RACE,
)
from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.games.tandem.kernels import (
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
_STEEPNESS = 4.0
# With more turns left than this, the limit is too remote to count.
_HORIZON = 1000

USUAL_RACE = 30

HOPEFUL, STRANDED, FINISHED, RESIGNED = range(4)


class Seats(NamedTuple):
    """What no play changes unless it freezes a fence."""

    waits: NDArray[np.int64]
    """How many turns come before the seat's own."""
    unfrozen: NDArray[np.int64]
    status: NDArray[np.int64]


class Readings(NamedTuple):
    """A row for each seat of each of many positions."""

    inputs: Floats
    outputs: Floats
    race: Numbers
    """The lone-fence turns of the seat's fences."""
    slack: Numbers
    """The log of the turns that the limit leaves the seat over its race; infinite if moot."""
    status: NDArray[np.int64]


@inline_kernel
def plain_strength(race: float) -> float:
    return -_STEEPNESS * math.sqrt(race)


@inline_kernel
def worth_of_a_turn(race: float) -> float:
    """The strength that a seat gains by saving one turn. The net's correction is in turns."""
    return _STEEPNESS / 2 / math.sqrt(race + 1)


@kernel
def _fewest_turns(board: Board, players: int, seat: int) -> int:
    fewest = 0
    for slot in range(SLOTS):
        colour, fence = slot >> 2, board[slot]
        if fence and owner(colour, players) == seat and not frozen(colour, fence):
            distance = min(to_edge(low_peg(fence), colour), to_edge(high_peg(fence), colour))
            fewest += 1 + (distance + LONGEST - 1) // LONGEST
    return fewest


@inline_kernel
def slots_of(seat: int, players: int) -> int:
    """As a mask."""
    return (0x0F0F if players == 2 else 0xF) << 4 * seat


@kernel
def read_seats(board: Board, players: int, player: int, seats: Seats) -> None:
    waiting = 0
    for offset in range(players):
        seat = player + offset - players * (player + offset >= players)
        left = 0
        for colour in range(seat, 4, colour_stride(players)):
            for slot in range(4 * colour, 4 * colour + 4):
                left += board[slot] != 0 and not frozen(colour, board[slot])
        status = RESIGNED
        if seated(board, seat):
            status = (
                FINISHED if not left else STRANDED if stranded(board, players, seat) else HOPEFUL
            )
        seats.waits[seat], seats.unfrozen[seat], seats.status[seat] = waiting, left, status
        waiting += status != RESIGNED


@inline_kernel
def read_races(
    lone: Floats,
    board: Board,
    players: int,
    turns_left: int,
    seats: Seats,
    readings: Readings,
    first: int,
) -> None:
    """Fill in a position's rows from `first`, but for the pooled inputs and the outputs."""
    race, waits, unfrozen = readings.race[first:], seats.waits, seats.unfrozen
    present = fences = 0
    for seat in range(players):
        alone = 0.0
        for colour in range(seat, 4, colour_stride(players)):
            for slot in range(4 * colour, 4 * colour + 4):
                alone += lone[colour, np.uint64(board[slot])]
        race[seat], readings.status[first + seat] = alone, seats.status[seat]
        present += seats.status[seat] != RESIGNED
        fences += unfrozen[seat]

    for seat in range(players):
        rival = 100.0
        for other in range(players):
            if other != seat and unfrozen[other]:
                rival = min(rival, race[other])
        own, inputs = math.sqrt(race[seat]), readings.inputs[first + seat]
        inputs[2 * WIDTH] = own / 3
        inputs[2 * WIDTH + 1] = math.sqrt(rival) - own
        inputs[2 * WIDTH + 2] = unfrozen[seat] / 4
        inputs[2 * WIDTH + 3] = unfrozen[seat] == 1
        inputs[2 * WIDTH + 4] = (fences - unfrozen[seat]) / 6
        inputs[2 * WIDTH + 5] = waits[seat] / present
        inputs[2 * WIDTH + 6] = players - present
        inputs[2 * WIDTH + 7] = players > 2 and bool(board[4 * (seat ^ 2)])
        slack, pressure = np.inf, 0.0
        if turns_left < _HORIZON and unfrozen[seat]:
            turns = max(0, (turns_left - waits[seat] + present - 1) // present)
            slack = math.log((turns + 0.5) / race[seat])
            pressure = min(max(1 - slack, 0.0), 2.0)
            if turns < _fewest_turns(board, players, seat):
                slack = -np.inf
        readings.slack[first + seat], inputs[2 * WIDTH + 8] = slack, pressure


@inline_kernel
def conclude(
    readings: Readings, first: int, players: int, turns_left: int, evaluation: Numbers
) -> bool:
    """From the outputs in a position's rows to its evaluation. True if the game is over."""
    for column in range(EVALUATION_SIZE):
        evaluation[column] = 0.0
    for seat in range(players):
        if readings.status[first + seat] == FINISHED:
            evaluation[seat], evaluation[STRENGTH + seat] = 1.0, DECISIVE
            return True

    leading = np.inf
    for seat in range(players):
        if readings.status[first + seat] == HOPEFUL:
            leading = min(leading, readings.race[first + seat])
    outputs, total = readings.outputs[first], 0.0
    sharpness = math.exp(outputs[SHARPNESS] + outputs[SHARPNESS_BY_RACE] * leading / USUAL_RACE)
    for seat in range(players):
        race, status = readings.race[first + seat], readings.status[first + seat]
        if status == STRANDED:
            evaluation[STRENGTH + seat] = plain_strength(race) - DECISIVE
        elif status == HOPEFUL:
            correction = readings.outputs[first + seat, CORRECTION]
            evaluation[STRENGTH + seat] = plain_strength(race) + worth_of_a_turn(race) * correction
            evaluation[seat] = math.exp(sharpness * evaluation[STRENGTH + seat])
            total += evaluation[seat]
    if not total:
        evaluation[DRAW] = 1.0
        return True
    for seat in range(players):
        evaluation[seat] /= total
        slack, outputs = readings.slack[first + seat], readings.outputs[first + seat]
        if slack < np.inf:
            # The turns that a winner needs follow a log-logistic law.
            odds = math.exp((slack - outputs[LOG_TURNS]) / math.exp(outputs[LOG_SPREAD]))
            evaluation[DRAW] += evaluation[seat] / (1 + odds)
            evaluation[seat] /= 1 + 1 / odds
    return turns_left <= 0

"""The inputs that Plakoto, Fevga and Long Nardi share: the race, and what blocks each checker.

`blocks` are the points on which a side may not land, and `kept` those where it wants to leave a
checker. Its other checkers are spares. All masks are in the side's own numbering.
"""

import math
from enum import auto

from rollwright_core.ai.backgammon.features import ESCAPES, ahead_of, buried, distances_of, over
from rollwright_core.ai.backgammon.gammon_prices import gammon_price
from rollwright_core.ai.backgammon.input_names import Inputs, for_each_point
from rollwright_core.ai.backgammon.planes import MASK_SIZE, write_mask
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.kernels import fastmath_kernel
from rollwright_core.compiling.masks import highest, lowest, population
from rollwright_core.games.backgammon.bits import Board, points_with
from rollwright_core.games.backgammon.kernels import HOME_POINTS, POINTS
from rollwright_core.games.backgammon.points import OFF


class Progress(Inputs):
    """What every net reads."""

    CHECKERS_OFF = auto()
    ANY_OFF = auto()
    PIPS = auto()
    PIPS_TO_HOME = auto()
    CROSSOVERS = auto()
    BACK_CHECKER = auto()
    ODD_TO_BEAR_OFF = auto()
    BACK_CHECKER_BLOCKED = auto()
    DICE_BLOCKED = auto()
    PRIME_AHEAD = auto()


class Mobility(Inputs):
    """Which dice the side can play, and for how long before it must give up a point or a pin."""

    CANNOT_PLAY_1 = auto()
    CANNOT_PLAY_2 = auto()
    CANNOT_PLAY_3 = auto()
    CANNOT_PLAY_4 = auto()
    CANNOT_PLAY_5 = auto()
    CANNOT_PLAY_6 = auto()
    SPARE_STEPS_1 = auto()
    SPARE_STEPS_2 = auto()
    SPARE_STEPS_3 = auto()
    SPARE_STEPS_4 = auto()
    SPARE_STEPS_5 = auto()
    SPARE_STEPS_6 = auto()
    ROLLS_BLOCKED = auto()
    TIMING = auto()
    STUCK_CHECKERS = auto()
    CONTAINMENT = auto()
    CHECKERS_CONTAINED = auto()
    PIPS_CONTAINED = auto()
    ESCAPES = auto()
    BURIED_CHECKERS = auto()
    GAMMON_PRICE = auto()


PROGRESS_NAMES = list(Progress.__members__)
MOBILITY_NAMES = [*for_each_point("DICE_BLOCKED_AT"), *Mobility.__members__]
PROGRESS_SIZE, MOBILITY_SIZE = len(PROGRESS_NAMES), len(MOBILITY_NAMES)


@fastmath_kernel
def dice_between(sources: int, targets: int) -> int:
    """How many of the six dice take a checker from one of `sources` to one of `targets`."""
    dice = 0
    for die in range(1, 7):
        dice += sources >> die & targets != 0
    return dice


@fastmath_kernel
def write_progress(board: Board, side: int, blocks: int, row: Floats, at: int) -> int:
    """Returns the side's pips."""
    free = points_with(board, side, 1) & POINTS
    back = highest(free | 1)
    distances = distances_of(board, side)
    pips, to_home, left = distances & 511, distances >> 9 & 511, distances >> 24
    prime, run = 0, blocks & (1 << back) - 1
    while run:
        prime, run = prime + 1, run & run >> 1
    playable = dice_between(free, POINTS & ~blocks) if to_home else 6
    row[at + Progress.CHECKERS_OFF] = over(15 - left, 8)
    row[at + Progress.ANY_OFF] = board[side + OFF] > 0
    row[at + Progress.PIPS] = over(pips, 180)
    row[at + Progress.PIPS_TO_HOME] = over(to_home, 120)
    row[at + Progress.CROSSOVERS] = over(distances >> 18 & 63, 20)
    row[at + Progress.BACK_CHECKER] = over(back, 24)
    row[at + Progress.ODD_TO_BEAR_OFF] = 0 if to_home else left & 1
    row[at + Progress.BACK_CHECKER_BLOCKED] = over(36 - ESCAPES[ahead_of(blocks, back), 0], 25)
    row[at + Progress.DICE_BLOCKED] = over(6 - playable, 3)
    row[at + Progress.PRIME_AHEAD] = over(min(prime, 6) ** 2, 20)
    return pips


@fastmath_kernel
def _write_dice(board: Board, side: int, blocks: int, kept: int, row: Floats, at: int) -> None:
    free, landings = points_with(board, side, 1) & POINTS, POINTS & ~blocks
    # Two masks to a word. Between them they count up to four spares on a point.
    low = free & ~kept | (points_with(board, side, 2) & POINTS) << 32
    high = points_with(board, side, 3) & POINTS | (points_with(board, side, 5) & POINTS) << 32
    for die in range(1, 7):
        starts = landings << die & POINTS
        row[at + Mobility.CANNOT_PLAY_1 + die - 1] = free > HOME_POINTS and free & starts == 0
        steps = 0
        for _ in range(3):
            both = starts | starts << 32
            steps += population(low & both) + population(high & both)
            starts &= starts << die
        row[at + Mobility.SPARE_STEPS_1 + die - 1] = math.sqrt(steps) / 3


@fastmath_kernel
def write_mobility(board: Board, side: int, blocks: int, kept: int, row: Floats, at: int) -> None:
    waiting = points_with(board, side, 1) & POINTS
    back = highest(waiting | 1)
    # The hardest point to leave, of those that a checker has still to pass.
    worst, trap = 36, 25
    for point in range(2, back + 1):
        escapes = ESCAPES[ahead_of(blocks, point), 0] & 63
        if escapes < worst and not blocks >> point & 1:
            worst, trap = escapes, point
    write_mask(0, row, at)
    rolls_blocked = timing = stuck = contained = pips_contained = 0
    while waiting:
        point = lowest(waiting)
        waiting &= waiting - 1
        count, ahead = board[side + point] & 15, ahead_of(blocks, point)
        escapes, dice = ESCAPES[ahead, 0] & 63, population(ahead >> 6)
        row[at + point - 1] = over(dice, 4)
        rolls_blocked += count * (36 - escapes)
        timing += (count - (kept >> point & 1)) * max(point - 3, 0) * escapes
        stuck += count * (dice >= 5)
        if point >= trap:
            contained += count
            pips_contained += count * (point - trap)
    at += MASK_SIZE
    _write_dice(board, side, blocks, kept, row, at)
    row[at + Mobility.ROLLS_BLOCKED] = over(rolls_blocked, 200)
    row[at + Mobility.TIMING] = math.sqrt(timing) / 60
    row[at + Mobility.STUCK_CHECKERS] = over(stuck, 5)
    row[at + Mobility.CONTAINMENT] = over((36 - worst) ** 2, 600)
    row[at + Mobility.CHECKERS_CONTAINED] = over(contained * (36 - worst), 180)
    row[at + Mobility.PIPS_CONTAINED] = math.sqrt(pips_contained * (36 - worst)) / 40
    row[at + Mobility.ESCAPES] = over(ESCAPES[ahead_of(blocks, back), 1] & 63, 24)
    row[at + Mobility.BURIED_CHECKERS] = over(buried(board, side), 12)
    row[at + Mobility.GAMMON_PRICE] = gammon_price(board, side) - 1

"""What Plakoto's nets see of a board. The side at offset 0 is about to roll.

A pin's worth is in its depth, and in how long its holder can wait before they must let it go.
"""

from enum import auto

from rollwright_core.ai.backgammon.features import over, race_lead
from rollwright_core.ai.backgammon.hitless_inputs import (
    MOBILITY_NAMES,
    MOBILITY_SIZE,
    PROGRESS_NAMES,
    PROGRESS_SIZE,
    dice_between,
    write_mobility,
    write_progress,
)
from rollwright_core.ai.backgammon.input_names import (
    PLANE_NAMES,
    Inputs,
    both_sides,
    for_each_point,
)
from rollwright_core.ai.backgammon.planes import (
    MASK_SIZE,
    PLANES_SIZE,
    checkers_left,
    pips,
    total_of,
    write_mask,
    write_planes,
)
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.kernels import fastmath_kernel
from rollwright_core.compiling.masks import highest, lowest, population
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_facing, points_with
from rollwright_core.games.backgammon.hitless import HEAD
from rollwright_core.games.backgammon.kernels import HOME_POINTS, POINTS
from rollwright_core.games.backgammon.points import BAR


class Quick(Inputs):
    PINNED_CHECKERS = auto()
    DEEPEST_PINNED = auto()
    WAITING_PIPS = auto()
    DIRECT_SHOTS = auto()
    DIRECT_SHOTS_AT_HOME = auto()
    BLOTS_TO_PIN = auto()
    DEEPEST_BLOT_TO_PIN = auto()
    POINTS_MADE = auto()
    POINTS_IN_THEIR_HOME = auto()


class Tactics(Inputs):
    """The first seven count rolls."""

    PINS = auto()
    PINS_AT_HOME = auto()
    PINS_OF_MOTHER = auto()
    DOUBLE_PINS = auto()
    DEPTH_OF_PINS = auto()
    POINTS_MADE = auto()
    UNSAFE_ROLLS = auto()
    UNSAFE_DICE = auto()
    WAITING_LEAD = auto()
    PIPS_BEHIND_PIN = auto()
    THREATS_TO_MOTHER = auto()


_QUICK = [*for_each_point("PINNED"), *PROGRESS_NAMES, *Quick.__members__]
_TACTICS = [*MOBILITY_NAMES, *for_each_point("CAN_PIN"), *Tactics.__members__]
QUICK_NAMES = [*PLANE_NAMES, *both_sides(_QUICK), "RACE_LEAD", "OVERLAP"]
ALL_NAMES = [*QUICK_NAMES, *both_sides(_TACTICS)]
_QUICK_SIZE, _TACTICS_SIZE, _QUICK_INPUTS = len(_QUICK), len(_TACTICS), len(QUICK_NAMES)

_near_mother = total_of(lambda point: int(1 < point <= 13))


@fastmath_kernel
def _masks(board: Board, side: int) -> tuple[int, int, int, int, int]:
    """The side's free and pinned checkers, and the other's blocks, blots and pinned checkers."""
    free, pinned = points_with(board, side, 1) & POINTS, POINTS & ~points_with(board, side, 0)
    blocks = points_facing(board, OPPONENT - side, 2) & POINTS | pinned
    blots = points_facing(board, OPPONENT - side, 1) & POINTS & ~blocks
    return free, pinned, blocks, blots, POINTS & ~points_facing(board, OPPONENT - side, 0)


@fastmath_kernel
def _waiting_pips(board: Board, side: int, pinned: int, pins: int) -> int:
    """How far the side's checkers can go without the one that holds its deepest pin."""
    waiting, still = pips(board, side) - checkers_left(board, side), pinned | pins & -pins
    while still:
        waiting -= lowest(still) - 1
        still &= still - 1
    return waiting


@fastmath_kernel
def _write_quick(board: Board, side: int, row: Floats, at: int) -> int:
    free, pinned, blocks, blots, pins = _masks(board, side)
    write_mask(pinned, row, at)
    total = write_progress(board, side, blocks, row, at + MASK_SIZE)
    at += MASK_SIZE + PROGRESS_SIZE
    made = points_with(board, side, 2) & POINTS | pins
    blots &= (1 << highest(free | 1)) - 1
    shots, at_home = dice_between(free, blots), dice_between(free, blots & HOME_POINTS)
    row[at + Quick.PINNED_CHECKERS] = over(population(pinned), 2)
    row[at + Quick.DEEPEST_PINNED] = over(highest(pinned | 1) ** 2, 300)
    row[at + Quick.WAITING_PIPS] = over(_waiting_pips(board, side, pinned, pins) * (pins > 0), 150)
    row[at + Quick.DIRECT_SHOTS] = over(shots * (12 - shots), 25)
    row[at + Quick.DIRECT_SHOTS_AT_HOME] = over(at_home * (12 - at_home), 25)
    row[at + Quick.BLOTS_TO_PIN] = over(population(blots), 3)
    row[at + Quick.DEEPEST_BLOT_TO_PIN] = over((BAR - lowest(blots | 1 << BAR)) ** 2, 300)
    row[at + Quick.POINTS_MADE] = over(population(made), 4)
    row[at + Quick.POINTS_IN_THEIR_HOME] = over(population(made >> 19), 3)
    return total


@fastmath_kernel
def write_quick(board: Board, row: Floats) -> None:
    """The board must be one on which the game goes on."""
    write_planes(board, 0, row, 0)
    write_planes(board, OPPONENT, row, PLANES_SIZE)
    mine = theirs = 0
    for index in range(2):
        at = 2 * PLANES_SIZE + index * _QUICK_SIZE
        mine, theirs = theirs, _write_quick(board, index * OPPONENT, row, at)
    backs = highest(points_with(board, 0, 1)) + highest(points_with(board, OPPONENT, 1))
    row[_QUICK_INPUTS - 2] = race_lead(mine, theirs)
    row[_QUICK_INPUTS - 1] = over(max(backs - BAR, 0), 24)


@fastmath_kernel
def _write_shots(board: Board, side: int, row: Floats, at: int) -> None:
    free, _, blocks, blots, pins = _masks(board, side)
    landings, two = POINTS & ~blocks, points_with(board, side, 2) & POINTS
    passed = (1 << lowest(points_facing(board, OPPONENT - side, 1) & POINTS | 1 << BAR)) - 1
    # A step from a spare to a safe point leaves no new blot, and lets no pin go.
    spares = free & (passed | ~two) & ~pins | two & pins | points_with(board, side, 3) & POINTS
    safe = (free | blots | passed) & landings
    shots = at_home = mother = doubles = depth = points_made = unsafe = 0
    for die in range(1, 7):
        for other in range(1, die + 1):
            first, second = free >> die & landings, free >> other & landings
            reached = first | second | (first >> other | second >> die) & landings
            both = spares >> die & spares >> other & landings
            safely = spares >> die & safe != 0 and spares >> other & safe != 0
            safely |= (spares >> die & landings) >> other & safe != 0
            safely |= (spares >> other & landings) >> die & safe != 0
            ways = 2
            if die == other:
                third = (first >> die & landings) >> die & landings
                reached |= third | third >> die & landings
                both, ways = two >> die & landings, 1
            pinning = reached & blots
            shots += ways * (pinning != 0)
            at_home += ways * (pinning & HOME_POINTS != 0)
            mother += ways * (pinning >> 1 & 1)
            doubles += ways * (pinning & pinning - 1 != 0)
            depth += ways * (BAR - lowest(pinning | 1 << BAR)) ** 2
            points_made += ways * (both & ~free != 0)
            unsafe += ways * (not safely and both == 0)
    row[at + Tactics.PINS] = over(shots, 24)
    row[at + Tactics.PINS_AT_HOME] = over(at_home, 18)
    row[at + Tactics.PINS_OF_MOTHER] = over(mother, 12)
    row[at + Tactics.DOUBLE_PINS] = over(doubles, 12)
    row[at + Tactics.DEPTH_OF_PINS] = over(depth, 6000)
    row[at + Tactics.POINTS_MADE] = over(points_made, 24)
    row[at + Tactics.UNSAFE_ROLLS] = over(unsafe, 24)
    row[at + Tactics.UNSAFE_DICE] = over(6 - dice_between(spares, safe), 4)


@fastmath_kernel
def write_tactics(board: Board, row: Floats) -> None:
    for index in range(2):
        side, at = index * OPPONENT, _QUICK_INPUTS + index * _TACTICS_SIZE
        free, pinned, blocks, blots, pins = _masks(board, side)
        write_mobility(board, side, blocks, pins, row, at)
        near = free >> 1 | free >> 2 | free >> 3
        write_mask((near | near >> 3) & blots, row, at + MOBILITY_SIZE)
        at += MOBILITY_SIZE + MASK_SIZE
        _write_shots(board, side, row, at)
        _, their_pinned, _, _, their_pins = _masks(board, OPPONENT - side)
        mine = _waiting_pips(board, side, pinned, pins)
        theirs = _waiting_pips(board, OPPONENT - side, their_pinned, their_pins)
        row[at + Tactics.WAITING_LEAD] = race_lead(theirs + 5, mine + 1) * (pins > 0)
        deepest, behind = lowest(pins | 1 << BAR), 0
        for point in range(deepest + 1, BAR):
            behind += (board[side + point] & 15) * (point - deepest)
        row[at + Tactics.PIPS_BEHIND_PIN] = over(behind, 100)
        last_few = 0 < board[OPPONENT - side + HEAD] <= 3
        row[at + Tactics.THREATS_TO_MOTHER] = over(last_few * _near_mother(board, side), 4)

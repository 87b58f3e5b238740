"""What the nets of Fevga and Long Nardi see of a board. The side at offset 0 is about to roll."""

from enum import auto

from rollwright_core.ai.backgammon.features import ESCAPES, ahead_of, over, race_lead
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
    total_of,
    write_mask,
    write_planes,
)
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.kernels import fastmath_kernel
from rollwright_core.compiling.masks import highest, lowest, population
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_with
from rollwright_core.games.backgammon.hitless import HEAD, ROW, for_opponent
from rollwright_core.games.backgammon.kernels import POINTS


class Quick(Inputs):
    POINTS_HELD = auto()
    POINTS_IN_THEIR_WAY = auto()
    POINTS_BY_THEIR_HEAD = auto()
    POINTS_IN_THEIR_HOME = auto()
    FRONT_CHECKER = auto()
    NONE_PAST_THEIR_HEAD = auto()
    CHECKERS_IN_FIRST_HALF = auto()
    HEAD_BLOCKED = auto()
    DICE_WITHOUT_SPARE = auto()


class Tactics(Inputs):
    DICE_TO_TAKE_POINT = auto()
    DICE_TO_LENGTHEN_ROW = auto()
    HEAD_CONTAINED = auto()


_QUICK = [*PROGRESS_NAMES, *Quick.__members__]
_TACTICS = [*MOBILITY_NAMES, *for_each_point("CAN_TAKE"), *Tactics.__members__]
QUICK_NAMES = [*PLANE_NAMES, *both_sides(_QUICK), "RACE_LEAD", "CONTACT"]
ALL_NAMES = [*QUICK_NAMES, *both_sides(_TACTICS)]
_QUICK_SIZE, _TACTICS_SIZE, _QUICK_INPUTS = len(_QUICK), len(_TACTICS), len(QUICK_NAMES)

_in_first_half = total_of(lambda point: int(point > 12))


@fastmath_kernel
def _masks(board: Board, side: int) -> tuple[int, int, int, int]:
    """The side's points, the other's, those that the other has still to pass, and the spares."""
    held = points_with(board, side, 1) & POINTS
    theirs = points_with(board, OPPONENT - side, 1) & POINTS
    their_way = for_opponent((1 << highest(theirs | 1)) - 1)
    spares = held & ~their_way | points_with(board, side, 2) & POINTS
    return held, for_opponent(theirs), their_way, spares


@fastmath_kernel
def _write_quick(board: Board, side: int, row: Floats, at: int) -> int:
    held, blocks, their_way, spares = _masks(board, side)
    pips = write_progress(board, side, blocks, row, at)
    at += PROGRESS_SIZE
    on_their_head = min(board[OPPONENT - side + HEAD] & 15, 4)
    row[at + Quick.POINTS_HELD] = over(population(held), 8)
    row[at + Quick.POINTS_IN_THEIR_WAY] = over(population(held & their_way), 6)
    row[at + Quick.POINTS_BY_THEIR_HEAD] = over(population(held & ROW << 6) * on_their_head, 12)
    row[at + Quick.POINTS_IN_THEIR_HOME] = over(population(held & ROW << 13), 4)
    row[at + Quick.FRONT_CHECKER] = over(lowest(held | 1 << HEAD), 12)
    row[at + Quick.NONE_PAST_THEIR_HEAD] = held & (1 << 12) - 1 == 0
    row[at + Quick.CHECKERS_IN_FIRST_HALF] = over(_in_first_half(board, side), 8)
    row[at + Quick.HEAD_BLOCKED] = over(population(blocks & ROW << 18) * (held >> HEAD), 3)
    row[at + Quick.DICE_WITHOUT_SPARE] = over(6 - dice_between(spares, POINTS & ~blocks), 3)
    return pips


@fastmath_kernel
def write_quick(board: Board, row: Floats) -> None:
    """The board must be one on which nobody has won."""
    write_planes(board, 0, row, 0)
    write_planes(board, OPPONENT, row, PLANES_SIZE)
    mine = theirs = 0
    for index in range(2):
        at = 2 * PLANES_SIZE + index * _QUICK_SIZE
        mine, theirs = theirs, _write_quick(board, index * OPPONENT, row, at)
    backs = highest(points_with(board, 0, 1)), highest(points_with(board, OPPONENT, 1))
    row[_QUICK_INPUTS - 2] = race_lead(mine, theirs)
    row[_QUICK_INPUTS - 1] = over(max(backs[0] - 12, 0) + max(backs[1] - 12, 0), 16)


@fastmath_kernel
def write_tactics(board: Board, row: Floats) -> None:
    for index in range(2):
        side, at = index * OPPONENT, _QUICK_INPUTS + index * _TACTICS_SIZE
        held, blocks, their_way, spares = _masks(board, side)
        kept, vacant = held & their_way, their_way & ~held & ~blocks
        write_mobility(board, side, blocks, kept, row, at)
        near = spares >> 1 | spares >> 2 | spares >> 3
        write_mask((near | near >> 3) & vacant, row, at + MOBILITY_SIZE)
        # A row runs along the other side's path, so it is found in their numbering.
        taken = for_opponent(kept)
        below, above = taken >> 1, taken << 1
        ends = for_opponent(below & (below >> 1 | above) | above & above << 1)
        at += MOBILITY_SIZE + MASK_SIZE
        row[at + Tactics.DICE_TO_TAKE_POINT] = over(dice_between(spares, vacant), 4)
        row[at + Tactics.DICE_TO_LENGTHEN_ROW] = over(dice_between(spares, vacant & ends), 3)
        shut = 36 - (ESCAPES[ahead_of(blocks, HEAD), 0] & 63)
        row[at + Tactics.HEAD_CONTAINED] = over(shut * (board[side + HEAD] & 15), 120)

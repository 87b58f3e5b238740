"""What each unfrozen fence sees around it, as rows of a table of learned vectors.

All is seen from the fence's own colour, with left and right alike, so one table serves every seat.
A fence's *lead* peg is the one nearer its finish line, or else the one with the clearer way ahead.
A peg's *lane* is its row or column to the finish line, and its *berth* is where the lane ends.
"""

from bisect import bisect_right
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine_service.compiling.kernels import (
    inline_kernel,
    kernel,
)
from engine_service.compiling.masks import highest, lowest
from engine_service.games.tandem.kernels import (
    COLUMNS,
    LAST,
    NORTHWARD,
    ROWS,
    SLOTS,
    WESTWARD,
    WHOLE_LINE,
    Board,
    free_above,
    free_below,
    frozen,
    high_peg,
    length_of,
    low_peg,
    open_holes,
    owner,
    pairs_in,
    span,
    to_edge,
)

Rows = NDArray[np.int32]
"""For each slot: how many rows its fence has (0 if frozen or absent), and then the rows."""
ROWS_WIDTH = 32

# A neighbour is placed by the offset of its lead peg, exactly if near and in bands further off.
_AHEAD_BANDS = (-6, -3, -1, 0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 16)
_BESIDE_BANDS = (0, 1, 2, 3, 4, 5, 6, 7)
_CROSSING_BANDS = (-12, -9, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7)
_OFFSETS = 2 * LAST + 1
_UPRIGHT, _REAR_LEFT, _REAR_RIGHT = 0, 2, 4
_POSES = 6
"""Where a neighbour's other peg stands, as the neighbour sees it; and 1 more if it is far off."""
_PARTNER = 4
"""Relations 0 to 3 count colours clockwise; this one is a player's own opposite colour."""

# Each fence takes one row from each of these blocks of the table, and one for each neighbour.
_STANCE = 0  # its distance from the finish, whether it stands upright, and its length
_PLACE = _STANCE + 25 * 2 * 6  # how near the side of the board it is
_SEAT = _PLACE + 13 * 5  # the number of players, its owner's wait for the die, and fences left
_ROOM = _SEAT + 3 * 4 * 8  # the room that frozen fences leave on its finish line
_LANE = _ROOM + 4 * 13 * 6  # the first obstacle ahead of the lead peg
_SIDES = _LANE + 12 * 4 * 4 + 1  # the free holes to either side of the lead peg
_DETOURS = _SIDES + 2 * 7 * 7  # how many dice would step aside into a clear lane
_BERTH = _DETOURS + 2 * 7 * 7  # how many dice would freeze it at its berth, now and for good
_OTHER_BERTHS = _BERTH + 5 * 8 * 8  # how many dice would step aside towards a roomy berth
_REAR = _OTHER_BERTHS + 5 * 8 * 7  # the free holes ahead of the other peg, and beside it
_REAR_BERTH = _REAR + 2 * 7 * 7
_NEIGHBOUR = _REAR_BERTH + 5 * 9
BLOCKS = (
    _STANCE,
    _PLACE,
    _SEAT,
    _ROOM,
    _LANE,
    _SIDES,
    _DETOURS,
    _BERTH,
    _OTHER_BERTHS,
    _REAR,
    _REAR_BERTH,
)
_OWN_ROWS = len(BLOCKS)
MOST_ROWS = _OWN_ROWS + SLOTS - 1


def _neighbour_rows() -> NDArray[np.int16]:
    """By relation, the neighbour's pose, and offset. 0 is too far to matter."""
    rows = np.zeros((_PARTNER + 1, _POSES, _OFFSETS, _OFFSETS), np.int16)
    numbers: dict[tuple[int, ...], int] = {}
    for relation, ahead, right in product(range(_PARTNER + 1), range(-6, 16), range(-12, 13)):
        bands = _CROSSING_BANDS if relation % 2 else _BESIDE_BANDS
        # Crossing fences are alike but for the side that they come from.
        mirrored = relation == 3 if relation % 2 else right < 0
        kind, side = 1 if relation % 2 else relation, -right if mirrored else right
        if bands[0] <= side < bands[-1]:
            key = (kind, bisect_right(_AHEAD_BANDS, ahead), bisect_right(bands, side))
            row = _NEIGHBOUR + _POSES * numbers.setdefault(key, len(numbers))
            poses = (0, 1, 4, 5, 2, 3) if mirrored else range(_POSES)
            rows[relation, :, LAST + ahead, LAST + right] = np.add(row, poses)
    return rows.reshape(-1)


NEIGHBOURS = _neighbour_rows()
"""Kernels take it as an argument, since it is too large to be a constant on a GPU."""
TABLE_ROWS = int(NEIGHBOURS.max()) + 1

_STAGES = np.array([bisect_right((1, 4, 7, 13), distance) for distance in range(LAST + 1)])
_BITS = np.array([bits.bit_count() for bits in range(64)])
_REVERSED = np.array([int(f"{bits:06b}"[::-1], 2) for bits in range(64)])
_LEAD, _POSE = ROWS_WIDTH - 2, ROWS_WIDTH - 1
"""Spare columns, in which the first pass leaves notes for the second."""


@inline_kernel
def _split(colour: int, hole: int) -> tuple[int, int]:
    """The hole's lane, and its place in the lane."""
    return (hole >> 5, hole & 31) if colour & 1 else (hole & 31, hole >> 5)


@inline_kernel
def _way_ahead(board: Board, colour: int, peg: int, lifted: int) -> int:
    """How many holes are free ahead of the peg, or `LAST` if all are."""
    lane, at = _split(colour, peg)
    taken = board[(ROWS if colour & 1 else COLUMNS) + lane] & ~lifted
    if colour & 2:
        return min(LAST, 63 - highest(taken << 63 - at << 1 | 1))
    return lowest(taken >> at + 1 | 1 << LAST)


@inline_kernel
def _rank(board: Board, colour: int, distance: int) -> int:
    """The mask of the line that lies across the colour's way, this far from its finish."""
    at = distance if colour & 2 else LAST - distance
    return int(board[(COLUMNS if colour & 1 else ROWS) + at])


@inline_kernel
def _room(taken: int, lane: int) -> int:
    """How many dice would freeze a fence from this berth; 7 if the berth is taken."""
    return 7 if taken >> lane & 1 else max(free_above(taken, lane), free_below(taken, lane))


@inline_kernel
def _sidesteps(wanted: int, lane: int, below: int, above: int) -> int:
    """How many dice can put a peg in a wanted lane, given the free holes on either side."""
    dice = wanted >> lane + 1 & (1 << above) - 1
    return int(_BITS[dice | _REVERSED[wanted << 6 >> lane & 63] & (1 << below) - 1])


@inline_kernel
def _roomy(holes: int) -> int:
    """The berths with four more open holes to one side."""
    runs = holes & holes >> 1
    runs &= runs >> 2 & holes >> 4
    return runs | runs << 4


@inline_kernel
def _slot_at(board: Board, x: int, y: int) -> int:
    found = 0
    for slot in range(SLOTS):
        fence = board[slot]
        dx, dy = x - (fence & 31), y - (fence >> 5 & 31)
        along, aside = (dy, dx) if fence >> 13 else (dx, dy)
        found += slot * ((fence != 0) & (aside == 0) & (along >= 0) & (along <= length_of(fence)))
    return found


@inline_kernel
def _obstacle(
    board: Board, players: int, colour: int, peg: int, way: int, unfrozen: NDArray[np.int64]
) -> int:
    """How far ahead it is, how wide, and how likely to stay."""
    lane, distance = _split(colour, peg)[0], to_edge(peg, colour) - way - 1
    gaps = ~_rank(board, colour, distance) & WHOLE_LINE
    width = min(free_above(gaps, lane), free_below(gaps, lane), 3)
    at = distance if colour & 2 else LAST - distance
    slot = _slot_at(board, at, lane) if colour & 1 else _slot_at(board, lane, at)
    keeper = owner(slot >> 2, players)
    if frozen(slot >> 2, board[slot]):
        kind = 0
    elif keeper == owner(colour, players):
        kind = 1
    else:
        kind = 2 if unfrozen[keeper] > 1 else 3
    return 1 + (min(way, 11) * 4 + width) * 4 + kind


@inline_kernel
def _look_around(
    board: Board, players: int, slot: int, holes: int, unfrozen: NDArray[np.int64], rows: Rows
) -> None:
    colour, fence = slot >> 2, board[slot]
    upright = int(fence >> 13 != colour & 1)
    in_lane, in_rank = (span(fence), 0) if upright else (0, span(fence))
    lead, rear = low_peg(fence), high_peg(fence)
    way, rear_way = (
        _way_ahead(board, colour, lead, in_lane),
        _way_ahead(board, colour, rear, in_lane),
    )
    if upright:
        swap = colour < 2
    elif way != rear_way:
        swap = rear_way > way
    else:
        swap = _split(colour, lead)[0] + _split(colour, rear)[0] < LAST
    if swap:
        lead, rear, way, rear_way = rear, lead, rear_way, way

    lane, distance = _split(colour, lead)[0], to_edge(lead, colour)
    stage = _STAGES[distance]
    beside = _rank(board, colour, distance) & ~in_rank
    below, above = free_below(beside, lane), free_above(beside, lane)
    ahead = 0
    for holes_on in range(1, 5):
        ahead |= _rank(board, colour, max(distance - holes_on, 0))
    line = _rank(board, colour, 0) & ~((distance == 0) << lane)
    lasting = _room(~holes & WHOLE_LINE, lane)
    blocked = way < distance

    rows[slot, 1] = _STANCE + (distance * 2 + upright) * 6 + length_of(fence) - 1
    rows[slot, 2] = _PLACE + min(lane, LAST - lane) * 5 + stage
    rows[slot, 3] = _LANE + (
        _obstacle(board, players, colour, lead, way, unfrozen) if blocked else 0
    )
    rows[slot, 4] = _SIDES + ((distance == 0) * 7 + min(below, above)) * 7 + max(below, above)
    detours = _sidesteps(~ahead, lane, below, above)
    rows[slot, 5] = _DETOURS + ((distance < 7) * 7 + min(way, 6)) * 7 + detours
    rows[slot, 6] = _BERTH + (stage * 8 + lasting) * 8 + _room(line, lane)
    berths = _sidesteps(_roomy(holes), lane, below, above)
    rows[slot, 7] = _OTHER_BERTHS + (stage * 8 + lasting) * 7 + berths

    rear_lane = _split(colour, rear)[0]
    beside = _rank(board, colour, to_edge(rear, colour)) & ~in_rank
    free = max(free_below(beside, rear_lane), free_above(beside, rear_lane))
    rows[slot, 8] = _REAR + (upright * 7 + min(rear_way, 6)) * 7 + free
    rows[slot, 9] = _REAR_BERTH + stage * 9 + (8 if upright else _room(line, rear_lane))
    on_right = (rear_lane > lane) == (colour in (NORTHWARD, WESTWARD))
    pose = _UPRIGHT if upright else _REAR_RIGHT if on_right else _REAR_LEFT
    rows[slot, _LEAD], rows[slot, _POSE] = lead, pose + (length_of(fence) > 3)


@inline_kernel
def _meet_neighbours(
    neighbours: NDArray[np.int16], players: int, colour: int, moving: int, rows: Rows
) -> None:
    sign = -1 if colour & 2 else 1
    per_x, per_y = (sign * _OFFSETS, -sign) if colour & 1 else (sign, sign * _OFFSETS)
    for slot in range(4 * colour, 4 * colour + 4):
        if not moving >> slot & 1:
            continue
        lead, count = rows[slot, _LEAD], _OWN_ROWS
        centre = LAST * _OFFSETS + LAST - per_x * (lead & 31) - per_y * (lead >> 5)
        others = moving & ~(1 << slot)
        while others:
            other = lowest(others)
            others &= others - 1
            relation = (other >> 2) - colour & 3
            if relation == 2 and players == 2:
                relation = _PARTNER
            peg = rows[other, _LEAD]
            sheet = (relation * _POSES + rows[other, _POSE]) * _OFFSETS * _OFFSETS
            row = neighbours[np.uint64(sheet + centre + per_x * (peg & 31) + per_y * (peg >> 5))]
            rows[slot, np.uint64(count + 1)] = row
            count += row != 0
        rows[slot, 0] = count


@kernel
def describe(
    neighbours: NDArray[np.int16],
    board: Board,
    players: int,
    waits: NDArray[np.int64],
    unfrozen: NDArray[np.int64],
    rows: Rows,
) -> None:
    """Fill in `rows`, given each player's turns to wait for the die, and fences left to finish."""
    moving = 0
    for slot in range(SLOTS):
        rows[slot, 0] = 0
        moving |= (board[slot] != 0 and not frozen(slot >> 2, board[slot])) << slot
    for colour in range(4):
        left = _BITS[moving >> 4 * colour & 15]
        if not left:
            continue
        player = owner(colour, players)
        holes = open_holes(board, colour)
        roomy, berths = _roomy(holes), 0
        while roomy:
            roomy &= roomy - 1
            berths += 1
        spare = max(0, min(pairs_in(holes) - left, 5))
        for slot in range(4 * colour, 4 * colour + 4):
            if moving >> slot & 1:
                _look_around(board, players, slot, holes, unfrozen, rows)
                rows[slot, 10] = (
                    _SEAT + ((players - 2) * 4 + waits[player]) * 8 + unfrozen[player] - 1
                )
                rows[slot, 11] = _ROOM + ((left - 1) * 13 + berths // 2) * 6 + spare
    for colour in range(4):
        _meet_neighbours(neighbours, players, colour, moving, rows)

"""What each unfrozen fence sees around it, as rows of a table of learned vectors.

All is seen from the fence's own colour, with left and right alike, so one table serves every seat.
A fence's *lead* peg is the one nearer its finish line, or else the one with the clearer way ahead.
A peg's *lane* is its row or column to the finish line, and its *berth* is where the lane ends.
"""

from bisect import bisect_right

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.tandem.table import (
    BERTH,
    DETOURS,
    HOLES,
    LANE,
    LEAD,
    NO_ROW,
    OFFSETS,
    OTHER_BERTHS,
    OWN_ROWS,
    PARTNER,
    PLACE,
    POSE,
    POSES,
    REAR,
    REAR_BERTH,
    REAR_LEFT,
    REAR_RIGHT,
    ROOM,
    SEAT,
    SIDES,
    STANCE,
    UPRIGHT,
    Rows,
)
from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.compiling.masks import highest, lowest
from rollwright_core.games.tandem.kernels import (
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

_STAGES = np.array([bisect_right((1, 4, 7, 13), distance) for distance in range(LAST + 1)])
_BITS = np.array([bits.bit_count() for bits in range(64)])
_REVERSED = np.array([int(f"{bits:06b}"[::-1], 2) for bits in range(64)])

SEEN_ROWS = 9
"""How many of a fence's own rows can change while no fence freezes."""
SIGHTS = 6
"""How many rectangles hold all the holes that those rows depend on."""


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
    board: Board, players: int, slot: int, unfrozen: NDArray[np.int64], rows: Rows
) -> None:
    colour, fence, holes = slot >> 2, board[slot], rows[slot, HOLES]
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

    rows[slot, 1] = STANCE + (distance * 2 + upright) * 6 + length_of(fence) - 1
    rows[slot, 2] = PLACE + min(lane, LAST - lane) * 5 + stage
    rows[slot, 3] = LANE + (
        _obstacle(board, players, colour, lead, way, unfrozen) if blocked else 0
    )
    rows[slot, 4] = SIDES + ((distance == 0) * 7 + min(below, above)) * 7 + max(below, above)
    detours = _sidesteps(~ahead, lane, below, above)
    rows[slot, 5] = DETOURS + ((distance < 7) * 7 + min(way, 6)) * 7 + detours
    rows[slot, 6] = BERTH + (stage * 8 + lasting) * 8 + _room(line, lane)
    berths = _sidesteps(_roomy(holes), lane, below, above)
    rows[slot, 7] = OTHER_BERTHS + (stage * 8 + lasting) * 7 + berths

    rear_lane = _split(colour, rear)[0]
    beside = _rank(board, colour, to_edge(rear, colour)) & ~in_rank
    free = max(free_below(beside, rear_lane), free_above(beside, rear_lane))
    rows[slot, 8] = REAR + (upright * 7 + min(rear_way, 6)) * 7 + free
    rows[slot, 9] = REAR_BERTH + stage * 9 + (8 if upright else _room(line, rear_lane))
    on_right = (rear_lane > lane) == (colour in (NORTHWARD, WESTWARD))
    pose = UPRIGHT if upright else REAR_RIGHT if on_right else REAR_LEFT
    rows[slot, LEAD], rows[slot, POSE] = lead, pose + (length_of(fence) > 3)


@kernel
def look_around(
    board: Board, players: int, slots: int, unfrozen: NDArray[np.int64], rows: Rows
) -> None:
    """Fill in the `SEEN_ROWS`, `LEAD` and `POSE` of each slot in a mask, given its `HOLES`."""
    while slots:
        _look_around(board, players, lowest(slots), unfrozen, rows)
        slots &= slots - 1


@inline_kernel
def _between(first: int, last: int) -> int:
    return (2 << last) - (1 << max(first, 0))


@kernel
def list_sights(board: Board, slot: int, lead: int, sights: NDArray[np.int32]) -> None:
    """Where `look_around` looked. A rectangle is a mask of `x` and a mask of `y`."""
    colour, fence = slot >> 2, board[slot]
    upright = fence >> 13 != colour & 1
    in_lane, in_rank = (span(fence), 0) if upright else (0, span(fence))
    rear = low_peg(fence) + high_peg(fence) - lead
    lane, distance = _split(colour, lead)[0], to_edge(lead, colour)
    rear_lane, rear_distance = _split(colour, rear)[0], to_edge(rear, colour)
    stop = max(0, distance - _way_ahead(board, colour, lead, in_lane) - 1)
    rear_stop = max(0, rear_distance - _way_ahead(board, colour, rear, in_lane) - 1)
    beside = _rank(board, colour, distance) & ~in_rank
    below, above = free_below(beside, lane), free_above(beside, lane)
    rectangles = (
        (lane - below - 1, lane + above + 1, max(0, distance - 4), distance),
        (lane, lane, stop, distance),
        (lane - 3, lane + 3, stop, stop),
        (rear_lane, rear_lane, rear_stop, rear_distance),
        (rear_lane - 6, rear_lane + 6, rear_distance, rear_distance),
        (min(lane, rear_lane) - 6, max(lane, rear_lane) + 6, 0, 0),
    )
    for index in range(SIGHTS):
        left, right, near, far = rectangles[index]
        ranks = _between(near, far) if colour & 2 else _between(LAST - far, LAST - near)
        sights[colour & 1, index * SLOTS + slot] = _between(left, right)
        sights[~colour & 1, index * SLOTS + slot] = ranks


@inline_kernel
def neighbour_row(
    neighbours: NDArray[np.int16], players: int, slot: int, other: int, rows: Rows
) -> int:
    """The row that the slot's fence takes for the other's, given `LEAD` and `POSE` of both."""
    colour, lead, peg = slot >> 2, rows[slot, LEAD], rows[other, LEAD]
    sign = -1 if colour & 2 else 1
    per_x, per_y = (sign * OFFSETS, -sign) if colour & 1 else (sign, sign * OFFSETS)
    relation = (other >> 2) - colour & 3
    relation += (PARTNER - 2) * ((relation == 2) & (players == 2))
    centre = ((relation * POSES + rows[other, POSE]) * OFFSETS + LAST) * OFFSETS + LAST
    offset = per_x * ((peg & 31) - (lead & 31)) + per_y * ((peg >> 5) - (lead >> 5))
    return int(neighbours[np.uint64(centre + offset)])


@kernel
def describe(
    neighbours: NDArray[np.int16],
    board: Board,
    players: int,
    waits: NDArray[np.int64],
    unfrozen: NDArray[np.int64],
    rows: Rows,
) -> int:
    """Fill in `rows`, given each player's turns to wait for the die, and fences left to finish.

    Returns the mask of the slots that have any.
    """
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
                rows[slot, HOLES] = holes
                rows[slot, 10] = (
                    SEAT + ((players - 2) * 4 + waits[player]) * 8 + unfrozen[player] - 1
                )
                rows[slot, 11] = ROOM + ((left - 1) * 13 + berths // 2) * 6 + spare
    look_around(board, players, moving, unfrozen, rows)
    for slot in range(SLOTS):
        if moving >> slot & 1:
            count, others = OWN_ROWS, moving & ~(1 << slot)
            while others:
                row = neighbour_row(neighbours, players, slot, lowest(others), rows)
                rows[slot, np.uint64(count + 1)] = row
                count += row != NO_ROW
                others &= others - 1
            rows[slot, 0] = count
    return moving

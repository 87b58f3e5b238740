"""What each row of the table of learned vectors stands for. `features` explains the words."""

from bisect import bisect_right
from itertools import product

import numpy as np
from numpy.typing import NDArray

from rollwright_core.games.tandem.kernels import LAST, SLOTS

Rows = NDArray[np.int32]
"""For each slot: how many rows its fence has (0 if frozen or absent), and then the rows."""
ROWS_WIDTH = 32
HOLES, LEAD, POSE = range(ROWS_WIDTH - 3, ROWS_WIDTH)
"""Spare columns: the open holes of the fence's finish line, its lead peg, and its pose."""
NO_ROW = 0
"""The stance of a frozen fence, which takes no rows."""

# A neighbour is placed by the offset of its lead peg, exactly if near and in bands further off.
_AHEAD_BANDS = (-6, -3, -1, 0, 1, 2, 3, 4, 5, 6, 7, 9, 12, 16)
_BESIDE_BANDS = (0, 1, 2, 3, 4, 5, 6, 7)
_CROSSING_BANDS = (-12, -9, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7)
OFFSETS = 2 * LAST + 1
UPRIGHT, REAR_LEFT, REAR_RIGHT = 0, 2, 4
POSES = 6
"""Where a neighbour's other peg stands, as the neighbour sees it; and 1 more if it is far off."""
PARTNER = 4
"""Relations 0 to 3 count colours clockwise; this one is a player's own opposite colour."""

# Each fence takes one row from each of these blocks of the table, and one for each neighbour.
STANCE = 0  # its distance from the finish, whether it stands upright, and its length
PLACE = STANCE + 25 * 2 * 6  # how near the side of the board it is
SEAT = PLACE + 13 * 5  # the number of players, its owner's wait for the die, and fences left
ROOM = SEAT + 3 * 4 * 8  # the room that frozen fences leave on its finish line
LANE = ROOM + 4 * 13 * 6  # the first obstacle ahead of the lead peg
SIDES = LANE + 12 * 4 * 4 + 1  # the free holes to either side of the lead peg
DETOURS = SIDES + 2 * 7 * 7  # how many dice would step aside into a clear lane
BERTH = DETOURS + 2 * 7 * 7  # how many dice would freeze it at its berth, now and for good
OTHER_BERTHS = BERTH + 5 * 8 * 8  # how many dice would step aside towards a roomy berth
REAR = OTHER_BERTHS + 5 * 8 * 7  # the free holes ahead of the other peg, and beside it
REAR_BERTH = REAR + 2 * 7 * 7
_NEIGHBOUR = REAR_BERTH + 5 * 9
BLOCKS = (
    STANCE,
    PLACE,
    SEAT,
    ROOM,
    LANE,
    SIDES,
    DETOURS,
    BERTH,
    OTHER_BERTHS,
    REAR,
    REAR_BERTH,
)
OWN_ROWS = len(BLOCKS)
MOST_ROWS = OWN_ROWS + SLOTS - 1


def _neighbour_rows() -> NDArray[np.int16]:
    """By relation, the neighbour's pose, and offset. `NO_ROW` is too far to matter."""
    rows = np.zeros((PARTNER + 1, POSES, OFFSETS, OFFSETS), np.int16)
    numbers: dict[tuple[int, ...], int] = {}
    for relation, ahead, right in product(range(PARTNER + 1), range(-6, 16), range(-12, 13)):
        bands = _CROSSING_BANDS if relation % 2 else _BESIDE_BANDS
        # Crossing fences are alike but for the side that they come from.
        mirrored = relation == 3 if relation % 2 else right < 0
        kind, side = 1 if relation % 2 else relation, -right if mirrored else right
        if bands[0] <= side < bands[-1]:
            key = (kind, bisect_right(_AHEAD_BANDS, ahead), bisect_right(bands, side))
            row = _NEIGHBOUR + POSES * numbers.setdefault(key, len(numbers))
            poses = (0, 1, 4, 5, 2, 3) if mirrored else range(POSES)
            rows[relation, :, LAST + ahead, LAST + right] = np.add(row, poses)
    return rows.reshape(-1)


NEIGHBOURS = _neighbour_rows()
"""Kernels take it as an argument, since it is too large to be a constant on a GPU."""
TABLE_ROWS = int(NEIGHBOURS.max()) + 1

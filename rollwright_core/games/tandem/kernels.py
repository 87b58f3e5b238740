"""Tandem's rules, compiled. The service and the AI both play through these kernels.

All is integers:

- A hole is `x | y << 5`.
- A fence is `its south or west peg | length << 10 | upright << 13`. 0 is no fence.
- A play is `lifted peg | new hole << 10 | anchor << 20 | slot << 30`.
- A board is one array: a fence in each of 16 slots (four a colour), then a bit mask of the taken
  holes of each row, then of each column.
"""

import numpy as np
from numpy.typing import NDArray

from rollwright_core.compiling.kernels import (
    inline_kernel,
    kernel,
)

Board = NDArray[np.int32]
Plays = NDArray[np.int64]

LAST = 24
"""The highest `x` or `y`."""
LONGEST = 6
SLOTS = 16
ROWS = SLOTS
COLUMNS = ROWS + LAST + 1
BOARD_SIZE = COLUMNS + LAST + 1
WHOLE_LINE = (1 << LAST + 1) - 1
MAX_PLAYS = 64

ALL_FENCES = [
    x | y << 5 | length << 10 | upright << 13
    for y in range(LAST + 1)
    for x in range(LAST + 1)
    for upright, along in enumerate((x, y))
    for length in range(1, min(LONGEST, LAST - along) + 1)
]

NORTHWARD, EASTWARD, SOUTHWARD, WESTWARD = range(4)
"""Numbered so that each colour's own number is the way to its finish line."""

ONGOING = -1
ALL_STRANDED = -2

_FREE_ABOVE = np.array([((bits | 64) & -(bits | 64)).bit_length() - 1 for bits in range(64)])
_FREE_BELOW = np.array([6 - bits.bit_length() for bits in range(64)])


@inline_kernel
def low_peg(fence: int) -> int:
    return fence & 1023


@inline_kernel
def length_of(fence: int) -> int:
    return fence >> 10 & 7


@inline_kernel
def high_peg(fence: int) -> int:
    return low_peg(fence) + (length_of(fence) << 5 * (fence >> 13))


@inline_kernel
def fence_between(peg: int, other: int) -> int:
    low, gap = min(peg, other), abs(peg - other)
    return low | gap << 10 if gap < 32 else low | gap << 5 | 1 << 13


@inline_kernel
def step(direction: int) -> int:
    """What to add to a hole to reach its neighbour."""
    size = 1 if direction & 1 else 32
    return -size if direction & 2 else size


@inline_kernel
def to_edge(hole: int, direction: int) -> int:
    """How far the edge is. With a colour as the direction, how far its finish line is."""
    along = hole & 31 if direction & 1 else hole >> 5
    return along if direction & 2 else LAST - along


@inline_kernel
def frozen(colour: int, fence: int) -> bool:
    return to_edge(low_peg(fence), colour) + to_edge(high_peg(fence), colour) == 0


@inline_kernel
def span(fence: int) -> int:
    """The fence's holes, as a mask over its own row or column."""
    first = fence >> 5 & 31 if fence >> 13 else fence & 31
    return (2 << length_of(fence)) - 1 << first


@inline_kernel
def toggle(board: Board, fence: int) -> None:
    """Mark the fence's holes as taken if they were free, and as free if they were taken."""
    x, y = fence & 31, fence >> 5 & 31
    if fence >> 13:
        own, across, bit = COLUMNS + x, ROWS + y, 1 << x
    else:
        own, across, bit = ROWS + y, COLUMNS + x, 1 << y
    board[own] ^= span(fence)
    for line in range(across, across + length_of(fence) + 1):
        board[line] ^= bit


@inline_kernel
def free_above(taken: int, at: int) -> int:
    """How many holes in a row, up to 6, are free after `at` in a line with this mask."""
    return int(_FREE_ABOVE[(taken | 63 << LAST + 1) >> at + 1 & 63])


@inline_kernel
def free_below(taken: int, at: int) -> int:
    return int(_FREE_BELOW[(taken << 6 | 63) >> at & 63])


@inline_kernel
def free_run(board: Board, peg: int, direction: int, fence: int) -> int:
    """How many holes in a row, up to 6, are free beyond a peg once its fence is lifted."""
    x, y = peg & 31, peg >> 5
    taken, at = (board[ROWS + y], x) if direction & 1 else (board[COLUMNS + x], y)
    if fence >> 13 != direction & 1:
        taken &= ~span(fence)
    return free_below(taken, at) if direction & 2 else free_above(taken, at)


@inline_kernel
def stretch(colour: int, anchor: int, direction: int, die: int) -> int:
    """The length that the die gives a fence: the roll, cut short only by its own finish line."""
    return min(die, to_edge(anchor, colour)) if direction == colour else die


@inline_kernel
def owner(colour: int, players: int) -> int:
    return colour & 1 if players == 2 else colour


@inline_kernel
def colour_stride(players: int) -> int:
    """A player's colours are `range(player, 4, colour_stride(players))`."""
    return 2 if players == 2 else 4


@inline_kernel
def slot_of(play: int) -> int:
    return play >> 30


@inline_kernel
def fence_after(play: int) -> int:
    return fence_between(play >> 10 & 1023, play >> 20 & 1023)


@kernel
def list_plays(board: Board, players: int, player: int, die: int, plays: Plays) -> int:
    """Write the player's legal plays, and return how many there are."""
    count = 0
    for colour in range(player, 4, colour_stride(players)):
        for slot in range(4 * colour, 4 * colour + 4):
            fence = board[slot]
            if not fence or frozen(colour, fence):
                continue
            lifted, anchor = low_peg(fence), high_peg(fence)
            for _ in range(2):
                for direction in range(4):
                    length = stretch(colour, anchor, direction, die)
                    end = anchor + length * step(direction)
                    if end != lifted and 0 < length <= free_run(board, anchor, direction, fence):
                        plays[count] = lifted | end << 10 | anchor << 20 | slot << 30
                        count += 1
                lifted, anchor = anchor, lifted
    return count


@kernel
def move_fence(board: Board, slot: int, fence: int) -> int:
    """Replace the slot's fence, and return the old one, with which the move can be undone."""
    old: int = board[slot]
    toggle(board, old)
    toggle(board, fence)
    board[slot] = fence
    return old


@kernel
def lay_out(board: Board) -> int:
    """Fill in the masks from the slots. Return the first slot that crosses an earlier, or -1."""
    for index in range(ROWS, BOARD_SIZE):
        board[index] = 0
    for slot in range(SLOTS):
        fence = board[slot]
        if fence:
            line = COLUMNS + (fence & 31) if fence >> 13 else ROWS + (fence >> 5 & 31)
            if board[line] & span(fence):
                return slot
            toggle(board, fence)
    return -1


@inline_kernel
def frozen_count(board: Board, colour: int) -> int:
    count = 0
    for slot in range(4 * colour, 4 * colour + 4):
        count += board[slot] != 0 and frozen(colour, board[slot])
    return count


@kernel
def open_holes(board: Board, colour: int) -> int:
    """The holes of the colour's finish line that no frozen fence takes, as a mask."""
    holes = WHOLE_LINE
    for slot in range(SLOTS):
        fence = board[slot]
        if not fence or not frozen(slot >> 2, fence):
            continue
        if slot >> 2 == colour:
            holes &= ~span(fence)
        elif to_edge(low_peg(fence), colour) * to_edge(high_peg(fence), colour) == 0:
            # Another colour's finish line meets this one only in a corner.
            holes &= ~(1 << (fence & 31 if fence >> 13 else fence >> 5 & 31))
    return holes


@inline_kernel
def pairs_in(holes: int) -> int:
    """How many disjoint pairs of adjacent holes a mask has."""
    count = 0
    starts = holes & holes >> 1
    while starts:
        starts &= ~(3 * (starts & -starts))
        count += 1
    return count


@kernel
def stranded(board: Board, players: int, player: int) -> bool:
    """Whether one of the player's colours lacks the room to finish."""
    for colour in range(player, 4, colour_stride(players)):
        done = frozen_count(board, colour)
        if done and pairs_in(open_holes(board, colour)) < 4 - done:
            return True
    return False


@inline_kernel
def seated(board: Board, player: int) -> bool:
    """Whether the player has not resigned."""
    return bool(board[4 * player])


@inline_kernel
def finished(board: Board, players: int, player: int) -> bool:
    for colour in range(player, 4, colour_stride(players)):
        if frozen_count(board, colour) < 4:
            return False
    return True


@inline_kernel
def next_player(board: Board, players: int, player: int) -> int:
    """Clockwise, past those who have resigned. Somebody must be seated."""
    while True:
        player = player + 1 if player + 1 < players else 0
        if seated(board, player):
            return player


@kernel
def outcome(board: Board, players: int) -> int:
    """The winner, `ALL_STRANDED` or `ONGOING`. The turn limit is the caller's business."""
    left = hopeful = last = 0
    for player in range(players):
        if seated(board, player):
            if finished(board, players, player):
                return player
            left, last = left + 1, player
            hopeful += not stranded(board, players, player)
    if left == 1:
        return last
    return ONGOING if hopeful else ALL_STRANDED

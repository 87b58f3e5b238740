"""Fences as the rest of the project sees them, and as the kernels do."""

from collections.abc import Iterator
from struct import Struct

import numpy as np

from rollwright_core.games.tandem import kernels
from rollwright_core.games.tandem.kernels import LAST, Board
from rollwright_core.games.tandem.state import Colour, Fence, Fences, Hole

FENCES_PER_COLOUR = 4

HOLES = {x | y << 5: Hole(x, y) for y in range(LAST + 1) for x in range(LAST + 1)}
"""Every hole, by the kernels' number for it."""


def _pegs(fence: int) -> Fence:
    """In plain Python, so that importing this compiles nothing."""
    low, length, upright = fence & 1023, fence >> 10 & 7, fence >> 13
    return HOLES[low], HOLES[low + (length << 5 * upright)]


FENCES: dict[int, Fence] = {fence: _pegs(fence) for fence in kernels.ALL_FENCES}
"""Every fence there can be, south or west peg first, by the kernels' number for it."""

FENCE_NUMBERS = {fence: number for number, fence in FENCES.items()}

_SEATS = {
    players: tuple(
        tuple(colour for colour in Colour if colour % 2 == player)
        if players == 2
        else (Colour(player),)
        for player in range(players)
    )
    for players in (2, 3, 4)
}
_BOARD = Struct(f"{kernels.SLOTS}i{4 * (kernels.BOARD_SIZE - kernels.SLOTS)}x")
_ABSENT = [0] * FENCES_PER_COLOUR
_START = ((2, 6), (7, 11), (13, 17), (18, 22))


def seats(players: int) -> tuple[tuple[Colour, ...], ...]:
    """Each player's colours."""
    return _SEATS[players]


def starting_fences(players: int) -> Fences:
    fences = (
        tuple((Hole(low, 0), Hole(high, 0)) for low, high in _START),
        tuple((Hole(0, low), Hole(0, high)) for low, high in _START),
        tuple((Hole(low, LAST), Hole(high, LAST)) for low, high in _START),
        tuple((Hole(LAST, low), Hole(LAST, high)) for low, high in _START),
    )
    return (*fences[:3], ()) if players == 3 else fences


def fence_numbers(fences: Fences) -> list[int]:
    """What stands in each of the kernels' slots."""
    numbers: list[int] = []
    for own in fences:
        numbers += map(FENCE_NUMBERS.__getitem__, own) if own else _ABSENT
    return numbers


def unmarked_board(numbers: list[int]) -> Board:
    """A board whose masks wait for `kernels.lay_out`."""
    return np.frombuffer(bytearray(_BOARD.pack(*numbers)), np.int32)


def board_of(fences: Fences) -> Board:
    """A new board for the kernels, from fences that are known to be sound."""
    board = unmarked_board(fence_numbers(fences))
    kernels.lay_out(board)
    return board


def on_board(hole: Hole) -> bool:
    return 0 <= hole.x <= LAST and 0 <= hole.y <= LAST


def holes_between(start: Hole, end: Hole) -> Iterator[Hole]:
    """From one hole to another in its row or column, both included."""
    dx, dy = end.x - start.x, end.y - start.y
    length = abs(dx + dy)
    for index in range(length + 1):
        yield Hole(start.x + index * dx // length, start.y + index * dy // length)


def distance_to_finish(colour: int, hole: Hole) -> int:
    along = hole[1 - colour % 2]
    return LAST - along if colour < Colour.NORTH else along

"""What a gammon is worth to each side, which tells the nets how the rest of the game is played.

A price is what a gammon adds to a single win of 1: 1 for money, 0 at double match point and about
2 at gammon-go. It is kept in the last byte of its side of a board, so every later board has
it. The masks compare signed bytes, so they pass over a byte of 128 or more.
"""

from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon.bits import OPPONENT, Board

HIGHEST_PRICE = 2.0
PRICE_BYTE = OPPONENT - 1

_STEPS = 16


def price_byte(price: float) -> int:
    # At no price at all, a settled game's gammons would be left to chance.
    return 128 + max(1, round(_STEPS * min(price, HIGHEST_PRICE)))


def set_gammon_price(board: Board, side: int, price: float) -> None:
    board[side + PRICE_BYTE] = price_byte(price)


@kernel
def gammon_price(board: Board, side: int) -> float:
    """1 if it was never set."""
    byte = board[side + PRICE_BYTE]
    return float((byte & 127) / _STEPS) if byte else 1.0

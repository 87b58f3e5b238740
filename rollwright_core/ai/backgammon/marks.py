"""A board's mark, which says what game it is of. Backgammon's is 0.

It lies beside the gammon price on both sides, and like that is 128 or more, which the masks pass
over. It keeps the games apart in the caches, and its lowest bits tell kernels how the game ends.
"""

from rollwright_core.games.backgammon.bits import OPPONENT

MARK_BYTE = OPPONENT - 2

NO_TRIPLES, PINS, SAME_DIRECTION = 1, 2, 4


def new_mark(serial: int, traits: int) -> int:
    """`serial` is below 16."""
    return 128 | serial << 3 | traits

"""The 21 different rolls."""

import numpy as np

ROLLS = 21
DICE = np.array([(die, other) for die in range(1, 7) for other in range(1, die + 1)], np.int64)
ROLL_CHANCES = np.where(DICE[:, 0] == DICE[:, 1], 1 / 36, 2 / 36)
OPENING_CHANCES = np.where(DICE[:, 0] == DICE[:, 1], 0, 2 / 30)
"""Where the roll for the start is also the first roll, and so is no double."""


def roll_index(die: int, other: int) -> int:
    """The roll's row in `DICE`."""
    high = max(die, other)
    return high * (high - 1) // 2 + min(die, other) - 1

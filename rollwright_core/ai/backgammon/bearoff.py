"""The one-sided bear-off table: how many rolls every home board needs.

Each row holds the chance of bearing off the last checker within 0, 1, 2... rolls, when playing for
the fewest on average; then the same for the next checker, which is what saves a gammon.
"""

from contextlib import suppress
from math import comb

import numpy as np

from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES, ROLLS
from rollwright_core.ai.nets.files import Arrays, WeightsError, load_arrays, save_arrays
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.cache import cache_folder, source_key
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, Plays, generate, make_play
from rollwright_core.games.backgammon.points import BAR, OFF

HOME_BOARDS = comb(21, 6)
LAST, NEXT, ROW_SIZE = 0, 26, 32
"""Where each part of a row starts. More rolls than a part has room for count as its most."""

_CHOOSE = np.array([[comb(n, k) for k in range(7)] for n in range(21)], np.int64)


@kernel
def home_index(board: Board, side: int) -> int:
    """The row of a side that is all home. Every step leads to an earlier row."""
    index = checkers = 0
    for rank in range(1, 7):
        checkers += board[side + 7 - rank]
        index += _CHOOSE[checkers + rank - 1, rank]
    return index


@kernel
def _fill_row(table: Floats, means: Floats, board: Board, after: Board, plays: Plays) -> None:
    here = home_index(board, 0)
    for roll in range(ROLLS):
        for_last = for_next = -1
        for play in range(generate(board, DICE[roll, 0], DICE[roll, 1], plays)):
            make_play(board, plays[play], after)
            there = home_index(after, 0)
            if for_last < 0 or means[there, 0] < means[for_last, 0]:
                for_last = there
            there = 0 if after[OFF] else there
            if for_next < 0 or means[there, 1] < means[for_next, 1]:
                for_next = there
        for column in range(1, ROW_SIZE):
            if column != NEXT:
                there = for_last if column < NEXT else for_next
                table[here, column] += ROLL_CHANCES[roll] * table[there, column - 1]
        means[here, 0] += ROLL_CHANCES[roll] * (1 + means[for_last, 0])
        means[here, 1] += ROLL_CHANCES[roll] * (1 + means[for_next, 1])
    table[here, NEXT - 1] = table[here, ROW_SIZE - 1] = 1


def _compute() -> Arrays:
    homes = np.zeros((1, 0), np.uint8)
    for _ in range(6):
        homes = np.concatenate(
            [np.insert(homes[homes.sum(axis=1) <= 15 - n], 0, n, axis=1) for n in range(16)]
        )
    boards = np.zeros((HOME_BOARDS, BOARD_SIZE), np.uint8)
    boards[:, 1:7] = homes[np.argsort(homes @ np.arange(1, 7))]
    table = np.zeros((HOME_BOARDS, ROW_SIZE), np.float32)
    table[0] = 1
    means = np.zeros((HOME_BOARDS, 2), np.float32)
    after, plays = np.zeros(BOARD_SIZE, np.uint8), np.zeros(MAX_PLAYS, np.int64)
    for board in boards[1:]:
        _fill_row(table, means, board, after, plays)
    return {"bearoff": table}


def load_tables() -> Arrays:
    """Computed on first use, in under a second, and then kept with the compiled kernels."""
    path = cache_folder() / f"bearoff-{source_key(__name__)}.table"
    with suppress(WeightsError):
        return load_arrays(path)
    tables = _compute()
    with suppress(OSError):
        save_arrays(path, tables)
    return tables


@kernel
def _beats(finisher: Floats, rival: Floats, part: int, end: int, head_start: int) -> float:
    """The chance that one side is off before the other reaches the goal in `part` of its row."""
    chance = 0.0
    for rolls in range(1, min(NEXT, end - part + head_start)):
        finishes = finisher[rolls] - finisher[rolls - 1]
        chance += finishes * (1 - rival[part + rolls - head_start])
    return min(max(chance, 0.0), 1.0)


@kernel
def bearoff_chances(table: Floats, board: Board) -> tuple[float, float, float]:
    """With both sides home: the chances that the side on roll wins, gammons, and is gammoned."""
    mine, theirs = table[home_index(board, 0)], table[home_index(board, OPPONENT)]
    win = _beats(mine, theirs, LAST, NEXT, 1)
    gammon = 0.0 if board[OPPONENT + OFF] else _beats(mine, theirs, NEXT, ROW_SIZE, 1)
    gammoned = 0.0 if board[OFF] else _beats(theirs, mine, NEXT, ROW_SIZE, 0)
    return win, min(gammon, win), min(gammoned, 1 - win)


def rolls_to_go(table: Floats, side: Board) -> float:
    """About how many rolls a side needs to bear off. Exact once it is home."""
    counts = side[: BAR + 1].tolist()
    home = side.copy()
    home[6] = sum(counts[6:])
    # Each crossing of a quarter of the board wastes a little of a die.
    outside = sum(counts[point] * (point - 6 + (point - 1) // 6) for point in range(7, BAR + 1))
    return float(outside / 8 + NEXT - table[home_index(home, 0), :NEXT].sum())

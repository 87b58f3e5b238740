"""What a person sees of a backgammon play without working anything out.

Boards are the kernels': the one before the play, and the turned one that each play leaves.
"""

import numpy as np

from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.kernels import allocating_kernel, kernel
from rollwright_core.compiling.masks import highest, population
from rollwright_core.games.backgammon.bits import OPPONENT, Board, points_facing, points_with
from rollwright_core.games.backgammon.kernels import HOME_POINTS, IN_PLAY, POINTS
from rollwright_core.games.backgammon.points import BAR, OFF

_FAR_HOME = HOME_POINTS << 18
_PATTERNS = 16

PLAY_FACTS = 8 * 24 + 2 * _PATTERNS + 10
SETTING_FACTS = 5 * 24 + 2 * _PATTERNS + 8


@kernel
def _shots(board: Board, side: int) -> int:
    """How many rolls in 36 reach a blot of the side at offset `side`."""
    other = OPPONENT - side
    free = POINTS & ~points_facing(board, side, 2)
    blots = free & points_facing(board, side, 1)
    shooters, on_bar = points_with(board, other, 1) & POINTS, board[other + BAR]
    shots = 0
    for high in range(1, 7):
        for low in range(1, high + 1):
            for first, second in (high, low), (low, high):
                reached = (1 << BAR if on_bar else shooters) >> first & free
                steps = ((4 if high == low else 2) - max(on_bar, 1)) if reached else 0
                front = reached | shooters if on_bar else reached
                for _ in range(steps):
                    front = front >> second & free
                    reached |= front
                if reached & blots:
                    shots += 1 if high == low else 2
                    break
    return shots


@kernel
def _patterns(board: Board, side: int, out: Floats) -> None:
    """Of the side at offset `side`, each of about unit size."""
    occupied, made = points_with(board, side, 1) & IN_PLAY, points_with(board, side, 2) & POINTS
    theirs = points_facing(board, OPPONENT - side, 1) & (1 << BAR) - 1
    last = theirs & -theirs
    ahead = ~(2 * last - 1) if last else 0
    blots = occupied & ~made & POINTS & ahead
    in_reach = 0
    for die in range(1, 7):
        in_reach |= theirs << die
    prime, row = 0, made & ahead
    while row:
        prime, row = prime + 1, row & row >> 1
    pips = back = zone = stacked = crossings = 0
    for point in range(1, BAR + 1):
        count = np.int64(board[side + point]).item()
        pips += point * count
        back += count * (point > 18)
        zone += count * (3 < point < 12)
        stacked += max(count - 3, 0) ** 2
        crossings += count * ((point - 1) // 6)
    out[0], out[1] = _shots(board, side) / 12, population(blots) / 2
    out[2], out[3] = population(blots & in_reach), population(blots & ~_FAR_HOME & in_reach)
    out[4], out[5] = population(made & HOME_POINTS) / 2, population(made & _FAR_HOME)
    out[6], out[7], out[8] = (
        prime / 2,
        population(made) / 2,
        population(occupied & HOME_POINTS & ~made),
    )
    out[9], out[10], out[11] = back / 2, zone / 4, stacked / 8
    out[12], out[13] = crossings / 4, highest(occupied) / 8
    out[14], out[15] = pips / 60, occupied & ahead != 0


@allocating_kernel
def board_facts(before: Board, afters: Board) -> tuple[Floats, Floats]:
    """A row for each play, and the setting that they share."""
    setting = np.zeros(SETTING_FACTS, np.float32)
    for at in range(24):
        mine, theirs = before[at + 1], before[OPPONENT + BAR - at - 1]
        setting[at], setting[24 + at], setting[48 + at] = mine == 1, mine > 1, mine > 2
        setting[72 + at], setting[96 + at] = theirs == 1, theirs > 1
    own, rest = setting[120 : 120 + _PATTERNS], setting[120 + 2 * _PATTERNS :]
    _patterns(before, 0, own)
    _patterns(before, OPPONENT, setting[120 + _PATTERNS :])
    rest[0], rest[1], rest[2] = 1, before[BAR], before[OPPONENT + BAR]
    rest[3], rest[4] = before[OFF] / 5, before[OPPONENT + OFF] / 5
    rest[5], rest[6] = before[OFF] > 0, before[OPPONENT + OFF] > 0
    rest[7] = np.tanh(3 * (own[14] - setting[120 + _PATTERNS + 14]))

    plays = np.zeros((len(afters), PLAY_FACTS), np.float32)
    for index in range(len(afters)):
        after, row = afters[index], plays[index]
        rest = row[8 * 24 + 2 * _PATTERNS :]
        for at in range(24):
            was, now = np.int64(before[at + 1]).item(), np.int64(after[OPPONENT + at + 1]).item()
            hit = after[BAR - at - 1] < before[OPPONENT + BAR - at - 1]
            left, came, made, broken = was - now, now - was, was < 2 <= now, now < 2 <= was
            row[at], row[24 + at] = max(left, 0), max(came, 0)
            row[48 + at], row[72 + at], row[96 + at] = made, broken, hit
            row[120 + at], row[144 + at] = now == 1 != was, was == 1 != now
            row[168 + at] = np.int64(now > 2) - np.int64(was > 2)
            rest[0] += max(left, 0) / 2
            rest[1] += left > 1
            rest[2] += came > 1
            rest[3] += made
            rest[4] += broken
            rest[5] += hit
            rest[6] += hit and now == 1 and at < 6
        rest[7], rest[8] = after[OPPONENT + OFF] - before[OFF], after[BAR] > 1
        rest[9] = points_with(after, OPPONENT, 1) & ~points_with(after, OPPONENT, 2) & POINTS == 0
        change = row[8 * 24 : 8 * 24 + _PATTERNS]
        _patterns(after, OPPONENT, change)
        _patterns(after, 0, row[8 * 24 + _PATTERNS :])
        for at in range(_PATTERNS):
            change[at] -= own[at]
            row[8 * 24 + _PATTERNS + at] -= setting[120 + _PATTERNS + at]
    return plays, setting

"""Checker play: the one implementation, shared by the service and the AI.

A play is up to four steps packed into an integer, a byte each, first step lowest: the starting
point in five bits, and the die above it. The play 0 is a pass. Boards are laid out as in `bits`.
"""

import numpy as np
from numpy.typing import NDArray

from rollwright_core.compiling.kernels import inline_kernel, kernel
from rollwright_core.compiling.masks import highest
from rollwright_core.games.backgammon.bits import (
    OPPONENT,
    Board,
    copy_board,
    points_facing,
    points_with,
)
from rollwright_core.games.backgammon.points import BAR, OFF

Plays = NDArray[np.int64]
Stacks = tuple[int, int, int, int]
"""Masks of the points with at least one, two, three and four of the mover's checkers."""

MAX_PLAYS = 3060
"""The ways to share four steps among 15 checkers."""

POINTS = (1 << BAR) - 2
IN_PLAY = POINTS | 1 << BAR
HOME_POINTS = (1 << 7) - 2


@inline_kernel
def first_step(play: int) -> tuple[int, int, int]:
    """Its start, its end and its die. `play >> 8` is the steps after it."""
    start, die = play & 31, play >> 5 & 7
    return start, max(start - die, OFF), die


@kernel
def starts(occupied: int, landings: int, die: int) -> int:
    """The points from which `die` can be played, given the mover's points and the open ones."""
    movable = occupied & landings << die
    if occupied >> BAR:
        return movable & 1 << BAR
    if 0 < occupied <= HOME_POINTS:
        movable |= occupied & 1 << min(die, highest(occupied))
    return movable


@kernel
def open_points(board: Board) -> int:
    """The points on which the mover may land."""
    return POINTS & ~points_facing(board, OPPONENT, 2)


@kernel
def _moved(stacks: Stacks, start: int, die: int) -> Stacks:
    one, two, three, four = stacks
    left = 1 << start
    reached = left >> die & POINTS
    return (
        one & ~left | two & left | reached,
        two & ~left | three & left | one & reached,
        three & ~left | four & left | two & reached,
        four & ~left | three & reached,
    )


@kernel
def _doubles(stacks: Stacks, landings: int, die: int, plays: Plays) -> int:
    """Steps are taken from the back first, which reaches every position exactly once."""
    count = 0
    short = 0
    firsts = starts(stacks[0], landings, die)
    while firsts:
        first = highest(firsts)
        firsts ^= 1 << first
        after_one = _moved(stacks, first, die)
        one = first | die << 5
        short = max(short, one)
        seconds = starts(after_one[0], landings, die) & (2 << first) - 1
        while seconds:
            second = highest(seconds)
            seconds ^= 1 << second
            after_two = _moved(after_one, second, die)
            two = one | (second | die << 5) << 8
            short = max(short, two)
            thirds = starts(after_two[0], landings, die) & (2 << second) - 1
            while thirds:
                third = highest(thirds)
                thirds ^= 1 << third
                three = two | (third | die << 5) << 16
                short = max(short, three)
                fourths = starts(_moved(after_two, third, die)[0], landings, die) & (2 << third) - 1
                while fourths:
                    fourth = highest(fourths)
                    fourths ^= 1 << fourth
                    plays[count] = three | (fourth | die << 5) << 24
                    count += 1
    if count:
        return count
    # With fewer than four steps to be had, all of them must be made, so the play is forced.
    plays[0] = short
    return 1


@kernel
def _outcome(play: int, blots: int) -> int:
    """A number that two-step plays share exactly when they leave the same position."""
    first, middle, _ = first_step(play)
    second, end, _ = first_step(play >> 8)
    moved = (1 << 2 * first) + (1 << 2 * second) - (1 << 2 * middle) - (1 << 2 * end)
    hit_in_passing = middle if middle == second and blots >> middle & 1 else 0
    return moved * 32 + hit_in_passing


@kernel
def _two_dice(stacks: Stacks, landings: int, blots: int, high: int, low: int, plays: Plays) -> int:
    count = 0
    # Two steps can be made in either order, unless one enters, bears off or follows the other.
    outside = stacks[0] & ~HOME_POINTS
    order_matters = stacks[0] >> BAR != 0 or outside & outside - 1 == 0
    for die, other in ((high, low), (low, high)):
        firsts = starts(stacks[0], landings, die)
        while firsts:
            first = highest(firsts)
            firsts ^= 1 << first
            seconds = starts(_moved(stacks, first, die)[0], landings, other)
            if die == low and not order_matters:
                seconds &= 1 << first >> die
            while seconds:
                second = highest(seconds)
                seconds ^= 1 << second
                play = first | die << 5 | (second | other << 5) << 8
                seen = 0
                if die == low or second in (first - die, first + other) or second <= other:
                    outcome = _outcome(play, blots)
                    for earlier in range(count):
                        seen |= _outcome(plays[earlier], blots) == outcome
                plays[count] = play
                count += 1 - seen
    last = highest(stacks[0])
    if count and stacks[0] == 1 << last and not stacks[1] and last <= high:
        # The last checker may go straight off, and so spare a blot that the low die would hit.
        plays[count] = last | high << 5
        count += blots << low >> last & 1
    if count:
        return count
    die = high if starts(stacks[0], landings, high) else low
    firsts = starts(stacks[0], landings, die)
    plays[0] = 0
    while firsts:
        first = highest(firsts)
        firsts ^= 1 << first
        plays[count] = first | die << 5
        count += 1
    return max(count, 1)


@kernel
def generate(board: Board, die: int, other: int, plays: Plays) -> int:
    """Fill `plays` with one play for each position that the roll can leave, and count them.

    There is always one, which may be a pass. The order does not depend on that of the dice.
    """
    stacks = (
        points_with(board, 0, 1) & IN_PLAY,
        points_with(board, 0, 2) & IN_PLAY,
        points_with(board, 0, 3) & IN_PLAY,
        points_with(board, 0, 4) & IN_PLAY,
    )
    if die == other:
        return _doubles(stacks, open_points(board), die, plays)
    blots = points_facing(board, OPPONENT, 1) & POINTS
    return _two_dice(stacks, open_points(board), blots, max(die, other), min(die, other), plays)


@kernel
def make_step(board: Board, start: int, die: int) -> bool:
    """Make a legal step in place, and say whether it hit."""
    end = max(start - die, OFF)
    board[start] -= 1
    board[end] += 1
    if end == OFF or not board[OPPONENT + BAR - end]:
        return False
    board[OPPONENT + BAR - end] = 0
    board[OPPONENT + BAR] += 1
    return True


@kernel
def make_play(board: Board, play: int, after: Board) -> None:
    """Write the board that a legal play leaves, still seen from the mover's side."""
    copy_board(board, after)
    while play:
        start, _, die = first_step(play)
        make_step(after, start, die)
        play >>= 8


@kernel
def win_size(board: Board, winner: int) -> int:
    """The `WinType` won by the side at offset `winner`, or 0 while it has checkers left."""
    if points_with(board, winner, 1) & IN_PLAY:
        return 0
    loser = points_with(board, OPPONENT - winner, 1)
    if loser & 1 << OFF:
        return 1
    return 3 if loser >> 19 else 2

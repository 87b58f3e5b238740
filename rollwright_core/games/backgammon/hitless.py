"""Checker play where nothing is hit: what Plakoto, Fevga and Long Nardi share.

Each game states its rules for a turn as `Limits`. Boards and plays are those of `kernels`, and so
is `MAX_PLAYS`. With no hits, two plays leave the same position if the mover's counts are the same.
"""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.masks import highest
from rollwright_core.games.backgammon.bits import OPPONENT, Board, copy_board, points_with
from rollwright_core.games.backgammon.kernels import HOME_POINTS, POINTS, Plays, first_step
from rollwright_core.games.backgammon.points import OFF

Stacks = tuple[int, int, int, int, int]
"""Masks of the points with at least one to five free checkers of the mover's."""

HEAD = 24
CHECKERS = 15
ANY_NUMBER = 4
ROW = (1 << 6) - 1
NO_ROW = -1
"""A row that nobody can hold."""

_ORDERS = np.array(list(permutations(range(0, 32, 8))))
_COUNT = (1 << 16) - 1


class Limits(NamedTuple):
    """What a game allows in one turn. Masks are in the mover's numbering unless they say."""

    landings: int
    """The points on which a step may land."""
    may_bear_off: bool
    leavers: int
    """How many checkers may leave the head."""
    release: int
    """Any number may leave it once a checker stands on one of these points."""
    no_row_within: int
    """No step may leave six in a row among these points, which are in the opponent's numbering."""
    worst_row: int
    """A turn ends with all these points held only if it must."""
    bad_row: int
    """The same, of the plays that `worst_row` leaves."""


@kernel
def for_opponent(points: int) -> int:
    """A mask in the other side's numbering, where both move the same way round."""
    return (points & POINTS) << 12 & POINTS | points >> 12 & (1 << 13) - 2


@kernel
def free_points(board: Board) -> int:
    """Where one checker holds a point: the points that the opponent does not hold."""
    return POINTS & ~for_opponent(points_with(board, OPPONENT, 1))


@kernel
def stacks_of(board: Board) -> Stacks:
    return (
        points_with(board, 0, 1) & POINTS,
        points_with(board, 0, 2) & POINTS,
        points_with(board, 0, 3) & POINTS,
        points_with(board, 0, 4) & POINTS,
        points_with(board, 0, 5) & POINTS,
    )


@kernel
def moved(stacks: Stacks, start: int, die: int) -> Stacks:
    one, two, three, four, five = stacks
    left = 1 << start
    reached = left >> die & POINTS
    return (
        one & ~left | two & left | reached,
        two & ~left | three & left | one & reached,
        three & ~left | four & left | two & reached,
        four & ~left | five & left | three & reached,
        five & ~left | four & reached,
    )


@kernel
def starts(limits: Limits, held: int, die: int) -> int:
    """The points from which `die` can be played, but for the rules of the head and of rows."""
    movable = held & limits.landings << die
    if 0 < held <= HOME_POINTS and limits.may_bear_off:
        movable |= held & 1 << min(die, highest(held))
    return movable


@kernel
def barred_rows(limits: Limits, held: int) -> int:
    """The lowest points, in the opponent's numbering, of the rows that no step may leave."""
    run = for_opponent(held) & limits.no_row_within
    run &= run >> 1
    return run & run >> 2 & run >> 4


@kernel
def head_is_shut(limits: Limits, held: int, left: int) -> bool:
    """Whether no more may leave the head in this turn, once `left` checkers have."""
    return left >= limits.leavers and not held & limits.release


@kernel
def may_step(limits: Limits, stacks: Stacks, start: int, die: int, left: int) -> bool:
    if not starts(limits, stacks[0], die) >> start & 1:
        return False
    if start == HEAD and head_is_shut(limits, stacks[0], left):
        return False
    return not barred_rows(limits, moved(stacks, start, die)[0])


@kernel
def rank(limits: Limits, held: int, dice: int) -> int:
    """Of all the sequences of steps, those of the highest rank are legal. `dice` is below 16."""
    clear_of_worst = held & limits.worst_row != limits.worst_row
    clear_of_bad = held & limits.bad_row != limits.bad_row
    return 32 * clear_of_worst + 16 * clear_of_bad + dice


@kernel
def _listed(found: int, its_rank: int, play: int, plays: Plays) -> int:
    """`found` holds the highest rank so far, above the count of the plays that have it."""
    if its_rank < found >> 16:
        return found
    found = max(found, its_rank << 16)
    plays[found & _COUNT] = play
    return found + 1


@kernel
def _in_legal_order(limits: Limits, stacks: Stacks, play: int) -> int:
    """The same steps in an order that can be played, or 0."""
    for order in range(len(_ORDERS)):
        now, left, made, shift = stacks, 0, 0, 0
        for at in range(4):
            step = play >> _ORDERS[order, at] & 255
            if not step:
                continue
            start, _, die = first_step(step)
            if not may_step(limits, now, start, die, left):
                made = 0
                break
            now = moved(now, start, die)
            left += start == HEAD
            made |= step << shift
            shift += 8
        if made:
            return made
    return 0


@kernel
def _offer(
    limits: Limits, stacks: Stacks, found: int, its_rank: int, play: int, met: int, plays: Plays
) -> int:
    """List a double's steps if they can be played. `met` is every point held on the way."""
    if its_rank >= found >> 16 and (limits.release or barred_rows(limits, met)):
        play = _in_legal_order(limits, stacks, play)
    return _listed(found, its_rank, play, plays) if play else found


@kernel
def _nth_starts(limits: Limits, held: int, die: int, last: int, nth: int) -> int:
    """Where a double's next step may start, if steps are taken from the back first."""
    shut = nth > limits.leavers and not limits.release
    return starts(limits, held, die) & (2 << min(last, HEAD - shut)) - 1


@kernel
def _doubles(limits: Limits, stacks: Stacks, die: int, found: int, plays: Plays) -> int:
    """Steps are taken from the back first, which reaches every position exactly once."""
    firsts = _nth_starts(limits, stacks[0], die, HEAD, 1)
    while firsts:
        first = highest(firsts)
        firsts ^= 1 << first
        after_one, one = moved(stacks, first, die), first | die << 5
        held = after_one[0]
        found = _offer(limits, stacks, found, rank(limits, held, 1), one, held, plays)
        seconds = _nth_starts(limits, held, die, first, 2)
        while seconds:
            second = highest(seconds)
            seconds ^= 1 << second
            after_two, two = moved(after_one, second, die), one | (second | die << 5) << 8
            held = after_two[0]
            met_two = after_one[0] | held
            found = _offer(limits, stacks, found, rank(limits, held, 2), two, met_two, plays)
            thirds = _nth_starts(limits, held, die, second, 3)
            while thirds:
                third = highest(thirds)
                thirds ^= 1 << third
                after_three, three = moved(after_two, third, die), two | (third | die << 5) << 16
                held = after_three[0]
                met = met_two | held
                found = _offer(limits, stacks, found, rank(limits, held, 3), three, met, plays)
                fourths = _nth_starts(limits, held, die, third, 4)
                while fourths:
                    fourth = highest(fourths)
                    fourths ^= 1 << fourth
                    four = three | (fourth | die << 5) << 24
                    held = moved(after_three, fourth, die)[0]
                    its_rank = rank(limits, held, 4)
                    found = _offer(limits, stacks, found, its_rank, four, met | held, plays)
    return found


@kernel
def _legal_starts(limits: Limits, stacks: Stacks, die: int, left: int) -> int:
    """Every point that `may_step` allows."""
    held = stacks[0]
    legal = starts(limits, held, die) & ~(head_is_shut(limits, held, left) << HEAD)
    doubtful = legal if barred_rows(limits, held | legal >> die) else 0
    while doubtful:
        start = highest(doubtful)
        doubtful ^= 1 << start
        if barred_rows(limits, moved(stacks, start, die)[0]):
            legal ^= 1 << start
    return legal


@kernel
def _two_dice(limits: Limits, stacks: Stacks, high: int, low: int, found: int, plays: Plays) -> int:
    # A position comes twice only by the same steps in the other order, by one checker's two ways
    # (noted in `seen` by where it starts), or by two checkers borne off (noted as `OFF`).
    seen = 0
    highs = _legal_starts(limits, stacks, high, 0)
    for die, other in ((high, low), (low, high)):
        firsts = _legal_starts(limits, stacks, die, 0)
        while firsts:
            first = highest(firsts)
            firsts ^= 1 << first
            after, one = moved(stacks, first, die), first | die << 5
            found = _listed(found, rank(limits, after[0], die), one, plays)
            seconds = _legal_starts(limits, after, other, 0 + (first == HEAD))
            while seconds:
                second = highest(seconds)
                seconds ^= 1 << second
                if die == low and highs >> second & 1:
                    swapped = moved(stacks, second, high)
                    if may_step(limits, swapped, first, low, 0 + (second == HEAD)):
                        continue
                mark = 0
                if second in (first - die, first + other):
                    mark = 1 << max(first, second)
                elif first <= die and second <= other:
                    mark = 1 << OFF
                if not seen & mark:
                    seen |= mark
                    its_rank = rank(limits, moved(after, second, other)[0], high + low)
                    found = _listed(found, its_rank, one | (second | other << 5) << 8, plays)
    return found


@kernel
def generate(limits: Limits, board: Board, die: int, other: int, plays: Plays) -> int:
    """As `kernels.generate`."""
    stacks = stacks_of(board)
    plays[0] = 0
    found = rank(limits, stacks[0], 0) << 16 | 1
    if die == other:
        return _doubles(limits, stacks, die, found, plays) & _COUNT
    return _two_dice(limits, stacks, max(die, other), min(die, other), found, plays) & _COUNT


@kernel
def make_play(board: Board, play: int, after: Board) -> None:
    """As `kernels.make_play`, where nothing is pinned either."""
    copy_board(board, after)
    while play:
        start, end, _ = first_step(play)
        after[start] -= 1
        after[end] += 1
        play >>= 8


@kernel
def win_size(board: Board, winner: int) -> int:
    """The `WinType` won by the side at offset `winner`, or 0 while it has checkers left."""
    if board[winner + OFF] < CHECKERS:
        return 0
    return 1 if board[OPPONENT - winner + OFF] else 2

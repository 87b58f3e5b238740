"""The two-sided bear-off table: exact chances and equities, with the best plays and cube actions.

Every score and cube has a table of its own, so a position gets only the part that it leads to.
That is a millisecond's work with the checkers on the low points, and a third of a second with six
on both six-points.
"""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.bearoff import HOME_BOARDS, home_index
from rollwright_core.ai.backgammon.cubeful import (
    EQUITY,
    EVALUATION_SIZE,
    Evaluation,
    Stakes,
    decide_cube,
)
from rollwright_core.ai.backgammon.evaluator import BEAROFF, LOSE, WIN, stage_of
from rollwright_core.ai.backgammon.planes import pips
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES, ROLLS
from rollwright_core.ai.nets.net import Floats
from rollwright_core.compiling.intrinsics import WORD, Code, intrinsic, rolled_loop, variable
from rollwright_core.compiling.kernels import kernel
from rollwright_core.compiling.memory import local_array
from rollwright_core.compiling.vectors import broadcast, filled, floats, larger, load, store
from rollwright_core.games.backgammon.bits import BOARD_SIZE, OPPONENT, Board
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, generate, make_play
from rollwright_core.games.backgammon.points import OFF

Indexes = NDArray[np.int32]

MAX_CHECKERS = 6
MAX_POSITIONS = 30_000
"""With more checkers than that, a live cube is worth a table of this size."""
_FEW_PIPS = 16

_FIGURES = 1 + EVALUATION_SIZE - EQUITY
"""With no gammons left, the chance of a win and the equities say all."""
_MOST_PLAYS = 126
"""Of one roll: the ways to share four steps among six points."""
_WAYS = np.rint(36 * ROLL_CHANCES).astype(np.float32)
"""Whole numbers, so that a settled result comes out exactly."""

_board, _after = (local_array(np.uint8, BOARD_SIZE) for _ in range(2))
_plays = local_array(np.int64, MAX_PLAYS)


class Homes(NamedTuple):
    """The home boards that one side can come to, from the empty one up to its own."""

    places: Indexes
    """By `home_index`: where the board is among them."""
    starts: Indexes
    """By place and roll: where its plays start in `left`."""
    left: Indexes
    """The place of the board that each play leaves."""


class Solved(NamedTuple):
    before_roll: Evaluation
    """The player's, if they roll without doubling."""
    places: Indexes
    figures: Floats
    """The player's, by the place of the board that they leave."""

    def after(self, boards: Board) -> Evaluation:
        """The player's evaluations of the turned boards that their plays leave."""
        evaluations = np.zeros((len(boards), EVALUATION_SIZE))
        for board, evaluation in zip(boards, evaluations, strict=True):
            _unpack(self.figures[self.places[home_index(board, OPPONENT)]], evaluation)
        return evaluations


@kernel
def _no_gammons_left(board: Board) -> bool:
    return bool(stage_of(board) == BEAROFF and board[OFF] and board[OPPONENT + OFF])


@kernel
def is_short(board: Board) -> bool:
    """Whether solving it costs no more than playing it out would."""
    return _no_gammons_left(board) and max(pips(board, 0), pips(board, OPPONENT)) <= _FEW_PIPS


def solve(stakes: Stakes, player: int, board: Board) -> Solved | None:
    """The table for a board on which the player is to roll, if it is near enough the end."""
    if not _no_gammons_left(board):
        return None
    sides = board[:OPPONENT], board[OPPONENT:]
    limits = [[*accumulate(side[6:OFF:-1].tolist())] for side in sides]
    rows, columns = map(_count_homes, limits)
    always = max(limits[0][-1], limits[1][-1]) <= MAX_CHECKERS or is_short(board)
    if not always and (rows * columns > MAX_POSITIONS or not stakes.may_double[:, 0].any()):
        return None
    mine, theirs = map(_homes, limits, (rows, columns))
    table, evaluation = np.empty((rows, columns, _FIGURES), np.float32), np.zeros(EVALUATION_SIZE)
    _fill_table(stakes, player, mine, theirs, table, evaluation)
    return Solved(evaluation, mine.places, table[:, -1].copy())


def _count_homes(limits: list[int]) -> int:
    """`limits` are the side's checkers on the six-point, on the top two points, and so on.

    No play raises any of those, and dice can bring about every board that stays within them.
    """
    ways = [1]
    for limit in limits:
        ways = [*accumulate(ways + [0] * (limit + 1 - len(ways)))]
    return sum(ways)


def _homes(limits: list[int], count: int) -> Homes:
    sizes = HOME_BOARDS, count * ROLLS + 1, count * ROLLS * _MOST_PLAYS
    homes = Homes(*(np.empty(size, np.int32) for size in sizes))
    _list_homes(np.array(limits), np.zeros(7, np.int64), homes)
    return homes


@kernel
def _list_homes(limits: NDArray[np.int64], above: NDArray[np.int64], homes: Homes) -> None:
    """`above` counts up to `limits`, in the order of `home_index`."""
    board, after, plays = _board(), _after(), _plays()
    for at in range(BOARD_SIZE):
        board[at] = 0
    homes.starts[0] = end = 0
    for place in range(len(homes.starts) // ROLLS):
        for rank in range(6):
            board[6 - rank] = above[rank] - (above[rank - 1] if rank else 0)
        homes.places[home_index(board, 0)] = place
        for roll in range(ROLLS):
            for play in range(generate(board, DICE[roll, 0], DICE[roll, 1], plays) if place else 0):
                make_play(board, plays[play], after)
                homes.left[end] = homes.places[home_index(after, 0)]
                end += 1
            homes.starts[place * ROLLS + roll + 1] = end
        rank = 0
        while rank < 5 and above[rank] == min(limits[rank], above[rank + 1]):
            above[rank], rank = 0, rank + 1
        above[rank] += 1


def _emit_average(code: Code, figures: Any, stride: Any, starts: Any, left: Any, mean: Any) -> None:
    builder, kind, ways = code.builder, floats(_FIGURES), code.constant(_WAYS)

    def element(array: Any, at: Any) -> Any:
        return builder.zext(builder.load(builder.gep(array, [at])), WORD)

    total = variable(builder, kind(None))
    with rolled_loop(builder, WORD(ROLLS)) as roll:
        first, end = element(starts, roll), element(starts, builder.add(roll, WORD(1)))
        best = variable(builder, filled(kind, -(2.0**100)))
        with rolled_loop(builder, builder.sub(end, first)) as play:
            at = builder.mul(element(left, builder.add(first, play)), stride)
            builder.store(
                larger(builder, load(builder, figures, at, kind), builder.load(best)), best
            )
        weight = broadcast(builder, builder.load(builder.gep(ways, [roll])), _FIGURES)
        weighted = builder.fmul(weight, builder.load(best))
        builder.store(builder.fadd(builder.load(total), weighted), total)
    store(builder, mean, WORD(0), builder.fdiv(builder.load(total), filled(kind, 36)))


@intrinsic(_emit_average)
def _average(figures: Floats, stride: int, starts: Indexes, left: Indexes, mean: Floats) -> None:
    """Over the rolls, of each figure's best play: each state of the cube may call for another."""


@kernel
def _unpack(figures: Floats, evaluation: Evaluation) -> None:
    evaluation[WIN], evaluation[LOSE] = figures[0], 1 - figures[0]
    for at in range(1, _FIGURES):
        evaluation[EQUITY + at - 1] = figures[at]


@kernel
def _back_up(stakes: Stakes, player: int, figures: Floats, evaluation: Evaluation) -> None:
    """Let `player` use the cube, and turn the figures for the player who has just moved."""
    _unpack(figures, evaluation)
    decide_cube(stakes, player, evaluation)
    figures[0] = evaluation[LOSE]
    for at in range(1, _FIGURES):
        figures[at] = -evaluation[EQUITY + at - 1]


@kernel
def _won(stakes: Stakes, player: int, figures: Floats) -> None:
    figures[0] = 1
    for at in range(1, _FIGURES):
        figures[at] = stakes.payoffs[player, at // 2, WIN]


@kernel
def _fill_table(
    stakes: Stakes, player: int, mine: Homes, theirs: Homes, table: Floats, evaluation: Evaluation
) -> None:
    """By the two places: what it is worth to the player to leave that, with the opponent to roll.

    No play leaves the player's own board, so its row holds the same for the opponent, against one
    board of the player's at a time.
    """
    rows, columns, _ = table.shape
    replies, stride = table[rows - 1], columns * _FIGURES
    for column in range(columns):
        _won(stakes, player, table[0, column])
    _won(stakes, 1 - player, replies[0])
    for row in range(1, rows - 1):
        for column in range(1, columns):
            starts = mine.starts[row * ROLLS :]
            _average(table[0, column], stride, starts, mine.left, replies[column])
            _back_up(stakes, player, replies[column], evaluation)
        for column in range(1, columns):
            starts = theirs.starts[column * ROLLS :]
            _average(replies[0], _FIGURES, starts, theirs.left, table[row, column])
            _back_up(stakes, 1 - player, table[row, column], evaluation)
    starts = mine.starts[(rows - 1) * ROLLS :]
    _average(table[0, columns - 1], stride, starts, mine.left, replies[0])
    _unpack(replies[0], evaluation)

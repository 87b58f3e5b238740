"""What one roll allows, step by step: the one place where Python picks a game's kernels."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rollwright_core.games.backgammon import (
    checkers,
    fevga,
    hitless,
    hitless_checkers,
    long_nardi,
    plakoto,
)
from rollwright_core.games.backgammon.checkers import SIDE_SIZE, STEPS_AT, board_of
from rollwright_core.games.backgammon.hitless import HEAD, NO_ROW, Limits
from rollwright_core.games.backgammon.kernels import MAX_PLAYS
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Side, State, Variant

Rows = NDArray[np.uint8]
"""Laid out as in `checkers.ROW_SIZE`."""


class Turn:
    """The turn of the player on roll, where a lone checker is hit.

    Methods that take sides take them as they stand after the turn's earlier steps.
    """

    rows_to_avoid: tuple[int, ...] = ()
    """Masks of the rows of six that the mover may not hold at the end."""

    def __init__(self, state: State, variant: Variant) -> None:
        self.variant, self.dice = variant, state.dice
        self.mover, self.opponent = state.sides[state.on_roll], state.sides[1 - state.on_roll]

    def plays(self) -> Rows:
        """A row for each legal play. A pass is one row with no steps."""
        return checkers.play_rows(self.mover, self.opponent, *self.dice)

    def starts(self, mover: Side, opponent: Side, die: int) -> int:
        """A mask of the points from which the die can be played next."""
        return checkers.step_starts(mover, opponent, die)

    def after_step(self, mover: Side, opponent: Side, start: int, die: int) -> tuple[Side, Side]:
        """Make a step that `starts` allows."""
        mine, end = bytearray(mover), start - die if start > die else OFF
        mine[start] -= 1
        mine[end] += 1
        if end and opponent[BAR - end]:
            theirs = bytearray(opponent)
            theirs[BAR - end] = 0
            theirs[BAR] += 1
            opponent = bytes(theirs)
        return bytes(mine), opponent

    def barred_row(self, mover: Side) -> int:
        """The mask of a row that keeps the turn from ending here, or 0."""
        for row in self.rows_to_avoid:
            if _holds(mover, row):
                return row
        return 0


class HitlessTurn(Turn):
    """A turn of Plakoto, Fevga or Long Nardi."""

    @cached_property
    def limits(self) -> Limits:
        board = board_of(self.mover, self.opponent)
        if self.variant is Variant.LONG_NARDI:
            return long_nardi.limits(board, *self.dice)
        return plakoto.limits(board) if self.variant is Variant.PLAKOTO else fevga.limits(board)

    @cached_property
    def rows_to_avoid(self) -> tuple[int, ...]:  # type: ignore[override]
        """A row is allowed if the legal plays hold it, as then all of them do."""
        rows = [row for row in (self.limits.worst_row, self.limits.bad_row) if row != NO_ROW]
        legal = self.plays()[0].tobytes() if rows else b""
        return tuple(row for row in rows if not _holds(legal[:SIDE_SIZE], row))

    def plays(self) -> Rows:
        board, plays = board_of(self.mover, self.opponent), np.empty(MAX_PLAYS, np.int64)
        count = hitless.generate(self.limits, board, self.dice[0], self.dice[1], plays)
        return hitless_checkers.rows(board, plays[:count], self.variant is Variant.PLAKOTO)

    def starts(self, mover: Side, opponent: Side, die: int) -> int:
        left = self.mover[HEAD] - mover[HEAD]
        return hitless_checkers.step_starts(self.limits, board_of(mover, opponent), die, left)

    def after_step(self, mover: Side, opponent: Side, start: int, die: int) -> tuple[Side, Side]:
        step, pins = np.array([start | die << 5]), self.variant is Variant.PLAKOTO
        row = hitless_checkers.rows(board_of(mover, opponent), step, pins).tobytes()
        return row[:SIDE_SIZE], row[SIDE_SIZE:STEPS_AT]


def turn_of(state: State) -> Turn:
    variant = state.playing
    return Turn(state, variant) if variant.hits else HitlessTurn(state, variant)


def _holds(mover: Side, row: int) -> bool:
    return all(count for point, count in enumerate(mover) if row >> point & 1)

"""Lists a roll's plays and makes them, on top of the kernels."""

from functools import lru_cache
from struct import Struct

from rollwright_core.games.backgammon import checkers, notation
from rollwright_core.games.backgammon.checkers import ROW_SIZE, SIDE_SIZE, STEPS_AT
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Move, Side, State, Step
from rollwright_core.games.protocol import MoveKind

STEPS = {
    (start, die, hit): Step(start, max(start - die, OFF), die, hit)
    for start in range(1, BAR + 1)
    for die in range(1, 7)
    for hit in (False, True)
}
"""Every step there is, by its start, die and hit."""

_ROW_STEPS = Struct(f"{STEPS_AT}x{ROW_SIZE - STEPS_AT}s")
_PLAY = MoveKind.PLAY
# Skips the keyword handling of a named tuple's constructor, which is most of a listed play's cost.
_new = tuple.__new__


def legal_plays(state: State) -> list[Move]:
    """One play for each position that the roll can leave, or else the pass."""
    player, dice = state.on_roll, state.dice
    opponent = state.sides[1 - player]
    rows = checkers.play_rows(state.sides[player], opponent, *dice)
    moves = []
    for (row,) in _ROW_STEPS.iter_unpack(rows.tobytes()):
        steps, text, rival = _described(row)
        if rival and opponent[rival] == 1:
            text = notation.write(steps, every_stop=True)
        moves.append(_new(Move, (_PLAY, player, dice, text, steps, None)))
    return moves if moves[0].steps else [passing(state)]


def count_plays(state: State) -> int:
    player = state.on_roll
    return len(checkers.play_rows(state.sides[player], state.sides[1 - player], *state.dice))


def passing(state: State) -> Move:
    return Move(MoveKind.PASS, state.on_roll, state.dice, "pass")


def play_of(state: State, steps: tuple[Step, ...]) -> Move:
    """The move made of these legal steps, in their order."""
    _, text, rival = _described(b"".join(map(bytes, steps)))
    if rival and state.sides[1 - state.on_roll][rival] == 1:
        text = notation.write(steps, every_stop=True)
    return Move(_PLAY, state.on_roll, state.dice, text, steps)


def playable_dice(state: State) -> bytes:
    """The dice that a play must use."""
    rows = checkers.play_rows(
        state.sides[state.on_roll], state.sides[1 - state.on_roll], *state.dice
    )
    return rows.tobytes()[STEPS_AT + 2 : ROW_SIZE : 4].rstrip(b"\0")


def after_step(mover: Side, opponent: Side, start: int, die: int) -> tuple[Side, Side, Step]:
    """Make a step that `checkers.step_fault` allows."""
    row = checkers.step_row(mover, opponent, start, die).tobytes()
    return row[:SIDE_SIZE], row[SIDE_SIZE:STEPS_AT], STEPS[start, die, row[STEPS_AT + 3] == 1]


@lru_cache(maxsize=32768)
def _described(row: bytes) -> tuple[tuple[Step, ...], str, int]:
    """A play's steps, its notation, and the opponent's point where a blot makes that ambiguous."""
    steps = tuple(
        STEPS[row[at], row[at + 2], row[at + 3] == 1] for at in range(0, len(row), 4) if row[at]
    )
    stop = notation.other_stop(steps)
    return steps, notation.write(steps), stop and BAR - stop

"""Lists a roll's plays and makes them, on top of the kernels."""

from functools import lru_cache
from struct import Struct

from rollwright_core.games.backgammon import notation
from rollwright_core.games.backgammon.checkers import ROW_SIZE, STEPS_AT
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Move, Side, State, Step
from rollwright_core.games.backgammon.turns import Turn, turn_of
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
    player, dice, turn = state.on_roll, state.dice, turn_of(state)
    moves = []
    for (row,) in _ROW_STEPS.iter_unpack(turn.plays().tobytes()):
        steps, text, rival = _described(row)
        if rival and turn.opponent[rival] == 1 and turn.variant.hits:
            text = notation.write(steps, every_stop=True)
        moves.append(_new(Move, (_PLAY, player, dice, text, steps, None)))
    return moves if moves[0].steps else [passing(state)]


def count_plays(state: State) -> int:
    return len(turn_of(state).plays())


def passing(state: State) -> Move:
    return Move(MoveKind.PASS, state.on_roll, state.dice, "pass")


def play_of(state: State, steps: tuple[Step, ...]) -> Move:
    """The move made of these legal steps, in their order."""
    _, text, rival = _described(b"".join(map(bytes, steps)))
    if rival and state.sides[1 - state.on_roll][rival] == 1 and state.playing.hits:
        text = notation.write(steps, every_stop=True)
    return Move(_PLAY, state.on_roll, state.dice, text, steps)


def unpacked(state: State, play: int) -> Move:
    """The move of one of the kernels' packed plays."""
    turn = turn_of(state)
    mover, opponent, steps = turn.mover, turn.opponent, []
    while play:
        start, die = play & 31, play >> 5 & 7
        steps.append(step_of(turn, opponent, start, die))
        mover, opponent = turn.after_step(mover, opponent, start, die)
        play >>= 8
    return play_of(state, tuple(steps)) if steps else passing(state)


def playable_dice(state: State) -> bytes:
    """The dice that a play must use."""
    return turn_of(state).plays().tobytes()[STEPS_AT + 2 : ROW_SIZE : 4].rstrip(b"\0")


def step_of(turn: Turn, opponent: Side, start: int, die: int) -> Step:
    """A legal step, marked if it hits."""
    return STEPS[start, die, start > die and opponent[BAR - start + die] == 1 and turn.variant.hits]


@lru_cache(maxsize=32768)
def _described(row: bytes) -> tuple[tuple[Step, ...], str, int]:
    """A play's steps, its notation, and the opponent's point where a blot makes that ambiguous."""
    steps = tuple(
        STEPS[row[at], row[at + 2], row[at + 3] == 1] for at in range(0, len(row), 4) if row[at]
    )
    stop = notation.other_stop(steps)
    return steps, notation.write(steps), stop and BAR - stop

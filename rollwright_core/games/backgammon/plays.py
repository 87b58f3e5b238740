"""Lists a roll's plays and makes them, on top of the kernels."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from struct import Struct
from typing import overload

from rollwright_core.games.backgammon import notation
from rollwright_core.games.backgammon.checkers import ROW_SIZE, STEPS_AT
from rollwright_core.games.backgammon.kernels import first_step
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


class _Plays(Sequence[Move]):
    """Each is written out only when it is read, which costs more than finding them all."""

    __slots__ = ("_last", "_rows", "_state")

    def __init__(self, state: State) -> None:
        self._state = state
        self._rows = turn_of(state).plays().tobytes()
        self._last: Move | None = None

    def __len__(self) -> int:
        return len(self._rows) // ROW_SIZE

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if isinstance(index, slice):
            return list(self)[index]
        at = range(0, len(self._rows), ROW_SIZE)[index]
        move = self._last = _move(self._state, self._rows[at + STEPS_AT : at + ROW_SIZE])
        return move

    def __iter__(self) -> Iterator[Move]:
        # `_move` spelt out for the usual play: a list of legal moves is most of a rule call.
        state, moves = self._state, []
        player, dice, opponent = state.on_roll, state.dice, state.sides[1 - state.on_roll]
        for (row,) in _ROW_STEPS.iter_unpack(self._rows):
            steps, text, rival = _described(row)
            if not steps or (rival and opponent[rival] == 1):
                moves.append(_move(state, row))
            else:
                moves.append(_new(Move, (_PLAY, player, dice, text, steps, None)))
        return iter(moves)

    def __contains__(self, move: object) -> bool:
        if not isinstance(move, Move):
            return False
        if move is self._last:
            return True
        row = b"".join(map(bytes, move.steps)).ljust(ROW_SIZE - STEPS_AT, b"\0")
        return (row,) in _ROW_STEPS.iter_unpack(self._rows) and move == _move(self._state, row)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Sequence) else NotImplemented

    def __repr__(self) -> str:
        return repr(list(self))


def legal_plays(state: State) -> Sequence[Move]:
    """One play for each position that the roll can leave, or else the pass."""
    return _Plays(state)


def count_plays(state: State) -> int:
    return len(turn_of(state).plays())


def passing(state: State) -> Move:
    return Move(MoveKind.PASS, state.on_roll, state.dice, "pass")


def play_of(state: State, steps: tuple[Step, ...]) -> Move:
    """The move made of these legal steps, in their order."""
    return _move(state, b"".join(map(bytes, steps)))


def unpacked(state: State, play: int) -> Move:
    """The move of one of the kernels' packed plays."""
    turn = turn_of(state)
    mover, opponent, steps = turn.mover, turn.opponent, []
    while play:
        start, _, die = first_step(play)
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


def _move(state: State, row: bytes) -> Move:
    steps, text, rival = _described(row)
    if not steps:
        return passing(state)
    if rival and state.sides[1 - state.on_roll][rival] == 1 and state.playing.hits:
        text = notation.write(steps, every_stop=True)
    return _new(Move, (_PLAY, state.on_roll, state.dice, text, steps, None))


@lru_cache(maxsize=32768)
def _described(row: bytes) -> tuple[tuple[Step, ...], str, int]:
    """A play's steps, its notation, and the opponent's point where a blot makes that ambiguous."""
    steps = tuple(
        STEPS[row[at], row[at + 2], row[at + 3] == 1] for at in range(0, len(row), 4) if row[at]
    )
    stop = notation.other_stop(steps)
    return steps, notation.write(steps), stop and BAR - stop

"""A state as bytes. Users keep these inside tokens, so no field ever moves.

Little-endian: 16 bits of flags; the turn and `max_turns`, of 16 bits each, or 32 if `max_turns`
needs them; then 16 bits for each fence on the board, numbered as in the kernels. The flags, from
the lowest bit: players - 2 (2 bits), player (2), die (3), may_pass, the colours on the board (4),
opening, whether the counts are of 32 bits, and whether the game was ended by a forfeit or by a
timeout. The rest of the result follows from the board.
"""

import struct

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending
from rollwright_core.games.tandem.board import FENCE_NUMBERS, FENCES, FENCES_PER_COLOUR
from rollwright_core.games.tandem.checking import checked_rules, checked_state, with_forfeit
from rollwright_core.games.tandem.state import Rules, State

_MAY_PASS = 1 << 7
_COLOURS = (1 << 8, 1 << 9, 1 << 10, 1 << 11)
_OPENING = 1 << 12
_WIDE = 1 << 13
_ENDINGS = {Ending.FORFEIT: 1 << 14, Ending.TIMEOUT: 1 << 15}
_NARROW_LIMIT = 0xFFFF


def pack(state: State) -> bytes:
    players, may_pass, max_turns = state.rules
    flags = players - 2 | state.player << 2 | (state.dice[0] << 4 if state.dice else 0)
    flags |= _MAY_PASS * may_pass | _OPENING * state.opening | _WIDE * (max_turns > _NARROW_LIMIT)
    if state.result:
        flags |= _ENDINGS.get(state.result.ending, 0)
    numbers: list[int] = []
    for bit, own in zip(_COLOURS, state.fences, strict=True):
        if own:
            flags |= bit
            numbers += map(FENCE_NUMBERS.__getitem__, own)
    return struct.pack(_layout(flags), flags, state.turn, max_turns, *numbers)


def unpack(data: bytes) -> State:
    """Accepts only what `pack` can write for a state that is possible."""
    try:
        flags, turn, max_turns, *numbers = struct.unpack(
            _layout(int.from_bytes(data[:2], "little")), data
        )
        waiting = map(FENCES.__getitem__, numbers)
        rows = iter([*zip(*[waiting] * FENCES_PER_COLOUR, strict=True)])
    except struct.error:
        raise _damaged("it has the wrong length for a Tandem game") from None
    except KeyError:
        raise _damaged("it has a fence that does not fit the board") from None
    fences = tuple([next(rows) if flags & bit else () for bit in _COLOURS])
    rules = Rules((flags & 3) + 2, bool(flags & _MAY_PASS), max_turns)
    checked_rules(rules, Reason.INVALID_TOKEN)
    die, opening = flags >> 4 & 7, bool(flags & _OPENING)
    if bool(flags & _WIDE) != (max_turns > _NARROW_LIMIT):
        raise _damaged("it has flags that no game sets")
    if die > 6 or turn > max_turns or (opening and (die or turn)):
        raise _damaged("its die or its turn is impossible")
    state = checked_state(
        State(rules, fences, flags >> 2 & 3, (die,) if die else (), turn, opening)
    )
    if state.result and (die or opening):
        raise _damaged("its game has ended, yet goes on")
    for ending, bit in _ENDINGS.items():
        if flags & bit:
            state = with_forfeit(state, ending)
            if not state.result or state.result.ending is not ending:
                raise _damaged("it has flags that no game sets")
    return state


def _layout(flags: int) -> str:
    fences = FENCES_PER_COLOUR * (flags >> 8 & 15).bit_count()
    return f"<H2{'I' if flags & _WIDE else 'H'}{fences}H"


def _damaged(message: str) -> RuleError:
    return RuleError(Reason.INVALID_TOKEN, message)

"""A whole state as 20 bytes: the checkers, the turn count, and the situation (all the rest).

Each pinned checker adds a byte: its point, and 32 if it is player 1's.

Users keep these bytes inside tokens, so no field ever moves: new ones take spare bits.
"""

from functools import lru_cache
from struct import Struct
from typing import Any

from rollwright_core.games.backgammon import board, ids, options, scoring, validity
from rollwright_core.games.backgammon.fields import Fields
from rollwright_core.games.backgammon.state import TAVLI_GAMES, Resignation, Rules, State, Variant
from rollwright_core.games.protocol import Ending, WinType

MAX_TURN = 0xFFFF
"""The turn count stops here."""

_LAYOUT = Struct(f"<{ids.KEY_BYTES}sHQ")
# The situation's fields, from its lowest bit, in the order of `_pack_situation`.
_SITUATION = Fields(2, 1, 1, 4, 1, 1, 7, 1, 1, 3, 3, 1, 1, 4, 2, 1, 6, 6, 1, 2, 1, 2, 1, 2, 2)
_NO_SIDES = (b"", b"")


def pack(state: State) -> bytes:
    situation = _situation_bits(state.rules, _NO_SIDES, state.on_roll, state.dice, 0, *state[5:])
    data = _LAYOUT.pack(ids.key(*state.sides), state.turn, situation)
    return data if state.playing.hits else data + _pack_pins(state)


def unpack(data: bytes) -> State:
    if len(data) < _LAYOUT.size:
        raise board.impossible(f"a backgammon game is {_LAYOUT.size} bytes, not {len(data)}")
    key, turn, situation = _LAYOUT.unpack_from(data)
    bare, pins = _unpack_situation(situation), data[_LAYOUT.size :]
    game = bare.playing
    sides = board.checked_sides(ids.counts_in(key), game, _unpack_pins(pins) if pins else ((), ()))
    state = State(bare.rules, sides, bare.on_roll, bare.dice, turn, *bare[5:])
    if pins and pins != _pack_pins(state):
        raise board.impossible("its pins do not fit its checkers")
    result = state.result
    played_out = result and result.ending is Ending.FINISHED
    claimed = (result.winner, result.win_type) if result and played_out else None
    if claimed != board.outcome(sides, game):
        raise board.impossible("its result does not fit its checkers")
    return state


def _unpack_pins(pins: bytes) -> list[list[int]]:
    return [[pin & 31 for pin in pins if pin >> 5 == player] for player in (0, 1)]


def _pack_pins(state: State) -> bytes:
    sides = enumerate(state.sides)
    return bytes(player << 5 | point for player, side in sides for point in board.pinned(side))


@lru_cache(maxsize=4096)
def _situation_bits(*fields: Any) -> int:
    return _pack_situation(State(*fields))


def _pack_situation(state: State) -> int:
    rules, result = state.rules, state.result
    if result:
        ending, whose, size = result.ending.value, result.winner or 0, result.win_type or 0
    else:
        ending, (whose, size) = 0, state.resignation or (0, 0)
    fields = (
        rules.variant & 3,
        rules.gammons,
        rules.cube,
        rules.cube_limit.bit_length() - 1,
        rules.jacoby,
        rules.beavers,
        rules.match_length,
        rules.crawford,
        state.on_roll,
        *(state.dice or (0, 0)),
        state.opening,
        state.first_roll,
        state.cube_value.bit_length() - 1,
        0 if state.cube_owner is None else 1 + state.cube_owner,
        state.doubled,
        *(state.scores_before if result else state.scores),
        state.crawford_game,
        ending & 3,
        whose,
        size,
        ending >> 2,
        rules.variant >> 2,
        state.rotation,
    )
    return _SITUATION.join(fields)


@lru_cache(maxsize=4096)
def _unpack_situation(bits: int) -> State:
    """A checked `State` without checkers. Few situations are in play at once, so they are kept."""
    (
        variant, gammons, cube, log_limit, jacoby, beavers, length, crawford,
        on_roll, die, other_die, opening, first_roll, log_cube, owner, doubled,
        score, other_score, crawford_game, ending, whose, size, high_ending,
        high_variant, rotation,
    ) = _SITUATION.split(bits)  # fmt: skip
    ending |= high_ending << 2
    variant |= high_variant << 2
    unsound = board.impossible("it holds a value that no game has")
    if not 1 <= variant <= len(Variant) or owner > 2 or (opening and (on_roll or first_roll)):
        raise unsound
    if rotation >= (len(TAVLI_GAMES) if variant == Variant.TAVLI else 1):
        raise unsound
    if ending in (Ending.STRANDED, Ending.TURN_LIMIT) or (ending > Ending.FINISHED and not size):
        raise unsound
    rules = Rules(
        Variant(variant),
        bool(gammons),
        bool(cube),
        1 << log_limit,
        bool(jacoby),
        bool(beavers),
        length,
        bool(crawford),
    )
    state = State(
        options.settle(options.as_options(rules)),
        _NO_SIDES,
        on_roll,
        dice=(die, other_die) if die else (),
        opening=bool(opening),
        first_roll=bool(first_roll),
        cube_value=1 << log_cube,
        cube_owner=owner - 1 if owner else None,
        doubled=bool(doubled),
        resignation=Resignation(whose, WinType(size)) if size else None,
        scores=(score, other_score),
        crawford_game=bool(crawford_game),
        rotation=rotation,
    )
    validity.check_situation(state)
    if ending == Ending.DROPPED:
        validity.check_situation(state._replace(doubled=True))
        state = scoring.finished(state, on_roll, Ending.DROPPED, WinType.SINGLE)
    elif ending:
        state = scoring.finished(state, whose, Ending(ending), WinType(size) if size else None)
    # Spare bits, and any field that the steps above had to change, show up here.
    if _pack_situation(state) != bits:
        raise unsound
    return state

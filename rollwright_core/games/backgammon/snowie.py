"""Snowie's position text (.txt): 40 fields, all from the side of the player on roll."""

from rollwright_core.games.backgammon.options import MAX_CUBE
from rollwright_core.games.backgammon.state import Rules, State
from rollwright_core.games.errors import Reason, RuleError

_NUMBERS = 33


def read(text: str) -> State:
    """What a line such as `7;0;0;0;1;Ann;Bob;0;2;3;...` says, unchecked."""
    fields = text.split(";")
    length, jacoby, _, _, on_roll = map(int, fields[:5])
    numbers = [int(field) for field in fields[7:] if field.strip()]
    if len(numbers) != _NUMBERS:
        raise _invalid(f"has {_NUMBERS} numbers after the names, not {len(numbers)}")
    crawford, score, other_score, value, owner, other_bar, *points, bar, die, other_die = numbers
    if not 1 <= value <= MAX_CUBE or value.bit_count() != 1 or abs(owner) > 1:
        raise _invalid("has a power of two for its cube, and 1, 0 or -1 for the owner")
    if min(score, other_score) < 0 or max(map(abs, [*points, bar, other_bar])) > 15:
        raise _invalid("has no negative score, and at most 15 checkers on a point")
    mover = bytes([0, *(max(count, 0) for count in points), abs(bar)])
    other = bytes([0, *(max(-count, 0) for count in reversed(points)), abs(other_bar)])
    return State(
        Rules(
            gammons=True,
            cube=True,
            cube_limit=max(Rules().cube_limit, value),
            jacoby=bool(jacoby),
            match_length=length,
            crawford=True,
        ),
        (other, mover) if on_roll else (mover, other),
        on_roll,
        dice=(die, other_die) if die or other_die else (),
        cube_value=value,
        cube_owner={1: on_roll, -1: 1 - on_roll}.get(owner),
        scores=(other_score, score) if on_roll else (score, other_score),
        crawford_game=bool(length and crawford),
    )


def _invalid(rule: str) -> RuleError:
    return RuleError(Reason.INVALID_POSITION, f"a Snowie position {rule}")

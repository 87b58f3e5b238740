"""The boards of FIBS, which GNU Backgammon also sends to external players.

The player named first is player 0.
"""

import re
from collections.abc import Sequence

from rollwright_core.games.backgammon import scoring
from rollwright_core.games.backgammon.options import MAX_CUBE
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Rules, Side, State
from rollwright_core.games.errors import Reason, RuleError, quoted

_NUMBERS = 50
_NUMBER = re.compile(r"-?[0-9]{1,5}")
_UNLIMITED = 9999


def read(text: str) -> State:
    """What a line such as `board:You:Bob:5:0:0:...` says, unchecked."""
    fields = text.split(":")[3:]
    if len(fields) != _NUMBERS:
        raise _invalid(
            f"has {_NUMBERS} numbers after the names, not {len(fields)}",
            count=len(fields),
            needed=_NUMBERS,
        )
    for field in fields:
        if not _NUMBER.fullmatch(field):
            raise _invalid(f"has numbers after the names, not {quoted(field)}", text=field)
    numbers = list(map(int, fields))
    length, score, other_score, *points = numbers[:29]
    (
        turn, *dice, value, may_double, other_may_double, doubled, colour, direction,
        _, _, _, _, on_bar, other_on_bar, _, _, after_crawford, last,
    ) = numbers[29:]  # fmt: skip
    if {turn, colour, direction} - {1, -1}:
        raise _invalid("of a game in play has 1 or -1 for its turn, colour and direction")
    if not 1 <= value <= MAX_CUBE or value.bit_count() != 1:
        raise _invalid(f"has a power of two for its cube, not {value}", field="cube", value=value)
    if min(length, score, other_score) < 0 or max(map(abs, [*points, on_bar, other_on_bar])) > 15:
        raise _invalid("has no negative score, and at most 15 checkers on a point")

    own = [count * colour for count in points[::-direction]]
    sides = _side(own, on_bar), _side([-count for count in own[::-1]], other_on_bar)
    if own[0] > 0 or own[BAR] < 0:
        raise _invalid("has no checker on the other player's bar")
    on_roll = int(turn != colour)
    rolls = [pair for pair in (dice[:2], dice[2:])[:: 1 - 2 * on_roll] if any(pair)]
    # Only by who may double does the board tell whose the cube is.
    owner = {(True, False): 0, (False, True): 1, (True, True): None}.get(
        (bool(may_double), bool(other_may_double)), on_roll if doubled else 1 - on_roll
    )
    scores, length = (score, other_score), 0 if length == _UNLIMITED else length
    # GNU Backgammon says so in the last field, where FIBS counts redoubles, which no match has.
    after_crawford = after_crawford or last
    turned = value > 1 or bool(doubled)
    rules = Rules(
        gammons=True,
        cube=bool(may_double or other_may_double or turned or length - 1 in scores),
        cube_limit=max(Rules().cube_limit, value),
        match_length=length,
        crawford=True,
    )
    return State(
        rules,
        sides,
        on_roll,
        dice=tuple(rolls[0]) if rolls and not doubled else (),
        cube_value=value,
        cube_owner=owner if value > 1 else None,
        doubled=bool(doubled),
        scores=scores,
        crawford_game=not (after_crawford or turned) and scoring.is_crawford_score(rules, scores),
    )


def _side(counts: Sequence[int], on_bar: int) -> Side:
    """Some programs give the bar among the points, and some only in a field of its own."""
    return bytes([0, *(max(count, 0) for count in counts[1:BAR]), max(counts[BAR], abs(on_bar))])


def _invalid(rule: str, /, **facts: object) -> RuleError:
    return RuleError(Reason.INVALID_POSITION, f"a FIBS board {rule}", **facts)

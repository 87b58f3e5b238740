"""Position text that gives back the same board and rules.

It is an XGID, or for the tables games a line such as `PLAKOTO=24x13,18,13p/24x14,12`. Either is
followed by `:name=value` for each field that would otherwise come back changed.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from rollwright_core.games.backgammon import board, ids, pastes, xgid
from rollwright_core.games.backgammon.options import MAX_CUBE, settle
from rollwright_core.games.backgammon.points import BAR, OFF, PINNED
from rollwright_core.games.backgammon.state import (
    TAVLI_GAMES,
    Options,
    Rules,
    Side,
    State,
    Variant,
)
from rollwright_core.games.errors import Reason, RuleError, quoted


class _Value(NamedTuple):
    pattern: str
    read: Callable[[str], Any] = int
    write: Callable[[Any], str] = str


def _pair(number: str) -> _Value:
    return _Value(
        f"{number}-{number}",
        lambda text: tuple(map(int, text.split("-"))),
        lambda pair: f"{pair[0]}-{pair[1]}",
    )


_SWITCH = _Value("on|off", "on".__eq__, lambda on: "on" if on else "off")
_CUBE = _Value("|".join(str(1 << power) for power in range(MAX_CUBE.bit_length())))
_RULES = {
    "variant": _Value(
        "|".join(Variant.__members__).lower(),
        lambda text: Variant[text.upper()],
        lambda variant: variant.name.lower(),
    ),
    **dict.fromkeys(("gammons", "cube", "jacoby", "beavers", "crawford"), _SWITCH),
    "cube_limit": _CUBE,
    "match_length": _Value("[0-9]{1,2}"),
}
_SITUATION = {
    "on_roll": _Value("[01]"),
    "dice": _pair("[1-6]"),
    "cube_value": _CUBE,
    "cube_owner": _Value("[01]"),
    "doubled": _SWITCH,
    "scores": _pair("[0-9]{1,2}"),
    "crawford_game": _SWITCH,
}

_BARE = {
    game: State(settle(Options(game)), (b"", b""), 0) for game in (*TAVLI_GAMES, Variant.LONG_NARDI)
}
"""What each game's line says if nothing is added."""

# As in `pastes`, a damaged line is found too, so that its reader can say how. Stopping at
# a space after a comma would give another position.
_FIELDS = r"(?::\w++=[-\w]*+)"
_LINE = re.compile(
    rf"\b({'|'.join(game.name for game in _BARE)})=((?:,?[-\w/]|,\s++[0-9])*+)({_FIELDS}*+)",
    re.ASCII | re.IGNORECASE,
)
_ADDED_TO_AN_XGID = re.compile(rf"(?:(?<=:[0-9])|(?<=:[0-9]{{2}})){_FIELDS}++", re.ASCII)
_STACK = re.compile(r"(1?[1-9]|10|2[0-5])(?:x([1-9]|1[0-5])|(p))?")


def write(state: State) -> str:
    """The position, at the score that its game began with."""
    game = state.playing
    if game not in _BARE:
        return xgid.write(state) + _added_to_xgid(state.rules, board.variant_shown(state.sides))
    if state.result:
        state = state._replace(scores=state.scores_before)
    added = _added(_SITUATION, state, _BARE[game]) + _added(_RULES, state.rules, _BARE[game].rules)
    return f"{game.name}={'/'.join(map(_write_side, state.sides))}{added}"


def recognises(text: str) -> bool:
    return pastes.recognises(text) or bool(_LINE.search(pastes.cleaned(text)))


def read(text: str, mover: int = 0, variant: Variant | None = None) -> State:
    """What the text's one position says, unchecked, if it can hold a game of `variant`.

    `mover` is on roll if the text does not say who is.
    """
    text = pastes.cleaned(text)
    if lines := _LINE.findall(text):
        if len(set(lines)) > 1 or any(map(pastes.recognises, _LINE.split(text)[::4])):
            raise _two_positions()
        return _read_line(*lines[0])
    added = set(_ADDED_TO_AN_XGID.findall(text))
    if len(added) > 1:
        raise _two_positions()
    state = pastes.read(_ADDED_TO_AN_XGID.sub("", text) if added else text, mover)
    if state.rules.variant is Variant.STANDARD:
        shown = board.variant_shown(state.sides)
        state = state._replace(rules=state.rules._replace(variant=shown))
    if added:
        state = _with_fields(state, added.pop())
    for game in state.playing, variant:
        if game and not game.hits:
            ids.require_hits(game, pastes.form_of(text))
    return state


@lru_cache(maxsize=256)
def _added_to_xgid(rules: Rules, shown: Variant) -> str:
    length = rules.match_length
    if ids.is_plain(rules) or (length == 1 and not rules.cube):
        return _added(_RULES, rules, Rules(shown))
    cube = rules.cube or length > 0
    read_back = rules._replace(variant=shown, gammons=True, cube=cube, crawford=length > 0)
    return _added(_RULES, rules, read_back)


def _added(fields: dict[str, _Value], wanted: object, implied: object) -> str:
    return "".join(
        f":{name}={value.write(getattr(wanted, name))}"
        for name, value in fields.items()
        if getattr(wanted, name) != getattr(implied, name)
    )


def _with_fields(state: State, added: str) -> State:
    rules, situation = {}, {}
    for field in added.lower().split(":")[1:]:
        name, _, text = field.partition("=")
        value = _RULES.get(name) or _SITUATION.get(name)
        if not value:
            raise _invalid(f"position text has no field {quoted(name)}", text=name)
        if not re.fullmatch(value.pattern, text):
            raise _invalid(f"{quoted(text)} cannot be a position's {name}", field=name, text=text)
        if name in _RULES:
            rules[name] = value.read(text)
        else:
            situation[name] = value.read(text)
    return state._replace(rules=state.rules._replace(**rules), **situation)


def _read_line(name: str, checkers: str, added: str) -> State:
    game, sides = Variant[name.upper()], checkers.lower().split("/")
    if len(sides) != 2:
        raise _invalid(
            f"{game.name}= is followed by both players' checkers, such as 24x14,18/24x15, "
            f"not {quoted(checkers)}",
            field="board",
            text=checkers,
        )
    state = _with_fields(_BARE[game], added)._replace(
        sides=(_read_side(sides[0]), _read_side(sides[1])),
        rotation=TAVLI_GAMES.index(game) if game in TAVLI_GAMES else 0,
    )
    if any(state.scores) and not state.rules.match_length:
        raise _invalid("a position's scores need a match_length", field="scores")
    if state.playing is not game:
        variant = state.rules.variant
        raise _invalid(f"{variant.title} has no game of {game.title}", field="variant")
    return state


def _write_side(side: Side) -> str:
    stacks = (
        f"{point}{'p' if count == PINNED else f'x{count}' if count > 1 else ''}"
        for point in range(BAR, OFF, -1)
        if (count := side[point])
    )
    return ",".join(stacks) or "-"


def _read_side(text: str) -> Side:
    side = bytearray(BAR + 1)
    for stack in () if text == "-" else text.split(","):
        found = _STACK.fullmatch(stack)
        if not found or side[int(found[1])]:
            raise _invalid(
                f"{quoted(stack)} cannot be a player's checkers: name each point once, as 18 for "
                "one checker, 24x14 for more, or 13p for one that is pinned",
                field="board",
                text=stack,
            )
        side[int(found[1])] = PINNED if found[3] else int(found[2] or 1)
    return bytes(side)


def _two_positions() -> RuleError:
    return _invalid("the text holds two different positions: send one", rule="two_positions")


def _invalid(message: str, /, **facts: object) -> RuleError:
    return RuleError(Reason.INVALID_POSITION, message, **facts)

"""eXtreme Gammon's XGIDs. The bottom player is player 0."""

import re
from operator import add

from rollwright_core.games.backgammon import board, cube, ids
from rollwright_core.games.backgammon.options import MAX_CUBE
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Rules, Side, State
from rollwright_core.games.errors import Reason, RuleError, quoted

_PREFIX = re.compile(r"xgid\s*[=:]\s*", re.IGNORECASE)
_UNPREFIXED = re.compile(r"[-A-Za-z]{20,30}\s*:")
_BOARD = re.compile(r"[-A-Za-z]{26}")
_NUMBER = re.compile(r"[-+]?[0-9]{1,6}")
_LOG_MAX_CUBE = MAX_CUBE.bit_length() - 1
_USUAL_LOG_LIMIT = "10"

# The sides never share a point, so one byte holds both counts: the top's times 16.
_TIMES_16 = bytes(count * 16 % 256 for count in range(256))
_LETTERS = bytes(
    ord("a") - 1 + both // 16 if both >= 16 else ord("A") - 1 + both if both else ord("-")
    for both in range(256)
)
_BOTTOM, _TOP = (
    bytes(letter - before if 0 < letter - before <= 26 else 0 for letter in range(256))
    for before in (ord("A") - 1, ord("a") - 1)
)


def write(state: State) -> str:
    """The position, at the score that its game began with.

    The plain game is written as what it equals, a 1-point match with no cube, and read back so.
    """
    rules, letters = state.rules, write_board(state)
    owner = 0 if state.cube_owner is None else 1 - 2 * state.cube_owner
    dice = "D" if state.doubled else f"{state.dice[0]}{state.dice[1]}" if state.dice else "00"
    first, second = state.scores_before if state.result else state.scores
    flags = int(state.crawford_game) if rules.match_length else rules.jacoby + 2 * rules.beavers
    length = rules.match_length or int(ids.is_plain(rules))
    log_limit = rules.cube_limit.bit_length() - 1 if rules.cube else 0
    return (
        f"XGID={letters}:{state.cube_value.bit_length() - 1}:{owner}:{1 - 2 * state.on_roll}:"
        f"{dice}:{first}:{second}:{flags}:{length}:{log_limit}"
    )


def write_board(state: State) -> str:
    ids.require_hits(state.playing, "an XGID")
    bottom, top = state.sides
    both = map(add, b"\0" + bottom[1:], top[:0:-1].translate(_TIMES_16) + b"\0")
    return bytes(both).translate(_LETTERS).decode()


def recognises(text: str) -> bool:
    return bool(_PREFIX.match(text) or _UNPREFIXED.match(text))


def read(text: str) -> State:
    """What an XGID says, unchecked."""
    prefix = _PREFIX.match(text)
    fields = [field.strip() for field in text[prefix.end() if prefix else 0 :].split(":", 10)]
    if len(fields) == 9:  # Early versions of eXtreme Gammon wrote no cube limit.
        fields.append(_USUAL_LOG_LIMIT)
    if len(fields) != 10:
        few = len(fields) < 10
        raise _invalid(
            f"an XGID has 10 fields between colons, not {len(fields) if few else 'more'}",
            count=len(fields),
            needed=10,
        )
    letters, log_cube, owner, turn, dice, first, second, flags_text, length_text, log_limit = fields

    length = _number(length_text, "match length", 0, 99999)
    flags = _number(flags_text, "rules field", 0, 1 if length else 3)
    value = 1 << _number(log_cube, "cube", 0, _LOG_MAX_CUBE)
    cube_owner = {1: 0, 0: None, -1: 1}[_number(owner, "cube owner", -1, 1)]
    limit = 1 << _number(log_limit, "cube limit", 0, _LOG_MAX_CUBE)
    # Other programs write 0 for "no limit", so it is "no cube" only where nothing shows one.
    turned = value > 1 or cube_owner is not None or dice.upper() in ("D", "B")
    if limit == 1 and length != 1 and (length or flags or turned):
        limit = max(Rules().cube_limit, value)
    mover = _number(turn, "turn", -1, 1)
    if not mover:
        raise _invalid("the XGID's turn must be 1 (bottom) or -1 (top), not 0")
    state = State(
        Rules(
            gammons=True,
            cube=limit > 1,
            cube_limit=limit if limit > 1 else Rules().cube_limit,
            jacoby=bool(not length and flags & 1),
            beavers=bool(not length and flags & 2),
            match_length=length,
            crawford=True,
        ),
        read_board(letters),
        on_roll=int(mover < 0),
        cube_value=value,
        cube_owner=cube_owner,
        scores=(_number(first, "score", 0, 99999), _number(second, "score", 0, 99999)),
        crawford_game=bool(length and flags),
    )
    if length == limit == 1 and state.scores == (0, 0):
        state = state._replace(rules=Rules())
    return _with_dice(state, dice.upper())


def read_board(letters: str) -> tuple[Side, Side]:
    if not _BOARD.fullmatch(letters):
        raise _invalid(
            f"an XGID's board is 26 letters or hyphens, and {quoted(letters)} "
            + (f"has {len(letters)}" if len(letters) != BAR + 1 else "has another character"),
            field="board",
            text=letters,
        )
    if letters[0].isupper() or letters[BAR].islower():
        raise board.impossible("the XGID has a checker on the other player's bar")
    return letters.encode().translate(_BOTTOM), letters.encode().translate(_TOP)[::-1]


def _with_dice(state: State, dice: str) -> State:
    if dice in ("00", "0"):
        return state
    if dice == "D":
        return state._replace(doubled=True)
    if dice == "B":
        if why := cube.why_no_double(state) or cube.why_no_beaver(state):
            raise board.impossible(f"the XGID shows a beaver, but {why}")
        return cube.taken(state, beaver=True)
    if dice == "R":
        raise _invalid("the XGID shows a raccoon, and raccoons are not played here")
    if not re.fullmatch("[0-9]{2}", dice):
        raise _invalid(
            f"an XGID's dice are 00, two digits, D or B, not {quoted(dice)}",
            field="dice",
            text=dice,
        )
    return state._replace(dice=(int(dice[0]), int(dice[1])))


def _number(text: str, name: str, low: int, high: int) -> int:
    if not (_NUMBER.fullmatch(text) and low <= int(text) <= high):
        raise _invalid(
            f"the XGID's {name} must be from {low} to {high}, not {quoted(text)}",
            field=name,
            text=text,
            min=low,
            max=high,
        )
    return int(text)


def _invalid(message: str, /, **facts: object) -> RuleError:
    return RuleError(Reason.INVALID_POSITION, message, **facts)

"""OpenGammon's OGIDs. White is player 0."""

import re

from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Rules, Side, State, Variant
from rollwright_core.games.errors import Reason, RuleError, quoted

_PIPS = "0123456789abcdefghijklmnop"
"""One letter for each checker, in Black's numbering. Any other letter is a checker borne off."""

# Each field, and what it may hold. All after the cube may be empty or left out.
_FIELDS = {
    "white checkers": "[0-9a-q]{0,15}",
    "black checkers": "[0-9a-q]{0,15}",
    "cube": "[NWBD?](?:[0-9]|1[0-5])[NOTP]",
    "dice": "(?:[1-6]{2}|00)?",
    "player": "[WB]?",
    "game state": "[A-Z]{0,2}",
    "white score": "[0-9]{0,5}",
    "black score": "[0-9]{0,5}",
    "match length": "(?:[0-9]{1,5}(?:[CL]|G[0-9]{0,5})?)?",
    "move number": "[0-9]{0,6}",
    "number of checkers": "(?:15|3)?",
}


def read(text: str) -> State:
    """What an OGID says, unchecked."""
    fields = text.split(":")
    if not 3 <= len(fields) <= len(_FIELDS):
        raise _invalid(
            f"an OGID has 3 to {len(_FIELDS)} fields between colons, not {len(fields)}",
            count=len(fields),
            min=3,
            max=len(_FIELDS),
        )
    fields += [""] * (len(_FIELDS) - len(fields))
    for (name, pattern), field in zip(_FIELDS.items(), fields, strict=True):
        if not re.fullmatch(pattern, field):
            raise _invalid(f"{quoted(field)} cannot be an OGID's {name}", field=name, text=field)
    white, black, cube, dice, acted, stage, score, other_score, match, _, checkers = fields

    owner, value = cube[0], 1 << int(cube[1:-1])
    # A double that was passed is shown as it waited, since that is the decision to look at.
    doubled = cube[-1] in "OP" or stage in ("D", "P")
    # The field names who acted last: the doubler, or else the player who is not on roll.
    waiting = doubled and cube[-1] != "P" and stage != "P"
    on_roll = int(acted == ("B" if waiting else "W"))
    rolled = dice.strip("0") and not doubled and stage != "C"
    return State(
        Rules(
            variant=Variant.HYPERGAMMON if checkers == "3" else Variant.STANDARD,
            gammons=True,
            cube=owner != "D" or value > 1,
            cube_limit=value if owner == "D" and value > 1 else max(Rules().cube_limit, value),
            match_length=int(re.split("[CLG]", match)[0] or 0),
            crawford=True,
        ),
        (_side(white, _PIPS[::-1]), _side(black, _PIPS)),
        on_roll,
        dice=tuple(map(int, dice)) if rolled else (),
        cube_value=value,
        cube_owner={"W": 0, "B": 1}.get(owner),
        doubled=doubled,
        scores=(int(score or 0), int(other_score or 0)),
        crawford_game=match.endswith("C"),
    )


def _side(letters: str, points: str) -> Side:
    return bytes(letters.count(points[point]) * (point != OFF) for point in range(BAR + 1))


def _invalid(message: str, /, **facts: object) -> RuleError:
    return RuleError(Reason.INVALID_POSITION, message, **facts)

"""Finds the position in text that was copied from another program, or from a post about it."""

import re
from collections.abc import Iterator

from rollwright_core.games.backgammon import fibs, ids, ogid, snowie, xgid
from rollwright_core.games.backgammon.state import State
from rollwright_core.games.errors import Reason, RuleError, quoted

# What is plainly meant as an ID is found even if it is damaged, so that its reader can say how.
# No part is tried twice, which keeps the search linear.
_B64 = "[A-Za-z0-9+/]"
_FIELD = r"\s*+:\s*+[-+]?[A-Za-z0-9]*+"
# A colon after the last field may be the sentence's.
_MORE_FIELDS = r"(?::[-+]?[0-9]++)*+"
# With no colon, "the match ID below" is only a sentence, unless an ID's worth of letters follows.
_ID = rf"[\s-]*+(?i:id)(?:\s*+[:=]\s*+|\s++(?:is\s++)?+(?={_B64}{{11}})(?![a-z]++\b))"
_FORMS = {
    "xgid": rf"(?i:xgid)\s*+[=:]\s*+[-\w]*+(?:{_FIELD}){{1,9}}+{_MORE_FIELDS}"
    rf"|(?<![-A-Za-z0-9])[-A-Za-z]{{26}}(?:{_FIELD}){{8,9}}+{_MORE_FIELDS}",
    "fibs": r"\bboard:[^:\n]{0,99}+:[^:\n]{0,99}+(?::-?[0-9]++){4}(?::-?\w*+)*+",
    "ogid": r"(?:(?<=(?i:ogid):)|(?<![\w:])(?!ogid:))"
    r"[0-9a-z]*+:[0-9a-z]*+:[NWBD?][0-9]++[NOTP](?::\w*+)*+",
    "snowie": r"(?<![\w;])[0-9]{1,5}(?:;[01]){4}(?:;[^;\n]{0,99}+){2}(?:; ?-?[0-9]{1,5}+){9,99}+",
    "ids": rf"(?<!{_B64}){_B64}{{14}}(?:==)?[ \t]*+:[ \t]*+{_B64}{{12}}(?!{_B64})",
}
_FOUND = re.compile(
    "|".join(f"(?P<{name}>{pattern})" for name, pattern in _FORMS.items())
    + rf"|(?i:positions?|gnubg){_ID}(?P<position>{_B64}{{10,20}}+)(?:==)?"
    + rf"(?:[ \t]*+:[ \t]*+(?P<joined>{_B64}++)|[ \t]++(?P<beside>{_B64}{{12}})(?!{_B64}))?"
    + rf"|(?i:match){_ID}(?P<match>{_B64}++)"
    # GNU Backgammon translates the labels above its diagram.
    + rf"|GNU Backgammon [^:\n]{{1,30}}+: (?P<first>{_B64}{{14}})[ \r]*+\n"
    + rf"[^:\n]{{1,50}}+: (?P<second>{_B64}{{12}})",
    re.ASCII,
)
_XGID = re.compile(_FORMS["xgid"], re.ASCII)
# Pages and mail programs put these in.
_INVISIBLE = str.maketrans("\u00a0\u2011", " -", "\u00ad\u200b\u200e\u200f\ufeff")


def recognises(text: str) -> bool:
    text = cleaned(text)
    return (
        xgid.recognises(text)
        or ids.recognises(text)
        or any(found.lastgroup != "match" for found in _FOUND.finditer(text))
    )


def read(text: str, mover: int = 0) -> State:
    """What the text's one position says, unchecked. `mover` is on roll if it does not say who is.

    The same position may be there in several forms, of which the fullest counts.
    """
    text = cleaned(text)
    alone = _XGID.fullmatch(text) or ids.is_whole(text)
    found = [] if alone else list(_positions(text, mover))
    if not found:
        return xgid.read(text) if xgid.recognises(text) else ids.read(text, mover)
    form, written, state = found[0]
    for other_form, other_written, other in found[1:]:
        if other_form == "checkers":
            same = _as_seen(state)[0] == _as_seen(other)[0]
        else:
            same = _as_seen(state) == _as_seen(other)
        if not same or (form == other_form and state.rules != other.rules):
            raise RuleError(
                Reason.INVALID_POSITION,
                f"the text holds two different positions, {quoted(written, 70)} and "
                f"{quoted(other_written, 70)}: send one",
                rule="two_positions",
                text=written,
                other=other_written,
            )
    return state


def form_of(text: str) -> str:
    """What to call the ID in a text that `read` accepts."""
    text = cleaned(text)
    found = {"xgid"} if xgid.recognises(text) else {at.lastgroup for at in _FOUND.finditer(text)}
    names = {
        "xgid": "an XGID",
        "ogid": "an OGID",
        "fibs": "a FIBS board",
        "snowie": "a Snowie position",
    }
    return next((name for form, name in names.items() if form in found), "a GNU Position ID")


def cleaned(text: str) -> str:
    return (text if text.isascii() else text.translate(_INVISIBLE)).strip()


def _positions(text: str, mover: int) -> Iterator[tuple[str, str, State]]:
    """The form, text and state of each ID, those that say the most first."""
    texts: dict[str, dict[str, None]] = {name: {} for name in _FOUND.groupindex}
    for found in _FOUND.finditer(text):
        for name, written in found.groupdict().items():
            if written:
                texts[name][written] = None
    for written in texts["xgid"]:
        yield "xgid", written, xgid.read(written)

    match_ids = [*texts["joined"], *texts["beside"], *texts["match"], *texts["second"]]
    position_ids = [*texts["position"], *texts["first"]]
    # With two of either kind, some two of these pairs differ.
    pairs = [f"{one}:{other}" for one in position_ids for other in match_ids[:1]]
    pairs += [f"{one}:{other}" for one in position_ids[:1] for other in match_ids[1:]]
    for written in (*texts["ids"], *pairs):
        yield "ids", written, ids.read(written)
    for written in texts["ogid"]:
        yield "ogid", written, ogid.read(written)
    for written in texts["fibs"]:
        yield "fibs", written, fibs.read(written)
    for written in texts["snowie"]:
        yield "snowie", written, snowie.read(written)
    for written in () if match_ids else position_ids:
        yield "checkers", written, ids.read(written, mover)


def _as_seen(state: State) -> tuple[object, ...]:
    """The checkers and then the rest, from the side on roll: programs seat players differently."""
    order = 1 - 2 * state.on_roll
    length = state.rules.match_length or ids.is_plain(state.rules)
    return (
        [side[1:] for side in state.sides[::order]],
        sorted(state.dice),
        state.cube_value,
        None if state.cube_owner is None else state.cube_owner == state.on_roll,
        state.doubled,
        length and (length, state.scores[::order], state.crawford_game),
    )

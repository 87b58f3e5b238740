"""GNU Backgammon's Position IDs and Match IDs."""

import re
from binascii import a2b_base64, b2a_base64
from functools import lru_cache

from rollwright_core.games.backgammon.fields import Fields
from rollwright_core.games.backgammon.options import MAX_CUBE
from rollwright_core.games.backgammon.points import BAR, PINNED
from rollwright_core.games.backgammon.state import Resignation, Rules, Side, State, Variant
from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import Ending, Result, WinType

KEY_BYTES = 10

_IDS = re.compile(
    r"(?:(?:gnubg|position)\s*id\s*[:=]?\s*)?([a-z0-9+/]{14})(?:==)?"
    r"(?:(?:\s*[:\s]\s*)(?:match\s*id\s*[:=]?\s*)?([a-z0-9+/]{12}))?",
    re.IGNORECASE | re.ASCII,
)
_NEARLY_IDS = re.compile(r"[A-Za-z0-9+/]{12,16}=*(\s*:.*)?|[A-Za-z0-9+/]*:[A-Za-z0-9+/]{12}", re.S)
_LONGEST = 80
_ONES = {count: "1" * count for count in range(16)} | {PINNED: "1"}

# A Match ID's fields, from its least significant bit.
_MATCH_ID = Fields(4, 2, 1, 1, 3, 1, 1, 2, 3, 3, 15, 15, 15, 1)
_CENTRED = 3
_PLAYING = 1
_STAGES = {Ending.FINISHED: 2, Ending.RESIGNED: 3, Ending.DROPPED: 4}
_ENDINGS = {stage: ending for ending, stage in _STAGES.items()}


def key(first: Side, second: Side) -> bytes:
    """The 80 bits of a Position ID: a run of ones for each point, from the lowest bit."""
    return int(f"{_runs(second)}0{_runs(first)}", 2).to_bytes(KEY_BYTES, "little")


@lru_cache(maxsize=256)
def _runs(side: Side) -> str:
    """A game's token and its ID both need these, and a move leaves one side as it was."""
    return "0".join([_ONES[count] for count in side[:0:-1]])


def counts_in(key: bytes) -> tuple[Side, Side]:
    """Undo `key`. The counts are unchecked, and show nothing borne off."""
    runs = bytes(map(len, f"{int.from_bytes(key, 'little'):0130b}".split("0")))[::-1]
    if any(runs[2 * BAR :]):
        raise RuleError(
            Reason.INVALID_POSITION,
            "the Position ID has checkers past its last point",
            rule="past_last_point",
        )
    return b"\0" + runs[:BAR], b"\0" + runs[BAR : 2 * BAR]


def require_hits(game: Variant, form: str) -> None:
    """Other programs' IDs know no pins, and only backgammon's way round the board."""
    if not game.hits:
        raise RuleError(
            Reason.UNSUPPORTED_FORMAT,
            f"{form} cannot hold a game of {game.title}: its position text starts {game.name}=",
            format=form.partition(" ")[2],
            variant=game.title,
        )


def position_id(state: State) -> str:
    """The checkers, as the player on roll sees them."""
    require_hits(state.playing, "a GNU Position ID")
    return _base64(key(state.sides[1 - state.on_roll], state.sides[state.on_roll]))[:14]


def match_id(state: State) -> str:
    """The cube, dice and score. The plain game is written as the 1-point match that it equals."""
    result, plain = state.result, is_plain(state.rules)
    scores = state.scores
    decider = state.player
    # GNU knows no forfeit, so one is written as a resignation.
    stage = _STAGES.get(result.ending, _STAGES[Ending.RESIGNED]) if result else _PLAYING
    resigned = state.resignation.win_type if state.resignation else 0
    if result and result.winner is not None:
        if plain:
            scores = (1 - result.winner, result.winner)
        if stage == _STAGES[Ending.RESIGNED]:
            decider, resigned = result.winner, result.win_type or 0
    fields = (
        state.cube_value.bit_length() - 1,
        _CENTRED if state.cube_owner is None else state.cube_owner,
        state.on_roll,
        state.crawford_game,
        stage,
        decider,
        state.doubled,
        resigned,
        *(sorted(state.dice, reverse=True) or (0, 0)),
        state.rules.match_length or plain,
        *scores,
        not state.rules.jacoby,
    )
    return _base64(_MATCH_ID.join(fields).to_bytes(9, "little"))


def is_plain(rules: Rules) -> bool:
    return not (rules.gammons or rules.cube or rules.match_length)


def is_whole(text: str) -> bool:
    """Whether the text is a Position ID, with or without a Match ID, and nothing else."""
    return len(text) <= _LONGEST and bool(_IDS.fullmatch(text))


def recognises(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_IDS.fullmatch(text) or _NEARLY_IDS.fullmatch(text))


def read(text: str, mover: int = 0) -> State:
    """What the IDs say, unchecked. `mover` is on roll unless there is a Match ID."""
    found = _IDS.fullmatch(text) if len(text) <= _LONGEST else None
    if not found:
        raise RuleError(
            Reason.INVALID_POSITION,
            f"{quoted(text)} is not an XGID, nor a GNU Position ID of 14 characters, which a "
            "colon and a Match ID of 12 may follow",
            text=text,
        )
    waiting, moving = counts_in(a2b_base64(found[1] + "=="))
    if found[2]:
        return _read_match_id(found[2], moving, waiting)
    return State(Rules(), (waiting, moving) if mover else (moving, waiting), mover)


def _read_match_id(text: str, moving: Side, waiting: Side) -> State:
    bits = int.from_bytes(a2b_base64(text), "little")
    (
        log_cube, owner, on_roll, crawford, stage, decider, doubled, resigned,
        die, other_die, length, score, other_score, no_jacoby,
    ) = _MATCH_ID.split(bits)  # fmt: skip
    if owner == 2 or stage > max(_ENDINGS):
        raise RuleError(Reason.INVALID_POSITION, f"{quoted(text)} is not a GNU Match ID", text=text)
    state = State(
        Rules(
            gammons=True,
            cube=True,
            cube_limit=max(Rules().cube_limit, 1 << log_cube),
            jacoby=not no_jacoby,
            match_length=length,
            crawford=True,
        ),
        sides=(waiting, moving) if on_roll else (moving, waiting),
        on_roll=on_roll,
        cube_value=1 << log_cube,
        cube_owner=None if owner == _CENTRED else owner,
        scores=(score, other_score),
        crawford_game=bool(crawford),
    )
    if _ENDINGS.get(stage) is Ending.DROPPED and owner == 1 - on_roll:
        # A beaver was dropped. Ours need no answer, so that is a take and a resignation.
        result = Result(owner, 0, Ending.RESIGNED, WinType.SINGLE)
        return state._replace(rules=state.rules._replace(beavers=True), result=result)
    if stage in _ENDINGS:
        # The checkers tell who bore off, once the variant is known.
        ending = _ENDINGS[stage]
        winner = {Ending.DROPPED: on_roll, Ending.RESIGNED: decider}.get(ending)
        size = WinType(resigned or 1) if ending is Ending.RESIGNED else WinType.SINGLE
        return state._replace(result=Result(winner, 0, ending, size))
    if doubled and not resigned and decider == on_roll and owner == 1 - on_roll:
        # A beaver, which GNU Backgammon keeps as a redouble that the doubler has yet to take.
        value = 2 * state.cube_value
        limit = min(max(state.rules.cube_limit, value), MAX_CUBE)
        rules = state.rules._replace(beavers=True, cube_limit=limit)
        return state._replace(rules=rules, cube_value=value)
    return state._replace(
        dice=(die, other_die) if die or other_die else (),
        doubled=bool(doubled),
        resignation=Resignation(1 - decider, WinType(resigned)) if resigned else None,
    )


def _base64(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()

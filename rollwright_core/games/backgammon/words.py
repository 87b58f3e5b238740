"""The moves that are words: which are open when, and why the others are not."""

from rollwright_core.games.backgammon import cube
from rollwright_core.games.backgammon.state import Move, State
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import MoveKind, Phase, WinType

SPELLINGS: dict[str, tuple[MoveKind, WinType | None]] = {
    **{kind.name.lower(): (kind, None) for kind in MoveKind if kind != MoveKind.PLAY},
    **{f"resign {size.name.lower()}": (MoveKind.RESIGN, size) for size in WinType},
}

MOVES = {
    (kind, player): Move(kind, player, notation=kind.name.lower())
    for kind in MoveKind
    for player in (0, 1)
}
_ANSWERS_TO_A_DOUBLE = (MoveKind.TAKE, MoveKind.DROP, MoveKind.BEAVER)
_ANSWERS_TO_A_RESIGNATION = (MoveKind.ACCEPT, MoveKind.DECLINE)
_ROLL, _ROLL_OR_DOUBLE = (MoveKind.ROLL,), (MoveKind.ROLL, MoveKind.DOUBLE)


def listed(state: State) -> list[Move]:
    """The legal moves in any phase but `MOVE`."""
    kinds: tuple[MoveKind, ...]
    if state.result:
        kinds = (MoveKind.NEXT,) if state.phase == Phase.GAME_OVER else ()
    elif state.resignation:
        kinds = _ANSWERS_TO_A_RESIGNATION
    elif state.doubled:
        kinds = _ANSWERS_TO_A_DOUBLE[: 2 if cube.rule_against_beaver(state) else 3]
    else:
        kinds = _ROLL_OR_DOUBLE if cube.may_double(state) else _ROLL
    player = state.player
    return [MOVES[kind, player] for kind in kinds]


def check_resignation(state: State, player: int, win_type: WinType | None) -> Move:
    if win_type and win_type > state.playing.largest_win:
        message = f"{state.playing.title} has no backgammons: resign single or resign gammon"
        raise RuleError(Reason.INVALID_MOVE, message, rule="no_backgammon")
    return resignation(player, win_type)


def resignation(player: int, win_type: WinType | None) -> Move:
    size = win_type or WinType.SINGLE
    return Move(MoveKind.RESIGN, player, notation=f"resign {size.name.lower()}", win_type=size)


def check_word(state: State, kind: MoveKind) -> Move:
    """Prove legal, for whoever must act, anything but resigning or using the dice in `MOVE`."""
    if kind == MoveKind.PASS and state.doubled:
        kind = MoveKind.DROP
    move = MOVES[kind, state.player]
    if state.phase != Phase.MOVE and move in listed(state):
        return move
    raise _refusal(state, kind)


def _refusal(state: State, kind: MoveKind) -> RuleError:
    word = kind.name.lower()

    def wrong_phase(message: str, rule: str, **facts: object) -> RuleError:
        return RuleError(Reason.WRONG_PHASE, message, move=word, rule=rule, **facts)

    def cannot_double(message: str, rule: str | None) -> RuleError:
        limit = state.rules.cube_limit
        return RuleError(Reason.CANNOT_DOUBLE, message, move=word, rule=rule, limit=limit)

    if state.resignation:
        return wrong_phase("a resignation is waiting: accept or decline it", "resignation_waits")
    if state.doubled:
        if kind == MoveKind.BEAVER:
            why = cube.why_no_beaver(state)
            return cannot_double(f"cannot beaver: {why}", cube.rule_against_beaver(state))
        refuse = cannot_double if kind == MoveKind.DOUBLE else wrong_phase
        return refuse("a double is waiting: take or drop it", "double_waits")
    if kind == MoveKind.DOUBLE:
        why = cube.why_no_double(state)
        return cannot_double(f"cannot double: {why}", cube.rule_against_double(state))
    if kind in _ANSWERS_TO_A_DOUBLE:
        return wrong_phase(f"there is no double to {word}", "no_double")
    if kind in _ANSWERS_TO_A_RESIGNATION:
        return wrong_phase(f"there is no resignation to {word}", "no_resignation")
    if kind == MoveKind.NEXT:
        return wrong_phase("the next game starts only when this one has ended", "game_goes_on")
    if kind == MoveKind.ROLL:
        message = f"{state.dice[0]}-{state.dice[1]} has already been rolled: play it"
        return wrong_phase(message, "rolled", dice=state.dice)
    return RuleError(Reason.DICE_REQUIRED, "the dice have not been rolled: roll first")

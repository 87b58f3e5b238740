"""The moves that are words: which are open when, and why the others are not."""

from engine_service.games.backgammon import cube
from engine_service.games.backgammon.state import Move, State
from engine_service.games.errors import Reason, RuleError
from engine_service.games.protocol import MoveKind, Phase, WinType

SPELLINGS: dict[str, tuple[MoveKind, WinType | None]] = {
    **{kind.name.lower(): (kind, None) for kind in MoveKind if kind != MoveKind.PLAY},
    **{f"resign {size.name.lower()}": (MoveKind.RESIGN, size) for size in WinType},
}

_MOVES = {
    (kind, player): Move(kind, player, notation=kind.name.lower())
    for kind in MoveKind
    for player in (0, 1)
}
_ANSWERS_TO_A_DOUBLE = (MoveKind.TAKE, MoveKind.DROP, MoveKind.BEAVER)
_ANSWERS_TO_A_RESIGNATION = (MoveKind.ACCEPT, MoveKind.DECLINE)


def listed(state: State) -> list[Move]:
    """The legal moves in any phase but `MOVE`."""
    kinds: tuple[MoveKind, ...]
    if state.result:
        kinds = (MoveKind.NEXT,) if state.phase == Phase.GAME_OVER else ()
    elif state.resignation:
        kinds = _ANSWERS_TO_A_RESIGNATION
    elif state.doubled:
        kinds = _ANSWERS_TO_A_DOUBLE[: 2 if cube.why_no_beaver(state) else 3]
    else:
        kinds = (MoveKind.ROLL, MoveKind.DOUBLE) if cube.may_double(state) else (MoveKind.ROLL,)
    player = state.player
    return [_MOVES[kind, player] for kind in kinds]


def resignation(player: int, win_type: WinType | None) -> Move:
    size = win_type or WinType.SINGLE
    return Move(MoveKind.RESIGN, player, notation=f"resign {size.name.lower()}", win_type=size)


def check_word(state: State, kind: MoveKind) -> Move:
    """Prove legal, for whoever must act, anything but resigning or using the dice in `MOVE`."""
    if kind == MoveKind.PASS and state.doubled:
        kind = MoveKind.DROP
    move = _MOVES[kind, state.player]
    if state.phase != Phase.MOVE and move in listed(state):
        return move
    raise _refusal(state, kind)


def _refusal(state: State, kind: MoveKind) -> RuleError:
    if state.resignation:
        return _wrong_phase("a resignation is waiting: accept or decline it")
    if state.doubled:
        if kind == MoveKind.BEAVER:
            return RuleError(Reason.CANNOT_DOUBLE, f"cannot beaver: {cube.why_no_beaver(state)}")
        reason = Reason.CANNOT_DOUBLE if kind == MoveKind.DOUBLE else Reason.WRONG_PHASE
        return RuleError(reason, "a double is waiting: take or drop it")
    if kind == MoveKind.DOUBLE:
        return RuleError(Reason.CANNOT_DOUBLE, f"cannot double: {cube.why_no_double(state)}")
    if kind in _ANSWERS_TO_A_DOUBLE:
        return _wrong_phase(f"there is no double to {kind.name.lower()}")
    if kind in _ANSWERS_TO_A_RESIGNATION:
        return _wrong_phase(f"there is no resignation to {kind.name.lower()}")
    if kind == MoveKind.NEXT:
        return _wrong_phase("the next game starts only when this one has ended")
    if kind == MoveKind.ROLL:
        return _wrong_phase(f"{state.dice[0]}-{state.dice[1]} has already been rolled: play it")
    return RuleError(Reason.DICE_REQUIRED, "the dice have not been rolled: roll first")


def _wrong_phase(message: str) -> RuleError:
    return RuleError(Reason.WRONG_PHASE, message)

"""Backgammon plays and doubles that broke the rules and stood, and what they leave."""

from collections.abc import Iterable

from rollwright_core.games.backgammon import board, checking, cube, notation, plays, scoring
from rollwright_core.games.backgammon.game import GAME as BACKGAMMON
from rollwright_core.games.backgammon.notation import Leg
from rollwright_core.games.backgammon.options import MAX_CUBE, as_options
from rollwright_core.games.backgammon.packing import MAX_TURN
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Move, Side, State, Variant
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, MoveKind, Phase
from rollwright_core.records.record import IllegalMove

Sides = tuple[Side, Side]


def sides_after(state: State, legs: Iterable[Leg]) -> Sides | None:
    """The checkers once these are moved, whatever the dice. None if no board could show that."""
    if not state.playing.hits:
        return None
    mover, opponent = map(list, state.sides[:: 1 - 2 * state.on_roll])
    for start, end, _, _ in legs:
        mover[start] -= 1
        mover[end] += 1
        if OFF < end < BAR and opponent[BAR - end] == 1:
            opponent[BAR - end] = 0
            opponent[BAR] += 1
    try:
        return board.checked_sides((mover, opponent)[:: 1 - 2 * state.on_roll], state.playing)
    except RuleError:
        return None


def legs_between(before: Side, after: Side) -> list[Leg]:
    """One way for a side's checkers to have moved, the rearmost first."""
    points = range(BAR, -1, -1)
    starts = [point for point in points for _ in range(before[point] - after[point])]
    ends = [point for point in points for _ in range(after[point] - before[point])]
    return [Leg(start, end) for start, end in zip(starts, ends, strict=True)]


def play_leaving(state: State, sides: Sides) -> Move | IllegalMove:
    """The play of the roll on the table that leaves these checkers: a legal one if it can."""
    if not state.playing.hits:
        message = f"a record of {state.playing.title} cannot hold an illegal play"
        raise RuleError(Reason.UNSUPPORTED_FORMAT, message, variant=state.playing.title)
    sides = board.checked_sides(sides, state.playing)
    for move in plays.legal_plays(state):
        if BACKGAMMON.apply(state, move).sides == sides:
            return move
    player = state.on_roll
    legs = legs_between(state.sides[player], sides[player])
    text = " ".join(notation.span(leg.start, leg.end) for leg in legs)
    turn = min(state.turn + 1, MAX_TURN)
    after = state._replace(sides=sides, on_roll=1 - player, dice=(), turn=turn)
    kind = MoveKind.PLAY if legs else MoveKind.PASS
    return IllegalMove(
        kind, player, state.dice, text or "pass", scoring.finished_by_checkers(after)
    )


def broken_rule(state: State, move: IllegalMove) -> RuleError:
    """Why a play that is known only by its checkers is illegal."""
    legs = legs_between(state.sides[state.on_roll], move.after.sides[state.on_roll])
    try:
        if legs:
            checking.check_play(state, legs, hits_are_marked=True)
        else:
            checking.check_pass(state)
    except RuleError as error:
        return error
    return RuleError(Reason.INVALID_MOVE, "no legal play leaves the opponent's checkers so")


def cube_turned(state: State, kind: MoveKind, player: int) -> IllegalMove | None:
    """A double or a beaver, whatever the cube allows. None if it is not the time for one."""
    is_beaver = kind == MoveKind.BEAVER
    value = state.cube_value * (4 if is_beaver else 2)
    in_time = state.doubled and not state.resignation if is_beaver else state.phase == Phase.ROLL
    if not (kind == MoveKind.DOUBLE or is_beaver) or not in_time:
        return None
    if player != state.player or value > MAX_CUBE or state.rules.variant is Variant.TAVLI:
        return None
    # The rules give way just enough for the game that follows to be one that they know.
    rules = state.rules._replace(cube=True, cube_limit=max(state.rules.cube_limit, value))
    state = state._replace(rules=rules, crawford_game=False, first_roll=False)
    after = cube.taken(state, beaver=True) if is_beaver else state._replace(doubled=True)
    return IllegalMove(kind, player, (), kind.name.lower(), after)


def stated_move(state: State, word: str, player: int, position_after: str) -> Move | IllegalMove:
    """The move of a caller's turn that is marked as illegal."""
    if state.phase == Phase.MOVE and player == state.player and position_after:
        cube_allowed = state.rules.variant is not Variant.TAVLI
        options = as_options(state.rules)._replace(cube=cube_allowed, cube_limit=MAX_CUBE)
        return play_leaving(state, BACKGAMMON.new(options, position_after).sides)
    try:
        return BACKGAMMON.parse_move(state, word, player)
    except RuleError:
        kind = {"double": MoveKind.DOUBLE, "beaver": MoveKind.BEAVER}.get(word)
        if kind and (turned := cube_turned(state, kind, player)):
            return turned
        raise


def nearest_legal(state: State) -> State:
    """A state that a token can hold: an illegal double is not waiting, and was not dropped."""
    if state.doubled and cube.why_no_double(state):
        return state._replace(doubled=False)
    result = state.result
    barred = result and cube.why_no_double(state._replace(scores=state.scores_before))
    if result and barred and result.ending is Ending.DROPPED:
        return state._replace(result=result._replace(ending=Ending.RESIGNED))
    return state

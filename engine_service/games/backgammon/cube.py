"""Who may turn the doubling cube, and what taking it does."""

from engine_service.games.backgammon.state import State


def why_no_double(state: State) -> str | None:
    """What keeps the player on roll from doubling, whatever offers are waiting."""
    rules = state.rules
    if not rules.cube:
        return "this game is played without the cube"
    if state.dice:
        return "a player doubles before rolling, not after"
    if state.opening or state.first_roll:
        return "nobody doubles before the opening roll"
    if state.crawford_game:
        return "nobody doubles in the Crawford game"
    if state.cube_owner == 1 - state.on_roll:
        return "the opponent owns the cube"
    if state.cube_value >= rules.cube_limit:
        return f"the cube is at its limit of {rules.cube_limit}"
    if rules.match_length and state.scores[state.on_roll] + state.cube_value >= rules.match_length:
        return "the cube is dead: its present value would already win this player the match"
    return None


def may_double(state: State) -> bool:
    return why_no_double(state) is None


def why_no_beaver(state: State) -> str | None:
    """What keeps a player who has been doubled from beavering."""
    if not state.rules.beavers:
        return "this game is played without beavers"
    if 4 * state.cube_value > state.rules.cube_limit:
        return f"a beaver would take the cube past its limit of {state.rules.cube_limit}"
    return None


def taken(state: State, *, beaver: bool = False) -> State:
    """The game once the waiting double is taken. The doubler is still on roll."""
    value = state.cube_value * (4 if beaver else 2)
    return state._replace(cube_value=value, cube_owner=1 - state.on_roll, doubled=False)

"""Who may turn the doubling cube, and what taking it does."""

from rollwright_core.games.backgammon.state import State

_RULES = {
    "no_cube": "this game is played without the cube",
    "rolled": "a player doubles before rolling, not after",
    "opening": "nobody doubles before the opening roll",
    "crawford": "nobody doubles in the Crawford game",
    "not_owner": "the opponent owns the cube",
    "cube_limit": "the cube is at its limit of {limit}",
    "dead_cube": "the cube is dead: its present value would already win this player the match",
    "no_beavers": "this game is played without beavers",
    "beaver_limit": "a beaver would take the cube past its limit of {limit}",
}


def rule_against_double(state: State) -> str | None:
    """The name of what keeps the player on roll from doubling, whatever offers are waiting."""
    rules = state.rules
    if not rules.cube:
        return "no_cube"
    if state.dice:
        return "rolled"
    if state.opening or state.first_roll:
        return "opening"
    if state.crawford_game:
        return "crawford"
    if state.cube_owner == 1 - state.on_roll:
        return "not_owner"
    if state.cube_value >= rules.cube_limit:
        return "cube_limit"
    if rules.match_length and state.scores[state.on_roll] + state.cube_value >= rules.match_length:
        return "dead_cube"
    return None


def rule_against_beaver(state: State) -> str | None:
    """The name of what keeps a player who has been doubled from beavering."""
    if not state.rules.beavers:
        return "no_beavers"
    return "beaver_limit" if 4 * state.cube_value > state.rules.cube_limit else None


def may_double(state: State) -> bool:
    return rule_against_double(state) is None


def why_no_double(state: State) -> str | None:
    return _in_words(rule_against_double(state), state)


def why_no_beaver(state: State) -> str | None:
    return _in_words(rule_against_beaver(state), state)


def _in_words(rule: str | None, state: State) -> str | None:
    return rule and _RULES[rule].format(limit=state.rules.cube_limit)


def taken(state: State, *, beaver: bool = False) -> State:
    """The game once the waiting double is taken. The doubler is still on roll."""
    value = state.cube_value * (4 if beaver else 2)
    return state._replace(cube_value=value, cube_owner=1 - state.on_roll, doubled=False)

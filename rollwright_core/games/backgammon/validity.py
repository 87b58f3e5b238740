"""Refuses dice, cubes and scores that no game can have."""

from rollwright_core.games.backgammon import cube
from rollwright_core.games.backgammon.board import impossible
from rollwright_core.games.backgammon.state import State
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Dice


def check_dice(dice: Dice) -> None:
    if len(dice) != 2:
        raise RuleError(
            Reason.INVALID_DICE,
            f"a backgammon roll is two dice, not {len(dice)}",
            count=len(dice),
            needed=2,
        )
    for die in dice:
        if not 1 <= die <= 6:
            raise RuleError(Reason.INVALID_DICE, f"a die shows 1 to 6, not {die}", die=die)


def check_situation(state: State) -> None:
    """Check all but the checkers of a game that has not ended."""
    rules, (first, second) = state.rules, state.scores
    score = {"scores": state.scores, "match_length": rules.match_length}
    if state.dice:
        check_dice(state.dice)
    if max(first, second) >= max(rules.match_length, 1):
        raise impossible(
            f"no game of a match to {rules.match_length} starts at {first}-{second}",
            rule="score",
            **score,
        )

    if state.resignation and state.resignation.win_type > rules.variant.largest_win:
        raise impossible(f"{rules.variant.title} has no backgammons", rule="no_backgammon")

    turned = state.cube_value > 1 or state.cube_owner is not None
    if turned and not rules.cube:
        raise impossible(
            "the cube has been turned in a game that is played without it", rule="no_cube"
        )
    if state.cube_value > rules.cube_limit:
        raise impossible(
            f"the cube shows {state.cube_value}, past its limit of {rules.cube_limit}",
            rule="cube_limit",
            value=state.cube_value,
            limit=rules.cube_limit,
        )
    if state.crawford_game and not (rules.crawford and rules.match_length - 1 in state.scores):
        raise impossible(
            f"{first}-{second} to {rules.match_length} is not a Crawford game: "
            "nobody is one point from winning",
            rule="not_crawford",
            **score,
        )
    if state.crawford_game and turned:
        raise impossible("the cube has been turned in the Crawford game", rule="crawford")
    if state.doubled and (why := cube.why_no_double(state)):
        raise impossible(f"a double cannot be waiting: {why}", rule=cube.rule_against_double(state))
    if (state.opening or state.first_roll) and (state.dice or turned):
        raise impossible(
            "a game that waits for its opening roll has no dice and an unturned cube",
            rule="opening",
        )

"""What analysis needs to know of backgammon: its rolls, its results and the facts of a play."""

from itertools import permutations
from typing import NamedTuple

from rollwright_core.analysis.measures import Measures
from rollwright_core.games.backgammon.board import pip_count
from rollwright_core.games.backgammon.checkers import SIDE_SIZE, play_rows
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Side, State
from rollwright_core.games.protocol import AnyGame, Dice, Result

_ROLLS_IN_36 = {
    (high, low): 1 if high == low else 2 for high in range(1, 7) for low in range(1, high + 1)
}
_POINTS = range(BAR - 1, 0, -1)


class PlayFacts(NamedTuple):
    """As `BackgammonPlayFacts` in the API."""

    blots: list[int]
    shots: int
    points_made: list[int]
    points_given_up: list[int]
    hits: int
    pip_counts: list[int]
    contact: bool


def rolls(game: AnyGame, state: State) -> dict[Dice, float]:
    if state.opening:
        return dict.fromkeys(permutations(range(1, 7), 2), 1 / 30)
    return {dice: ways / 36 for dice, ways in _ROLLS_IN_36.items()}


def is_match(state: State) -> bool:
    return state.rules.match_length > 0


def winnings(result: Result, player: int) -> int:
    return result.points if result.winner == player else -result.points


def play_facts(before: State, after: State) -> PlayFacts:
    mover = before.on_roll
    was, mine, theirs = before.sides[mover], after.sides[mover], after.sides[1 - mover]
    # Where the opponent's last checker stands, in the mover's numbering. It moves up from there.
    last = BAR - _highest(theirs)
    blots = [point for point in _POINTS if mine[point] == 1 and point > last]
    return PlayFacts(
        blots,
        _shots(theirs, mine) if blots else 0,
        points_made=[point for point in _POINTS if was[point] < 2 <= mine[point]],
        points_given_up=[point for point in _POINTS if mine[point] < 2 <= was[point]],
        hits=theirs[BAR] - before.sides[1 - mover][BAR],
        pip_counts=[pip_count(side) for side in after.sides],
        contact=_highest(mine) > last,
    )


def _highest(side: Side) -> int:
    return len(side.rstrip(b"\0")) - 1


def _shots(shooter: Side, target: Side) -> int:
    """Counted over legal plays, so blocks, the bar and the rule of both dice all have their say."""
    return sum(
        ways
        for dice, ways in _ROLLS_IN_36.items()
        if play_rows(shooter, target, *dice)[:, SIDE_SIZE + BAR].max() > target[BAR]
    )


MEASURES = Measures((0.04, 0.08, 0.16), rolls, winnings, is_match, play_facts)

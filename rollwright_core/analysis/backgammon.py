"""What analysis needs to know of backgammon: its rolls, its results and the facts of a play."""

from itertools import permutations
from typing import NamedTuple

from rollwright_core.analysis.measures import Measures
from rollwright_core.games.backgammon.board import counts, has_contact, pinned, pip_count, rearmost
from rollwright_core.games.backgammon.checkers import SIDE_SIZE
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.scoring import points
from rollwright_core.games.backgammon.state import State
from rollwright_core.games.backgammon.turns import turn_of
from rollwright_core.games.protocol import AnyGame, Dice, Result, WinType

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
    """In Plakoto a pin counts as a hit. Where one checker holds a point, there are no blots."""
    mover, variant = before.on_roll, before.playing
    was, mine = counts(before.sides[mover]), after.sides[mover]
    theirs, holds = after.sides[1 - mover], 1 if variant.same_direction else 2
    # Where the opponent's last checker stands, in the mover's numbering. It moves up from there.
    last = BAR - rearmost(theirs)
    alone = [point for point in _POINTS if mine[point] == 1 < holds and not theirs[BAR - point]]
    # Pinning the mother ends a game with checkers still about, which nobody can hit.
    blots, now = [point for point in alone if point > last and not after.result], counts(mine)
    new_pins = {*pinned(theirs)} - {*pinned(before.sides[1 - mover])}
    return PlayFacts(
        blots,
        _shots(after._replace(on_roll=1 - mover), blots) if blots else 0,
        points_made=[point for point in _POINTS if was[point] < holds <= now[point]],
        points_given_up=[point for point in _POINTS if now[point] < holds <= was[point]],
        hits=theirs[BAR] - before.sides[1 - mover][BAR] + len(new_pins),
        pip_counts=[pip_count(side) for side in after.sides],
        contact=has_contact(after),
    )


def gammon_counts(state: State, winner: int) -> bool:
    """Whether a gammon would give them more than a single win does, at the present cube."""
    single, length = points(state, WinType.SINGLE), state.rules.match_length
    enough = length and state.scores[winner] + single >= length
    return points(state, WinType.GAMMON) > single and not enough


def _shots(state: State, blots: list[int]) -> int:
    """Counted over legal plays, so blocks, the bar and the rule of both dice all have their say."""
    columns = [SIDE_SIZE + point for point in blots]
    return sum(
        ways
        for dice, ways in _ROLLS_IN_36.items()
        if (turn_of(state._replace(dice=dice)).plays()[:, columns] != 1).any()
    )


MEASURES = Measures((0.04, 0.08, 0.16), rolls, winnings, is_match, play_facts)

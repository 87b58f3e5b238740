"""Plain facts of a board of the backgammon family, and the kind of position that it is."""

from rollwright_core.games.backgammon.board import (
    HOME,
    STARTS,
    counts,
    has_contact,
    opposite,
    pip_count,
    rearmost,
)
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import State

FAR_HOME = BAR - HOME
"""The lowest point of the opponent's home board."""


def held_points(state: State, player: int) -> set[int]:
    least = 1 if state.playing.same_direction else 2
    side = counts(state.sides[player])
    return {point for point in range(1, BAR) if side[point] >= least}


def longest_block(state: State, player: int) -> int:
    """The most points in a row that the player holds ahead of the opponent's last checker."""
    held = {opposite(state.playing, point) for point in held_points(state, player)}
    longest = row = 0
    for point in range(1, rearmost(state.sides[1 - player])):
        row = row + 1 if point in held else 0
        longest = max(longest, row)
    return longest


def position_class(state: State) -> str:
    sides = [counts(side) for side in state.sides]
    bearing_off = [side[OFF] > 0 or rearmost(side) <= HOME for side in sides]
    if not has_contact(state):
        return "bearoff" if bearing_off[state.on_roll] else "race"
    pips, start = [pip_count(side) for side in sides], pip_count(STARTS[state.playing])
    if state.playing.hits and (kind := _plan(state, pips)):
        return kind
    if any(bearing_off):
        return "contact_bearoff"
    if max(longest_block(state, player) for player in (0, 1)) >= 5:
        return "priming_game"
    near_start = all(-start / 6 < each - start < 25 for each in pips)
    unbuilt = all(sum(side[1:HOME]) <= 4 for side in sides)
    return "opening" if near_start and unbuilt else "middle_game"


def _plan(state: State, pips: list[int]) -> str:
    """The kinds that turn on hits and anchors."""
    held = [held_points(state, player) for player in (0, 1)]
    anchors = [{point for point in points if point >= FAR_HOME} for points in held]
    for defender, attacker in (0, 1), (1, 0):
        theirs, own = state.sides[attacker], state.sides[defender]
        if len(anchors[defender]) > 1 and pips[defender] - pips[attacker] >= 50:
            return "backgame"
        if rearmost(theirs) <= HOME:
            continue
        home_points = sum(point <= HOME for point in held[attacker])
        under_attack = own[BAR] and not anchors[defender] and sum(theirs[1:12]) >= 9
        if under_attack and home_points + own[BAR] >= 4 and not theirs[OFF]:
            return "blitz"
        waiting = anchors[defender] or FAR_HOME - 1 in held[defender]
        if waiting and rearmost(theirs) < FAR_HOME - 1 and longest_block(state, attacker) < 5:
            return "holding_game"
    advanced = [any(FAR_HOME - 1 <= point <= 21 for point in points) for points in held]
    return "holding_game" if all(advanced) and max(map(rearmost, state.sides)) <= 21 else ""

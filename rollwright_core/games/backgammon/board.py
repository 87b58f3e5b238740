"""Where the checkers stand: starting positions, counts, and what no game can reach."""

from collections.abc import Sequence
from operator import mul

from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Side, Variant
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import WinType

HOME = 6
"""The highest point of a home board."""

_POINTS = range(BAR + 1)

STARTS: dict[Variant, Side] = {
    variant: bytes(checkers.get(point, 0) for point in _POINTS)
    for variant, checkers in {
        Variant.STANDARD: {24: 2, 13: 5, 8: 3, 6: 5},
        Variant.NACKGAMMON: {24: 2, 23: 2, 13: 4, 8: 3, 6: 4},
        Variant.HYPERGAMMON: {24: 1, 23: 1, 22: 1},
        Variant.PORTES: {24: 2, 13: 5, 8: 3, 6: 5},
        Variant.PLAKOTO: {24: 15},
        Variant.FEVGA: {24: 15},
        Variant.LONG_NARDI: {24: 15},
    }.items()
}
CHECKERS = {variant: sum(start) for variant, start in STARTS.items()}


def pip_count(side: Side) -> int:
    """The pips that a player still has to move."""
    return sum(map(mul, side, _POINTS))


def has_finished(side: Side) -> bool:
    return side.count(0, 1) == BAR


def win_type(loser: Side) -> WinType:
    """The size of a win that was played out."""
    if loser[OFF]:
        return WinType.SINGLE
    return WinType.BACKGAMMON if any(loser[BAR - HOME :]) else WinType.GAMMON


def variant_shown(sides: tuple[Side, Side]) -> Variant:
    """Only a starting position shows a variant: any other may come of a standard game."""
    for variant, start in STARTS.items():
        if sides[0][1:] == sides[1][1:] == start[1:]:
            return variant
    return Variant.STANDARD


def checked_sides(counts: Sequence[Sequence[int]], variant: Variant) -> tuple[Side, Side]:
    """Both sides from unchecked counts. Checkers that are missing count as borne off."""
    if len(counts) != 2 or not len(counts[0]) == len(counts[1]) == len(_POINTS):
        raise RuleError(
            Reason.INVALID_POSITION,
            "a board has two sides of 26 counts each: borne off, points 1 to 24, and the bar",
            field="sides",
        )
    first = _checked_side(counts[0], 0, CHECKERS[variant])
    second = _checked_side(counts[1], 1, CHECKERS[variant])
    if any(map(mul, first[1:BAR], second[BAR - 1 : 0 : -1])):
        point = next(point for point in range(1, BAR) if first[point] and second[BAR - point])
        raise impossible(
            f"both players have checkers on one point: player 0's {point}, "
            f"which is player 1's {BAR - point}",
            rule="shared_point",
            point=point,
        )
    if first[OFF] == second[OFF] == CHECKERS[variant]:
        raise impossible(
            "neither player has a checker left, and only one can bear off them all",
            rule="both_finished",
        )
    if first[BAR] and second[BAR] and min(first[1 : HOME + 1] + second[1 : HOME + 1]) > 1:
        raise impossible(
            "both players are on the bar against a closed board", rule="both_closed_out"
        )
    return first, second


def _checked_side(counts: Sequence[int], player: int, checkers: int) -> Side:
    if not isinstance(counts, bytes) and min(counts) < 0:
        raise impossible(
            f"player {player} has {min(counts)} checkers on a point",
            rule="negative",
            player=player,
            count=min(counts),
        )
    total = sum(counts)
    if total > checkers:
        raise impossible(
            f"player {player} has {total} checkers, and a side has {checkers}",
            rule="too_many",
            player=player,
            count=total,
            limit=checkers,
        )
    return bytes((counts[OFF] + checkers - total,)) + bytes(counts[1:])


def impossible(message: str, **facts: object) -> RuleError:
    return RuleError(Reason.IMPOSSIBLE_POSITION, message, **facts)

"""Where the checkers stand: starting positions, counts, and what no game can reach."""

from collections.abc import Sequence
from operator import mul

from rollwright_core.games.backgammon.points import BAR, OFF, PINNED
from rollwright_core.games.backgammon.state import Side, State, Variant
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import WinType

HOME = 6
"""The highest point of a home board."""

_POINTS = range(BAR + 1)
_ONE_IF_ANY = b"\0" + b"\1" * 255
_UNMARKED = bytes.maketrans(bytes([PINNED]), b"\1")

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


def counts(side: Side) -> bytes:
    """The side with a pinned checker as a plain 1."""
    return side.translate(_UNMARKED)


def pinned(side: Side) -> list[int]:
    """The points on which the side's checker is pinned, highest first."""
    return [point for point in _POINTS[::-1] if side[point] == PINNED] if PINNED in side else []


def opposite(variant: Variant, point: int) -> int:
    """The other player's number for a point."""
    return (point + 11) % 24 + 1 if variant.same_direction else BAR - point


def pip_count(side: Side) -> int:
    """The pips that a player still has to move."""
    return sum(map(mul, counts(side), _POINTS))


def rearmost(side: Side) -> int:
    return len(side.rstrip(b"\0")) - 1


def has_contact(state: State) -> bool:
    """Whether either side can still get in the other's way."""
    first, second = map(rearmost, state.sides)
    if state.playing.same_direction:
        return max(first, second) > 12 and min(first, second) > 0
    return first + second >= BAR and min(first, second) > 0


def has_finished(side: Side) -> bool:
    return side.count(0, 1) == BAR


def win_type(loser: Side, variant: Variant) -> WinType:
    """The size of a win that was played out."""
    if loser[OFF]:
        return WinType.SINGLE
    return variant.largest_win if any(loser[BAR - HOME :]) else WinType.GAMMON


def outcome(sides: tuple[Side, Side], variant: Variant) -> tuple[int | None, WinType | None] | None:
    """The winner and the size of the win, if the checkers end the game. A draw has neither."""
    for player in 0, 1:
        side, other = sides[player], sides[1 - player]
        if has_finished(side):
            return player, win_type(other, variant)
        if other[24] == PINNED and side[24] in (0, PINNED):
            return (None, None) if side[24] else (player, WinType.GAMMON)
    return None


def variant_shown(sides: tuple[Side, Side]) -> Variant:
    """Only a starting position shows a variant: any other may come of a standard game."""
    if sides[0][1:] == sides[1][1:]:
        for variant in Variant.NACKGAMMON, Variant.HYPERGAMMON:
            if sides[0][1:] == STARTS[variant][1:]:
                return variant
    return Variant.STANDARD


def checked_sides(
    sides: Sequence[Sequence[int]], variant: Variant, pins: Sequence[Sequence[int]] = ((), ())
) -> tuple[Side, Side]:
    """Both sides from unchecked counts and pins. Checkers that are missing count as borne off."""
    if not (len(sides) == len(pins) == 2 and len(sides[0]) == len(sides[1]) == len(_POINTS)):
        raise RuleError(
            Reason.INVALID_POSITION,
            "a board has two sides of 26 counts each: borne off, points 1 to 24, and the bar",
            field="sides",
        )
    first = _checked_side(sides[0], pins[0], 0, variant)
    second = _checked_side(sides[1], pins[1], 1, variant)
    facing = second[13:BAR] + second[1:13] if variant.same_direction else second[BAR - 1 : 0 : -1]
    # With a bit for each occupied point, one operation compares all 24.
    if _occupied(first[1:BAR]) & _occupied(facing) or PINNED in first + second:
        for point, pair in enumerate(zip(first[1:BAR], facing, strict=True), 1):
            if all(pair) != pair.count(PINNED):
                raise _not_shared_so(point, pair, variant)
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


def _occupied(points: bytes) -> int:
    return int.from_bytes(points.translate(_ONE_IF_ANY))


def _checked_side(side: Sequence[int], pins: Sequence[int], player: int, variant: Variant) -> Side:
    if isinstance(side, bytes):
        if PINNED in side:
            side, pins = counts(side), pinned(side)
    elif min(side) < 0:
        raise impossible(
            f"player {player} has {min(side)} checkers on a point",
            rule="negative",
            player=player,
            count=min(side),
        )
    total, checkers = sum(side), CHECKERS[variant]
    if total > checkers:
        raise impossible(
            f"player {player} has {total} checkers, and a side has {checkers}",
            rule="too_many",
            player=player,
            count=total,
            limit=checkers,
        )
    if side[BAR] and not variant.hits:
        message = f"player {player} has a checker on the bar, and {variant.title} has no bar"
        raise impossible(message, rule="no_bar", player=player)
    checked = bytearray(side)
    checked[OFF] += checkers - total
    for point in pins:
        if variant is not Variant.PLAKOTO:
            raise impossible(f"no checker is pinned in {variant.title}", rule="no_pins")
        if not OFF < point < BAR or side[point] != 1:
            message = f"only a lone checker is pinned, and player {player} has none on {point}"
            raise impossible(message, rule="pin", player=player, point=point)
        checked[point] = PINNED
    return bytes(checked)


def _not_shared_so(point: int, pair: tuple[int, int], variant: Variant) -> RuleError:
    place = f"player 0's {point}, which is player 1's {opposite(variant, point)}"
    if PINNED in pair:
        message = f"a pinned checker has no free opposing checker on top of it: on {place}"
        return impossible(message, rule="pin", player=0, point=point)
    unless = ", and neither is pinned" if variant is Variant.PLAKOTO else ""
    message = f"both players have checkers on one point{unless}: {place}"
    return impossible(message, rule="shared_point", point=point)


def impossible(message: str, **facts: object) -> RuleError:
    return RuleError(Reason.IMPOSSIBLE_POSITION, message, **facts)

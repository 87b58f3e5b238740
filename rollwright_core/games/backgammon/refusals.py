"""Says which rule an illegal step, or an illegal end of a turn, breaks."""

from collections.abc import Iterable

from rollwright_core.games.backgammon import board, notation
from rollwright_core.games.backgammon.fevga import STARTING_QUARTER
from rollwright_core.games.backgammon.hitless import HEAD
from rollwright_core.games.backgammon.points import BAR, OFF, PINNED
from rollwright_core.games.backgammon.state import Side, Step, Variant
from rollwright_core.games.backgammon.turns import HitlessTurn, Turn
from rollwright_core.games.errors import Reason, RuleError

_Cause = tuple[Reason, str, dict[str, object]]
"""The reason, the sentence after the step's name, and the facts."""


def of_step(turn: Turn, mover: Side, opponent: Side, start: int, die: int) -> RuleError:
    """Why `turn.starts` does not allow the step."""
    end = max(start - die, OFF)
    if not mover[start]:
        where = "the bar" if start == BAR else f"point {start}"
        cause: _Cause | None = Reason.NO_CHECKER, f"has no checker to move: none is on {where}", {}
    elif mover[start] == PINNED:
        cause = Reason.PINNED, f"cannot be played: the checker on {start} is pinned", {}
    elif mover[BAR] and start != BAR:
        cause = Reason.MUST_ENTER, "must wait: a checker on the bar must enter first", {}
    elif end == OFF:
        cause = _not_borne_off(mover, start, die)
    else:
        cause = _blocked(turn.variant, mover, opponent, end)
    if not cause:
        assert isinstance(turn, HitlessTurn)
        cause = _kept_on_head(turn, mover, start) or _row_made(turn, mover, opponent, start, die)
    reason, why, facts = cause
    return RuleError(reason, f"{notation.span(start, end)} {why}", from_=start, to=end, **facts)


def of_ending(row: int, steps: tuple[Step, ...]) -> RuleError:
    """Why a turn of Fevga may not end with this row held."""
    points = _in_order(point for point in range(1, BAR) if row >> point & 1)
    rule, what = (
        ("starting_quarter", "all six points of the starting quarter")
        if row == STARTING_QUARTER
        else ("all_behind", "six points in a row just ahead of all 15 opposing checkers")
    )
    played = notation.write(steps)
    message = f"{played} leaves {points[0]} to {points[-1]} held: a turn may not end with {what}"
    return RuleError(Reason.SIX_IN_A_ROW, message, rule=rule, move=played, points=points)


def _not_borne_off(mover: Side, start: int, die: int) -> _Cause | None:
    point = board.rearmost(mover)
    if point > board.HOME:
        rule, why = "not_all_home", f"yet: a checker on {point} is not home"
    elif pins := board.pinned(mover):
        point = pins[0]
        rule, why = "pinned", f"yet: the checker on {point} is pinned"
    elif start < min(die, point):
        rule, why = "higher_checker", f"with a {die}: a checker stands higher, on {point}"
    else:
        return None
    facts = {"rule": rule, "point": point, "die": die}
    return Reason.CANNOT_BEAR_OFF, f"cannot bear off {why}", facts


def _blocked(variant: Variant, mover: Side, opponent: Side, end: int) -> _Cause | None:
    if mover[end] == PINNED:
        why = "is blocked: the player's own checker is pinned there"
        return Reason.BLOCKED, why, {"rule": "own_pin"}
    count = board.counts(opponent)[board.opposite(variant, end)]
    if count < (1 if variant.same_direction else 2):
        return None
    why = f"is blocked: the opponent has {count} checker{'s' * (count > 1)} there"
    return Reason.BLOCKED, why, {"count": count}


def _kept_on_head(turn: HitlessTurn, mover: Side, start: int) -> _Cause | None:
    if turn.variant is Variant.FEVGA:
        first = next(point for point in range(1, BAR) if mover[point])
        why = f"must wait: the first checker, on {first}, must pass the opponent's start, the 12"
        return Reason.HEAD_RULE, why, {"rule": "first_checker", "point": first}
    limit = turn.limits.leavers
    if start != HEAD or turn.mover[HEAD] - mover[HEAD] < limit:
        return None
    how_many = "one checker" if limit == 1 else "two checkers"
    why = f"cannot be played: only {how_many} may leave the head in this turn"
    return Reason.HEAD_RULE, why, {"rule": "per_turn", "limit": limit}


def _row_made(turn: Turn, mover: Side, opponent: Side, start: int, die: int) -> _Cause:
    after, _ = turn.after_step(mover, opponent, start, die)
    path = _in_order(range(1, BAR))[::-1]
    # The row that is furthest along the opponent's path is barred if any is.
    rows = (path[at : at + 6][::-1] for at in range(len(path) - 5))
    points = next(row for row in rows if all(after[point] for point in row))
    why = (
        f"leaves {points[0]} to {points[-1]} held: six points in a row need an opposing checker "
        "past them"
    )
    return Reason.SIX_IN_A_ROW, why, {"rule": "none_past", "points": points}


def _in_order(points: Iterable[int]) -> list[int]:
    """As the opponent meets them."""
    return sorted(points, key=lambda point: -board.opposite(Variant.FEVGA, point))

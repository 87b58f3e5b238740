"""Turns the legs that a player names into a legal play, or says which rule they break."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from rollwright_core.games.backgammon import board, notation, plays, refusals
from rollwright_core.games.backgammon.notation import Leg, span
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Move, State, Step
from rollwright_core.games.backgammon.turns import Turn, turn_of
from rollwright_core.games.errors import Reason, RuleError

Reading = Sequence[tuple[int, int]]
"""One way to take the legs: a starting point and a die for each step, in order."""

_ENDS = {(start, die): step.end for (start, die, _), step in plays.STEPS.items()}


class _Attempt(NamedTuple):
    """The steps of a reading that could be made, and why that is not a play, if it is not."""

    steps: tuple[Step, ...]
    error: RuleError | None = None


def check_play(state: State, legs: Sequence[Leg], *, hits_are_marked: bool = False) -> Move:
    """The play that the legs stand for, in their order if that can be played.

    With `hits_are_marked`, as in match files, a checker hits on its way only if the text says so.
    """
    for leg in legs:
        if not OFF <= leg.end < leg.start <= BAR:
            raise _backwards(leg)
    die, other = state.dice
    readings = _with_doubles(legs, die) if die == other else _with_two_dice(legs, die, other)
    if not readings:
        raise _wrong_distance(state, legs)

    turn = turn_of(state)
    if turn.variant.same_direction:
        # The rules of the head and of rows may allow the steps in only one order, which can be any.
        readings = list(dict.fromkeys(order for each in readings for order in permutations(each)))

    routes, failures = [], []
    for reading in readings:
        attempt = _attempt(state, turn, reading)
        if attempt.error:
            failures.append((len(attempt.steps), attempt.error))
        elif len(legs) == 1 and len(reading) == 2 and die != other:
            routes.append(attempt.steps)
        else:
            return plays.play_of(state, attempt.steps)
    if routes:
        return plays.play_of(state, _choose_route(legs[0], routes, hits_are_marked))
    # The reading that got furthest is the likeliest to be what was meant; the player's own order
    # gives the clearest sentence.
    _, furthest = max(failures, key=lambda failure: failure[0])
    raise next(error for _, error in failures if error.reason == furthest.reason)


def whole_play(state: State, steps: Sequence[Step]) -> Move | None:
    """A short cut for steps as we list them: the whole roll, with dice, in a legal order."""
    die, other = state.dice
    reading = [(start, named) for start, end, named, _ in steps if _ENDS.get((start, named)) == end]
    dice = [named for _, named in reading]
    if len(reading) != len(steps) or dice not in (
        ([die] * 4,) if die == other else ([die, other], [other, die])
    ):
        return None
    made, error = _attempt(state, turn_of(state), reading)
    return None if error else plays.play_of(state, made)


def check_pass(state: State) -> Move:
    if plays.playable_dice(state):
        example = plays.legal_plays(state)[0].notation
        raise RuleError(
            Reason.MUST_MOVE,
            f"a player who can move may not pass: {example} can be played",
            example=example,
        )
    return plays.passing(state)


def _fits(start: int, end: int, die: int) -> bool:
    return max(start - die, OFF) == end


def _with_doubles(legs: Sequence[Leg], die: int) -> list[Reading]:
    steps = []
    for start, end, named_die, _ in legs:
        starts = range(start, end, -die)
        if not _fits(starts[-1], end, die) or (named_die and (named_die, len(starts)) != (die, 1)):
            return []
        steps += [(point, die) for point in starts]
    # Where the sides meet head on, rearmost first can be played if any order can.
    return [steps, sorted(steps, reverse=True)] if len(steps) <= 4 else []


def _with_two_dice(legs: Sequence[Leg], die: int, other: int) -> list[Reading]:
    orders = ((die, other), (other, die)) if die > other else ((other, die), (die, other))
    if len(legs) == 2:
        return [
            ((first.start, one), (second.start, two))
            for first, second in (legs, legs[::-1])
            for one, two in orders
            if _takes(first, one) and _takes(second, two)
        ]
    if len(legs) != 1:
        return []
    start, end, named_die, _ = leg = legs[0]
    readings: list[Reading] = [((start, one),) for one, _ in orders if _takes(leg, one)]
    return readings + [
        ((start, one), (start - one, two))
        for one, two in orders
        if not named_die and start > one and _fits(start - one, end, two)
    ]


def _takes(leg: Leg, die: int) -> bool:
    return leg.die in (0, die) and _fits(leg.start, leg.end, die)


def _attempt(state: State, turn: Turn, reading: Reading) -> _Attempt:
    mover, opponent = turn.mover, turn.opponent
    steps: tuple[Step, ...] = ()
    for start, die in reading:
        if not turn.starts(mover, opponent, die) >> start & 1:
            return _Attempt(steps, refusals.of_step(turn, mover, opponent, start, die))
        steps += (plays.step_of(turn, opponent, start, die),)
        mover, opponent = turn.after_step(mover, opponent, start, die)
    if row := turn.barred_row(mover):
        return _Attempt(steps, refusals.of_ending(row, steps))
    whole_roll = 4 if state.dice[0] == state.dice[1] else 2
    if len(steps) == whole_roll or board.has_finished(mover):
        return _Attempt(steps)
    return _Attempt(steps, _why_incomplete(state, steps))


def _why_incomplete(state: State, steps: tuple[Step, ...]) -> RuleError | None:
    needed = plays.playable_dice(state)
    if len(steps) < len(needed):
        played = notation.write(steps)
        return RuleError(
            Reason.MUST_PLAY_BOTH_DICE,
            f"{played} plays {len(steps)} of the {needed[0]}s, and {len(needed)} can be played: "
            "play as many dice as can be played"
            if needed[0] == needed[1]
            else f"{played} plays only the {steps[0].die}: both dice must be played when they can",
            move=played,
            die=steps[0].die,
            count=len(steps),
            needed=len(needed),
        )
    if steps[0].die < needed[0]:
        return RuleError(
            Reason.MUST_PLAY_LARGER_DIE,
            f"{notation.write(steps)} plays the {steps[0].die}: when only one die can be played "
            f"it must be the larger, the {needed[0]}",
            move=notation.write(steps),
            die=steps[0].die,
            larger=needed[0],
        )
    return None


def _choose_route(
    leg: Leg, routes: list[tuple[Step, ...]], hits_are_marked: bool
) -> tuple[Step, ...]:
    """One checker plays both dice, and where it stops matters only if it hits there."""
    hitting = [route for route in routes if route[0].hit]
    quiet = [route for route in routes if not route[0].hit]
    if len(routes) == 1 or not hitting:
        return routes[0]
    if quiet and leg.starred and not quiet[0][1].hit:
        return hitting[0]
    if quiet and hits_are_marked:
        return quiet[0]
    one, other = (notation.write(route, every_stop=True) for route in routes)
    raise RuleError(
        Reason.AMBIGUOUS_MOVE,
        f"{span(leg.start, leg.end)} is ambiguous: play {one} or {other}",
        from_=leg.start,
        to=leg.end,
        plays=(one, other),
    )


def _backwards(leg: Leg) -> RuleError:
    if not (OFF <= leg.start <= BAR and OFF <= leg.end <= BAR):
        return RuleError(
            Reason.INVALID_MOVE,
            f"{leg.start}/{leg.end} is off the board: points are 1 to 24, the bar 25 and off 0",
            rule="off_board",
            from_=leg.start,
            to=leg.end,
        )
    return RuleError(
        Reason.WRONG_DISTANCE,
        f"{span(leg.start, leg.end)} does not go forward: each player moves from 24 down to 1 "
        "in their own numbering",
        rule="backwards",
        from_=leg.start,
        to=leg.end,
    )


def _wrong_distance(state: State, legs: Sequence[Leg]) -> RuleError:
    named = " ".join(span(leg.start, leg.end) for leg in legs[:5]) + " ..." * (len(legs) > 5)
    die, other = state.dice
    dice = f"up to four steps of {die}" if die == other else f"a step of {die} and one of {other}"
    return RuleError(
        Reason.WRONG_DISTANCE,
        f"{named} does not fit the dice: {die}-{other} gives {dice}",
        rule="dice",
        move=named,
        dice=state.dice,
    )

"""What decides a cube action: the take point, the market, gammons and the race."""

from collections.abc import Iterator

from rollwright_core.analysis.backgammon import gammon_counts
from rollwright_core.analysis.grades import CubeAction, proper_action
from rollwright_core.coach.differences import Comparison, Difference, counted, difference, percent
from rollwright_core.games.backgammon.board import has_contact, pip_count
from rollwright_core.games.backgammon.state import State
from rollwright_core.questions import CubeOutlook

_MOST_ROLLS_NAMED = 6


def cube_differences(comparison: Comparison) -> Iterator[Difference]:
    state, better, worse, analysis = comparison
    assert analysis.cube
    doubler, action = state.on_roll, proper_action(analysis.cube)
    going_on = worse if better.notation == "drop" else better
    wins, gammons = going_on.win_probabilities, going_on.gammon_probabilities[doubler]
    too_good = action == CubeAction.TOO_GOOD and not state.doubled
    favours_doubler = better.notation in ("double", "drop")
    doubled = state._replace(cube_value=2 * state.cube_value)
    if too_good:
        yield difference(
            9,
            "too_good",
            "Playing on is worth {equity}, more than the 1 that a pass would give, "
            "with {gammons}% gammons.",
            equity=f"{analysis.cube.no_double:.3f}",
            gammons=percent(gammons),
        )
    elif favours_doubler and gammons >= 0.2 and gammon_counts(doubled, doubler):
        sentence = "The doubler wins a gammon in {gammons}% of games."
        yield difference(15 * gammons, "gammons", sentence, gammons=percent(gammons))
    if outlook := analysis.outlook:
        yield _take_point(state, outlook, wins[1 - doubler])
        if not (state.doubled or too_good):
            yield _market(outlook, action, favours_doubler)
    elif not (state.doubled or too_good):
        sentence = "The player on roll wins {wins}% of games, too few for a double."
        yield difference(5, "too_early", sentence, wins=percent(wins[doubler]))
    own, other = (pip_count(state.sides[player]) for player in (doubler, 1 - doubler))
    if (own < other) == favours_doubler or not has_contact(state):
        yield _race(state, own, other)


def _take_point(state: State, outlook: CubeOutlook, wins: float) -> Difference:
    plain, with_gammons = percent(outlook.take_point), percent(outlook.take_point_with_gammons)
    where = "at this score" if state.rules.match_length else "for money"
    differs = abs(outlook.take_point - outlook.take_point_with_gammons) >= 0.005
    return difference(
        8 if state.doubled else 6,
        "take_point",
        f"The taker wins {{wins}}% of games, and {where} a take needs {{take_point}}%"
        + ", or {take_point_with_gammons}% with these gammons" * differs
        + ", less what owning the cube is worth" * outlook.cube_is_live
        + ".",
        wins=percent(wins),
        take_point=plain,
        take_point_with_gammons=with_gammons,
    )


def _market(outlook: CubeOutlook, action: CubeAction, doubles: bool) -> Difference:
    already_lost = action == CubeAction.DOUBLE_PASS
    rolls = [f"{high}-{low}" for high, low in outlook.market_losers]
    count = sum(1 if high == low else 2 for high, low in outlook.market_losers)
    still = "still " * already_lost
    only = "only " * (not doubles and outlook.market_loss < 0.25)
    sentence = f"Next turn a double would {still}be passed {only}{{chance}}% of the time"
    if rolls and not already_lost:
        which = "{rolls}" if len(rolls) <= _MOST_ROLLS_NAMED else "{count} rolls in 36"
        sentence += f": the market is usually lost after {which}"
    return difference(
        2 if already_lost else 7 if doubles else 5,
        "market_losers",
        sentence + ".",
        chance=percent(outlook.market_loss),
        rolls=", ".join(rolls),
        count=count,
    )


def _race(state: State, own: int, other: int) -> Difference:
    pips = counted(abs(other - own), "pip")
    stands = (
        f"leads by {pips}" if own < other else f"trails by {pips}" if own > other else "is level"
    )
    return difference(
        1 if has_contact(state) else 5,
        "race",
        f"The player on roll {stands} in the race, {{pips}} to {{other_pips}}.",
        pips=own,
        other_pips=other,
        lead=other - own,
    )

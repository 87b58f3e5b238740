"""What tells two plays apart in the backgammon family. Points are in the mover's numbering."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rollwright_core.analysis.backgammon import PlayFacts, gammon_counts, play_facts
from rollwright_core.coach.backgammon_board import FAR_HOME, held_points, longest_block
from rollwright_core.coach.differences import Comparison, Difference, counted, difference, percent
from rollwright_core.games.backgammon.board import HOME, counts, opposite, pinned, rearmost
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import State, Variant

_WORTH_OF_POINTS = dict(
    enumerate((2, 3, 5, 8, 9, 9, 7, 6, 4, 3, 2, 2, 4, 2, 2, 3, 3, 7, 7, 9, 8, 6, 4, 4), 1)
)
_HEAD = BAR - 1


class AfterPlay(NamedTuple):
    mine: bytes
    theirs: bytes
    facts: PlayFacts
    held: set[int]
    block: int
    hit_on: set[int]
    """In Plakoto: where an opposing checker is pinned, whether newly or not."""


def play_differences(comparison: Comparison) -> Iterator[Difference]:
    state, better, worse, _ = comparison
    good, bad = _after(state, better.notation), _after(state, worse.notation)
    finders = [_race, _bearing_off]
    if good.facts.contact or bad.facts.contact:
        finders += [_points, _shape]
        finders += [_head] if state.playing.same_direction else [_hits, _risks, _back_checkers]
    for finder in finders:
        yield from finder(state, good, bad)
    yield from _boldness(comparison, good, bad)
    yield from _gammons(comparison)


@lru_cache(maxsize=4)
def _after(state: State, notation: str) -> AfterPlay:
    mover, variant = state.on_roll, state.playing
    after = GAME.apply(state, GAME.parse_move(state, notation))
    was, theirs = state.sides[1 - mover], after.sides[1 - mover]
    hit = [point for point in range(1, BAR) if was[point] and not theirs[point]] + pinned(theirs)
    return AfterPlay(
        counts(after.sides[mover]),
        counts(theirs),
        play_facts(state, after),
        held_points(after, mover),
        longest_block(after, mover),
        {opposite(variant, point) for point in hit},
    )


def _compared(
    weight: float, codes: str, does: str, thing: str, better: int, worse: int, where: str = ""
) -> Difference:
    """Such as `A leaves 2 blots, and B leaves 3.` The facts are named for the thing counted."""
    sentence = f"{{better}} {does} {counted(better, thing)}{where}, "
    sentence += f"and {{worse}} {does} {worse or 'none'}."
    return Difference(
        weight, codes, sentence, {f"better_{thing}s": better, f"worse_{thing}s": worse}
    )


def _hits(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    if not (only := good.hit_on - bad.hit_on):
        return
    point, more = max(only), len(good.hit_on) > len(bad.hit_on)
    if state.playing is Variant.PLAKOTO:
        if BAR - point in pinned(state.sides[1 - state.on_roll]):
            sentence = "{worse} lets go of the pin on the {point} point, which {better} keeps."
            yield difference(12, "pin_given_up pin_kept", sentence, point=point)
        else:
            sentence = "{better} pins a checker on the {point} point, and {worse} does not."
            yield difference(12, "missed_pin pin", sentence, point=point)
    elif more:
        second = " as well" * bool(bad.hit_on and bad.hit_on < good.hit_on)
        sentence = f"{{better}} hits on the {{point}} point{second}, and {{worse}} does not."
        yield difference(12, "missed_hit hit", sentence, point=point)
    elif sum(good.hit_on) - sum(bad.hit_on) >= 5:
        yield difference(
            8,
            "smaller_hit bigger_hit",
            "{better} sets the opponent back {better_pips} pips, and {worse} by only {worse_pips}.",
            better_pips=sum(good.hit_on),
            worse_pips=sum(bad.hit_on),
        )


def _risks(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    few, many = good.facts.shots, bad.facts.shots
    their_points = sum(count > 1 for count in bad.theirs[1 : HOME + 1])
    if many - few >= max(2, few / 5) or many > few == 0:
        weight = (min(many - few, 15) + 3 * (few == 0)) * (0.25 + 0.1 * their_points)
        # A checker that has hardly started loses little by being hit.
        weight *= max(
            0.3, (BAR - min({*bad.facts.blots} - {*good.facts.blots} or bad.facts.blots)) / 16
        )
        needless = bad.facts.hits > good.facts.hits and state.playing.hits
        yield difference(
            weight + 5 * needless,
            "needless_hit no_hit" if needless else "more_shots fewer_shots",
            f"{{worse}} {'hits, but ' * needless}leaves {counted(many, 'shot')} in 36, "
            f"and {{better}} leaves {few or 'none'}.",
            better_shots=few,
            worse_shots=many,
        )
    blots = len(good.facts.blots), len(bad.facts.blots)
    if blots[1] > max(blots[0], 1) and many >= few and many:
        weight = (blots[1] - blots[0]) * (1 + 0.5 * their_points)
        yield _compared(weight, "more_blots fewer_blots", "leaves", "blot", *blots, " exposed")


def _points(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    def worth(point: int) -> float:
        if not state.playing.hits:
            return 4 if opposite(state.playing, point) < rearmost(good.theirs) else 0
        if point <= HOME:
            return max(_WORTH_OF_POINTS[point], 7 * bool(good.theirs[BAR]))
        # An anchor matters until the last checker is past it, and so does a block.
        return _WORTH_OF_POINTS[point] if point > BAR - rearmost(good.theirs) else 0

    if sum(map(worth, good.held)) <= sum(map(worth, bad.held)):
        return
    point = max(sorted(good.held - bad.held), key=worth)
    kind = "anchor" if point >= FAR_HOME and state.playing.hits else "point"
    name = "the anchor on the {point} point" if kind == "anchor" else "the {point} point"
    if point in held_points(state, state.on_roll):
        sentence = f"{{worse}} gives up {name}, which {{better}} keeps."
        yield difference(worth(point), f"{kind}_given_up {kind}_kept", sentence, point=point)
    else:
        verb = "takes" if state.playing.same_direction else "makes"
        sentence = f"{{better}} {verb} {name}, and {{worse}} does not."
        yield difference(worth(point), f"missed_{kind} {kind}_made", sentence, point=point)


def _shape(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    def both(count: Callable[[bytes], int]) -> tuple[int, int]:
        return count(good.mine), count(bad.mine)

    if good.block > max(bad.block, 3):
        yield _compared(
            good.block + 2 * (good.block - bad.block) - 1,
            *("shorter_prime longer_prime", "holds", "point", good.block, bad.block),
            " in a row in the opponent's way",
        )
    if rearmost(good.mine) <= HOME or not good.facts.contact:
        return
    few, many = both(lambda side: side[1] + side[2])
    if many > few and not bad.theirs[BAR] and bad.facts.hits <= good.facts.hits:
        yield _compared(
            3 * (many - few) + 0.5,
            *("buried_checkers checkers_in_play", "has", "checker", few, many),
            " deep on the 1 and 2 points",
        )
    few, many = both(lambda side: max(side[1:_HEAD]))
    if many > max(few, 4):
        sentence = (
            "Apart from the 24 point, "
            * (good.mine[_HEAD] > few)
            + "{worse} has a stack of {worse_checkers}, "
            "and {better} has none above {better_checkers}."
        )
        yield difference(
            many - 3.5, "stacked unstacked", sentence, better_checkers=few, worse_checkers=many
        )
    many, few = both(lambda side: sum(count == 1 or count > 2 for count in side[5:12]))
    to_make = any(at not in good.held and good.theirs[BAR - at] < 2 for at in (4, 5, 7))
    if many > few and to_make and state.playing.hits and rearmost(good.theirs) > FAR_HOME:
        yield _compared(
            1.5 * (many - few),
            *("fewer_builders more_builders", "has builders on", "point", many, few),
            " from the 5 to the 11",
        )


def _back_checkers(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    back, other = sum(good.mine[FAR_HOME:]), sum(bad.mine[FAR_HOME:])
    where = " in the opponent's home board" + " or on the bar" * bool(
        good.mine[BAR] or bad.mine[BAR]
    )
    if back < other:
        yield _compared(
            5 + (not back), "stays_back escapes", "leaves", "checker", back, other, where
        )
    elif back > other:
        yield _compared(3.8, "runs_too_soon stays", "keeps", "checker", back, other, where)
    elif good.mine[FAR_HOME:] != bad.mine[FAR_HOME:] and not good.mine[BAR]:
        point = next(at for at in range(FAR_HOME, BAR + 1) if good.mine[at] != bad.mine[at])
        was = counts(state.sides[state.on_roll])
        brings = " brings a back checker up to the {point} point, and "
        if good.mine[point] > was[point] >= bad.mine[point]:
            sentence = "{better}" + brings + "{worse} does not."
            yield difference(3.6, "stays_deep steps_up", sentence, point=point)
        elif bad.mine[point] == 1 > max(good.mine[point], was[point]):
            sentence = "{worse}" + brings + "{better} does not."
            yield difference(2.6, "steps_up_too_far further_back", sentence, point=point)


def _head(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    few, many = good.mine[_HEAD], bad.mine[_HEAD]
    if few < many:
        yield _compared(5, "stays_back escapes", "leaves", "checker", few, many, " on the 24 point")


def _race(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    if good.facts.contact == bad.facts.contact:
        return
    racing = bad if good.facts.contact else good
    own, other = (racing.facts.pip_counts[each] for each in (state.on_roll, 1 - state.on_roll))
    if racing is good and 0 < own < other:
        sentence = (
            "{better} makes it a race while ahead, {pips} pips to {other_pips}, "
            "and {worse} does not."
        )
        yield difference(11, "missed_race race", sentence, pips=own, other_pips=other)
    elif racing is bad and own + 4 > other:
        sentence = (
            "{worse} makes it a race at {pips} pips to {other_pips}, with the opponent on roll, "
            "and {better} keeps contact."
        )
        yield difference(11, "losing_race contact_kept", sentence, pips=own, other_pips=other)


def _bearing_off(state: State, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    was = state.sides[state.on_roll][OFF]
    many, few = good.mine[OFF] - was, bad.mine[OFF] - was
    if many > few:
        yield _compared(6, "fewer_off more_off", "bears off", "checker", many, few)
    few, many = sum(good.mine[HOME + 1 :]), sum(bad.mine[HOME + 1 :])
    if few < many and (not good.facts.contact or rearmost(good.theirs) <= HOME):
        where = " still to bring home"
        yield _compared(4, "slow_home sooner_home", "leaves", "checker", few, many, where)


def _boldness(comparison: Comparison, good: AfterPlay, bad: AfterPlay) -> Iterator[Difference]:
    state, better, worse, _ = comparison
    wins = [each.win_probabilities[state.on_roll] for each in (better, worse)]
    if good.facts.shots >= 2 * bad.facts.shots + 4 and wins[0] - wins[1] >= 0.01:
        yield difference(
            3.7,
            "too_safe bold",
            f"{{worse}} is safer for now, leaving {counted(bad.facts.shots, 'shot')} where "
            "{better} leaves {better_shots}, but it wins {worse_wins}% of games "
            "and not {better_wins}%.",
            better_shots=good.facts.shots,
            worse_shots=bad.facts.shots,
            better_wins=percent(wins[0]),
            worse_wins=percent(wins[1]),
        )


def _gammons(comparison: Comparison) -> Iterator[Difference]:
    state, better, worse, _ = comparison
    for player, sign, codes, verb in (
        (state.on_roll, 1, "fewer_gammons more_gammons", "wins"),
        (1 - state.on_roll, -1, "gammon_risk less_gammon_risk", "loses"),
    ):
        chances = better.gammon_probabilities[player], worse.gammon_probabilities[player]
        gain = sign * (chances[0] - chances[1])
        # It must account for a fair share of the loss.
        if gain >= max(0.005, (better.value - worse.value) / 4) and gammon_counts(state, player):
            yield difference(
                min(100 * gain, 9),
                codes,
                f"{{better}} {verb} a gammon in {{better_gammons}}% of games, "
                "and {worse} in {worse_gammons}%.",
                better_gammons=percent(chances[0]),
                worse_gammons=percent(chances[1]),
            )

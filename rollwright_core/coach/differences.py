"""What a game's coach is made of, and the differences that any game's figures show."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from rollwright_core.questions import Analysis, Candidate


class Comparison(NamedTuple):
    state: Any
    better: Candidate
    worse: Candidate
    analysis: Analysis


class Difference(NamedTuple):
    """One way in which the better move is better."""

    weight: float
    """About how much it matters, in hundredths of a point. It only orders the reasons."""
    codes: str
    """The worse move's and then, if that is another, the better move's."""
    sentence: str
    """With the names of `facts`, `better` and `worse` in braces."""
    facts: dict[str, object]


class Coach(NamedTuple):
    """A game's part `coach`."""

    differences: Callable[[Comparison], Iterable[Difference]] = lambda comparison: ()
    position_class: Callable[[Any], str] = lambda state: ""


def difference(weight: float, codes: str, sentence: str, **facts: object) -> Difference:
    return Difference(weight, codes, sentence, facts)


def percent(chance: float) -> str:
    return f"{100 * chance:.1f}"


def counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'s' * (count != 1)}"


def in_figures(comparison: Comparison) -> Iterator[Difference]:
    """For when the board shows nothing."""
    state, better, worse, _ = comparison
    wins = [each.win_probabilities[state.player] for each in (better, worse)]
    if wins[0] - wins[1] >= 0.001:
        yield difference(
            0,
            "fewer_wins more_wins",
            "{better} wins {better_wins}% of games, and {worse} wins {worse_wins}%.",
            better_wins=percent(wins[0]),
            worse_wins=percent(wins[1]),
        )
    elif better.value - worse.value >= 0.001:
        yield difference(
            0,
            "less_equity more_equity",
            "{better} has an equity of {better_equity}, and {worse} of {worse_equity}.",
            better_equity=f"{better.value:+.3f}",
            worse_equity=f"{worse.value:+.3f}",
        )

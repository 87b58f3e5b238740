"""The PRs at which the AI can play a game like a person."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.errors import Reason, RuleError

JUDGE = 7
"""The level whose reviews define PR."""
SIGHT = 5
"""The level whose figures a person works from. Those below it are points on the scale of PR."""


class PrRange(NamedTuple):
    least: float
    most: float
    levels: tuple[float, float, float, float]
    """The PRs of levels 1 to 4."""


class Strengths(NamedTuple):
    """A game's part `strengths`."""

    ranges: Mapping[str, PrRange]
    """By variant, in lower case. The default one comes first, and has no name."""
    variant: Callable[[Any], str] = lambda state: ""

    def range_at(self, state: Any) -> PrRange:
        return self.ranges[self.variant(state)]

    def checked(self, state: Any, pr: float) -> float:
        least, most, _ = self.range_at(state)
        if not least <= pr <= most:
            message = f"pr must be {least:g} to {most:g} in this game, not {pr:g}"
            raise RuleError(
                Reason.INVALID_REQUEST, message, field="pr", value=pr, min=least, max=most
            )
        return float(pr)


def _name(variant: Variant) -> str:
    return "" if variant is Variant.STANDARD else variant.name.lower()


_AS_BACKGAMMON = PrRange(2, 35, (30, 18, 8, 4))

BACKGAMMON = Strengths(
    {_name(variant): _AS_BACKGAMMON for variant in Variant},
    lambda state: _name(state.rules.variant),
)
TANDEM = Strengths({"": PrRange(4, 13, (12, 9, 6, 4))})

"""The PRs at which the AI can play a game like a person."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rollwright_core.games.backgammon.state import TAVLI_GAMES, Variant
from rollwright_core.games.errors import Reason, RuleError

SHIPPED = Path(__file__).parent / "ai" / "people" / "people.npz"
"""People's habits, and each game's scale of PR: see `ai.people.model`."""

JUDGE = 7
"""The level whose reviews define PR."""
SIGHT = 5
"""The level whose figures a person works from. Those below it are points on the scale of PR."""


class PrRange(NamedTuple):
    least: float
    most: float
    levels: tuple[float, ...]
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


def _backgammon_ranges() -> dict[str, PrRange]:
    """Backgammon's, and for each variant as much of it as the shipped scale reaches."""
    usual = PrRange(2, 35, (30, 18, 8, 4))
    ranges = {"": usual}
    with np.load(SHIPPED) as file:
        for variant in Variant:
            if variant is not Variant.STANDARD:
                games = TAVLI_GAMES if variant is Variant.TAVLI else (variant,)
                scales = [file[f"dial.{_name(game)}"][0] for game in games]
                least = math.ceil(max(usual.least, *(prs[0] for prs in scales)))
                most = math.floor(min(usual.most, *(prs[-1] for prs in scales)))
                levels = np.interp(usual.levels, usual[:2], (least, most)).tolist()
                ranges[_name(variant)] = PrRange(least, most, tuple(levels))
    return ranges


def _name(variant: Variant) -> str:
    return "" if variant is Variant.STANDARD else variant.name.lower()


BACKGAMMON = Strengths(_backgammon_ranges(), lambda state: _name(state.rules.variant))
TANDEM = Strengths({"": PrRange(4, 13, (12, 9, 6, 4))})

"""What analysis needs to know of each game."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rollwright_core.analysis import backgammon
from rollwright_core.games.protocol import Dice, Result


class Measures(NamedTuple):
    """How a game's play is measured. Losses are in the units of `Candidate.value`."""

    grades: tuple[float, float, float]
    """The least loss that is doubtful, an error and a blunder."""
    rolls: Callable[[Any], dict[Dice, float]]
    """Each roll that may come in this state, and its probability."""
    winnings: Callable[[Result, int], int]
    """What a game outside a match gave a player, in the units of `Analysis.stake`."""
    is_match: Callable[[Any], bool] = lambda state: False
    play_facts: Callable[[Any, Any], backgammon.PlayFacts] | None = None
    """From the states before and after a play."""
    truncate_turns: int = 0
    """Where a rollout's games stop, unless the caller says. 0 is at their end."""


MEASURES = {
    "backgammon": Measures(
        (0.04, 0.08, 0.16),
        backgammon.rolls,
        backgammon.winnings,
        backgammon.is_match,
        backgammon.play_facts,
    ),
    "tandem": Measures(
        # At level 3, each is about as frequent as in backgammon.
        (0.025, 0.05, 0.12),
        rolls=lambda state: {(die,): 1 / 6 for die in range(1, 7)},
        winnings=lambda result, player: int(result.winner == player),
        # Played to the end, the default trials cannot tell a doubtful move from the best.
        truncate_turns=16,
    ),
}

"""What analysis needs to know of a game. The defaults suit one that is only won or lost."""

from collections.abc import Callable
from itertools import cycle, product
from typing import Any, NamedTuple

from rollwright_core.games.protocol import AnyGame, Dice, Result

_FACES = range(1, 7)


def _even_rolls(game: AnyGame, state: Any) -> dict[Dice, float]:
    count = len(game.draw(state, cycle(_FACES)).dice)
    return dict.fromkeys(product(_FACES, repeat=count), len(_FACES) ** -count)


class Measures(NamedTuple):
    """How a game's play is measured. Losses are in the units of `Candidate.value`."""

    grades: tuple[float, float, float] = (0.1, 0.2, 0.3)
    """The least loss that is doubtful, an error and a blunder. Random playouts need wide ones."""
    rolls: Callable[[AnyGame, Any], dict[Dice, float]] = _even_rolls
    """Each roll that may come in this state, and its probability."""
    winnings: Callable[[Result, int], int] = lambda result, player: int(result.winner == player)
    """What a game outside a match gave a player, in the units of `Analysis.stake`."""
    is_match: Callable[[Any], bool] = lambda state: False
    play_facts: Callable[[Any, Any], Any] | None = None
    """From the states before and after a play."""
    truncate_turns: int = 0
    """Where a rollout's games stop, unless the caller says. 0 is at their end."""

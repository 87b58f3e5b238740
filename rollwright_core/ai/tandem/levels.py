"""How each level of the Tandem AI plays."""

from typing import NamedTuple


class MoveFilter(NamedTuple):
    """Which moves go on to a deeper search, and what that search is."""

    width: int
    margin: float
    """How far behind the best a move may be, as a multiple of the evaluator's usual error."""
    turns: int = 0
    """How many turns ahead it looks, with every roll of each."""
    lines: int = 0
    """Or how many runs of dice it plays out, in sixes."""
    rounds: int = 0
    """How many turns each seat has in a line."""
    stake: float = 0.0
    """It is skipped unless the evaluator's usual error is worth this much chance of winning."""

    def depth(self, players: int) -> int:
        return self.turns or self.rounds * players


FILTERS: dict[int, tuple[MoveFilter, ...]] = {
    6: (MoveFilter(8, 8, turns=1),),
    7: (
        MoveFilter(10, 8, turns=1),
        MoveFilter(5, 4, turns=2),
        MoveFilter(3, 2, lines=6, rounds=2, stake=0.001),
    ),
    8: (
        MoveFilter(12, 11, turns=1),
        MoveFilter(6, 6, turns=2),
        MoveFilter(4, 3, lines=6, rounds=2, stake=0.0005),
        MoveFilter(3, 1.6, lines=12, rounds=4, stake=0.003),
        MoveFilter(2, 0.8, lines=36, rounds=6, stake=0.01),
    ),
}

MAX_PLAYS_JUDGED = 250_000
"""No deeper search starts that should take more. It counts work and not time, so that the answer
is always the same."""

# Two fences can bar each other so that the first to give way loses, and neither would. After
# `PATIENCE` turns a player no longer passes by choice, and each turn adds `IMPATIENCE` to the
# weight of their own race. That comes in waves, since some ways out begin with a step back.
PATIENCE = 300
IMPATIENCE = 0.02
WAVE = 100

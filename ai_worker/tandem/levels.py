"""How each level of the Tandem AI plays."""

from typing import NamedTuple


class Handicap(NamedTuple):
    """A level that ranks moves as a beginner would, by what they seem to save in turns."""

    foresight: float
    """The share that it notices of what obstacles, jams and tight finishes will cost it."""
    rivalry: float
    """The share that it notices of what a move does to the others."""
    noise: float
    """How far off its estimates are, in turns."""


class MoveFilter(NamedTuple):
    """Which moves go on to be searched one turn deeper."""

    width: int
    margin: float
    """How far behind the best a move may be, in log-odds of winning."""


HANDICAPS = {
    1: Handicap(foresight=0.0, rivalry=0.0, noise=0.35),
    2: Handicap(foresight=0.3, rivalry=0.0, noise=0.20),
    3: Handicap(foresight=0.7, rivalry=0.2, noise=0.15),
    4: Handicap(foresight=1.0, rivalry=0.6, noise=0.10),
}

FILTERS: dict[int, tuple[MoveFilter, ...]] = {
    6: (MoveFilter(8, 0.3),),
    7: (MoveFilter(8, 0.3), MoveFilter(5, 0.15)),
    8: (
        MoveFilter(12, 0.4),
        MoveFilter(8, 0.25),
        MoveFilter(5, 0.12),
        MoveFilter(3, 0.08),
        MoveFilter(2, 0.06),
        MoveFilter(2, 0.06),
    ),
}

MAX_PLAYS_JUDGED = 120_000
"""A search goes a turn deeper only if that should take no more. It counts work and not time, so
its answer is always the same, and it goes deepest near the end, where plays are few."""

# Two fences can bar each other so that the first to give way loses, and neither would. After
# `PATIENCE` turns a player no longer passes by choice, and each turn adds `IMPATIENCE` to the
# weight of their own race. That comes in waves, since some ways out begin with a step back.
PATIENCE = 300
IMPATIENCE = 0.02
WAVE = 100

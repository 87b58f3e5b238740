"""How each level of the Tandem AI plays."""

from typing import NamedTuple


class Learner(NamedTuple):
    """A level that ranks moves as a learner would, by what they seem to save in turns."""

    foresight: float
    """The share that it notices of what obstacles, jams and tight finishes will cost it."""
    rivalry: float
    """The share that it notices of what a move does to the others."""
    carelessness: float
    """How far off its estimates are, in turns."""


class Stage(NamedTuple):
    """Which moves go on to be searched one turn deeper."""

    width: int
    margin: float
    """How far behind the best a move may be, in log-odds of winning."""


LEARNERS = {
    1: Learner(foresight=0.0, rivalry=0.0, carelessness=0.35),
    2: Learner(foresight=0.3, rivalry=0.0, carelessness=0.20),
    3: Learner(foresight=0.7, rivalry=0.2, carelessness=0.15),
    4: Learner(foresight=1.0, rivalry=0.6, carelessness=0.10),
}

STAGES: dict[int, tuple[Stage, ...]] = {
    6: (Stage(8, 0.3),),
    7: (Stage(8, 0.3), Stage(5, 0.15)),
    8: (Stage(12, 0.4), Stage(8, 0.25), Stage(4, 0.08)),
}

# Two fences can bar each other so that the first to give way loses, and neither would. After
# `PATIENCE` turns a player no longer passes by choice, and each turn adds `IMPATIENCE` to the
# weight of their own race. That comes in waves, since some ways out begin with a step back.
PATIENCE = 300
IMPATIENCE = 0.02
WAVE = 100

"""What every game's AI offers to a worker."""

from typing import Protocol

from rollwright_core.questions import Analyse, Analysis, Choice, Choose, RollOut, Trials


class Player(Protocol):
    """Making one loads its weights and warms its kernels, so that forked workers start ready.

    Questions come in any phase but `OVER`. Work stops at `deadline`, a `time.monotonic()`, and the
    answer holds what was finished by then.
    """

    def choose(self, question: Choose, deadline: float) -> Choice: ...

    def analyse(self, question: Analyse, deadline: float) -> Analysis: ...

    def roll_out(self, question: RollOut, deadline: float) -> Trials: ...

"""What every game's AI offers to a worker."""

from typing import Protocol

from engine_service.jobs.contract import Answer, Question


class Player(Protocol):
    """Making one loads its weights and warms its kernels, so that forked workers start ready."""

    def answer(self, question: Question, deadline: float) -> Answer:
        """Decide, in any phase but `OVER`.

        The search stops at `deadline`, a `time.monotonic()`, with the best move so far.
        """

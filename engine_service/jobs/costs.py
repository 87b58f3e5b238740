"""How long questions take, and whether the queue has room for more."""

from engine_service.jobs.contract import Failure, Trouble
from rollwright_core.questions import Answer, Question

TASK_OVERHEAD_SECONDS = 0.001

QUICK_SECONDS = 0.005
"""Moves of a level that is first taken to need no longer may share a task, up to this much work."""

_MEMORY = 32


class Costs:
    """A running mean for each kind of question, game and level, learned from the workers.

    It is of time on the clock, not on the processor, so it follows a machine that slows down.
    """

    def __init__(self) -> None:
        self._means: dict[tuple[str, str, int], tuple[float, int]] = {}
        self._cpu_means: dict[tuple[str, str, int], float] = {}

    def estimate(self, question: Question[Answer]) -> float:
        kind, units, first_guess = question.workload()
        return units * self._means.get((kind, question.game, question.level), (first_guess, 1))[0]

    def quick_cpu(self, question: Question[Answer]) -> float | None:
        """Its processor time, if it is quick. By the clock, nothing is quick on a busy machine."""
        kind, units, first_guess = question.workload()
        if units * first_guess > QUICK_SECONDS:
            return None
        return units * self._cpu_means.get((kind, question.game, question.level), first_guess)

    def learn(self, question: Question[Answer], answer: Answer, seconds: float) -> None:
        kind, units, first_guess = question.workload()
        key = kind, question.game, question.level
        mean, count = self._means.get(key, (first_guess, 1))
        if answer.cut_short and seconds < mean * units:
            return  # It shows only that the full search takes longer than this.
        count = min(count + 1, _MEMORY)
        self._means[key] = mean + (seconds / units - mean) / count, count
        cpu_mean = self._cpu_means.get(key, first_guess)
        self._cpu_means[key] = cpu_mean + (answer.cpu_seconds / units - cpu_mean) / count


def least_cost(question: Question[Answer]) -> float:
    """What a share pays in advance, however cheap such questions have been of late."""
    _, units, first_guess = question.workload()
    return units * first_guess / 4


def expected_wait(jobs_ahead: int, work_ahead: float, workers: int) -> float:
    """How long a job would wait behind those of its lane and above, running ones included.

    The script that admits jobs in Redis does the same sum.
    """
    if jobs_ahead < workers:
        return 0.0
    return work_ahead / jobs_ahead * (jobs_ahead - workers + 1) / workers


def patience(seconds_left: float, cost: float, max_queue_seconds: float) -> float:
    """The longest expected wait at which a job is admitted.

    Half of its spare time is kept for errors in the estimates. A queue that is shorter than it
    could be costs nothing: the workers are busy either way.
    """
    return max(0.0, min(max_queue_seconds, (seconds_left - cost) / 2))


def retry_delay(wait: float) -> float:
    return min(max(wait, 0.05), 5.0)


def queue_full(wait: float) -> Failure:
    return Failure(
        Trouble.QUEUE_FULL,
        f"the AI has all the work that it can do in time: its queue is about {wait:.2f} s long",
        retry_after=retry_delay(wait),
        facts={"seconds": f"{wait:.2f}"},
    )

"""How long questions take, and whether the queue has room for more."""

from engine_service.jobs.contract import Answer, Failure, Question, Trouble

JOB_OVERHEAD_SECONDS = 0.001

_FIRST_GUESSES = {6: 0.005, 7: 0.025, 8: 0.4}
_FIRST_GUESS_WITHOUT_SEARCH = 0.001
_MEMORY = 32


class Costs:
    """A running mean for each game and level, learned from the workers' reports.

    It is of time on the clock, not on the processor, so it follows a machine that slows down.
    """

    def __init__(self) -> None:
        self._means: dict[tuple[str, int, bool], tuple[float, int]] = {}

    def estimate(self, question: Question) -> float:
        return self._mean(question)[0]

    def learn(self, question: Question, answer: Answer, seconds: float) -> None:
        mean, count = self._mean(question)
        if answer.cut_short and seconds < mean:
            return  # It shows only that the full search takes longer than this.
        count = min(count + 1, _MEMORY)
        self._means[_kind(question)] = mean + (seconds - mean) / count, count

    def _mean(self, question: Question) -> tuple[float, int]:
        guess = _FIRST_GUESSES.get(question.level, _FIRST_GUESS_WITHOUT_SEARCH)
        return self._means.get(_kind(question), (guess, 1))


def _kind(question: Question) -> tuple[str, int, bool]:
    return question.game, question.level, question.played is not None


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


def queue_full(wait: float) -> Failure:
    return Failure(
        Trouble.QUEUE_FULL,
        f"the AI has all the work that it can do in time: its queue is about {wait:.2f} s long",
        retry_after=min(max(wait, 0.05), 5.0),
    )

"""Stands in for a call's workers, with answers that a test controls."""

import asyncio
import random

from engine_service.jobs.contract import Failure
from rollwright_core.table.sealing import TokenKeys


class Judges:
    """Answers with `answer(question)`, in a shuffled order, after any `troubles`."""

    token_keys = TokenKeys()

    def __init__(self, answer, *troubles, workers=1, seconds=0.002):
        self._answer, self._workers, self._seconds = answer, workers, seconds
        self._random = random.Random(workers)
        self.troubles = list(troubles)
        self.asked, self.admissions = [], []
        self.waiting = self.most_waiting = 0
        self.open = asyncio.Event()
        self.open.set()

    def workers(self):
        return self._workers

    def estimate(self, question):
        return self._seconds * question.workload().units

    async def ask(self, questions, *, bulk=False, admitted=False):
        assert bulk
        self.asked += questions
        self.admissions.append(admitted)
        self.waiting += 1
        self.most_waiting = max(self.most_waiting, self.waiting)
        try:
            for _ in range(self._random.randrange(1, 20)):
                await asyncio.sleep(0)
            await self.open.wait()
        finally:
            self.waiting -= 1
        answers = [self._answer(question) for question in questions]
        if self.troubles:
            answers[-1] = Failure(self.troubles.pop(), "as arranged", retry_after=0.01)
        return answers

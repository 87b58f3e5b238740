"""Spreads a long run of questions over the workers, taking turns with everyone else's."""

import asyncio
import random
import time
from collections import deque
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from engine_service.api.call import Call
from engine_service.api.refusals import Refusal
from engine_service.jobs.contract import Failure, Trouble
from engine_service.jobs.wire import SLICE_SECONDS
from rollwright_core.questions import A, Question

Q = TypeVar("Q", bound=Question[Any])

MAX_PAUSE_SECONDS = 120.0
"""How long a full queue, or an outage, is waited out."""

_OUTAGES = (Trouble.BROKER_UNAVAILABLE, Trouble.NO_WORKERS)
_OVERTIMES = (6.0, 22.0, 58.0)

_SLICES_AHEAD = 8
"""For each one that may be in the queue: how far work may run ahead of a slow slice."""


def answered(reply: A | Failure) -> A:
    if isinstance(reply, Failure):
        raise Refusal.of(reply)
    return reply


async def answers_in_order(
    call: Call, questions: Iterable[Question[A]], admitted: bool = False
) -> AsyncGenerator[A]:
    """Each question's answer. Questions are drawn only as the workers have room for them.

    The queue holds one short slice for each worker, and one more. So the run counts for no more
    than that against the queue's bound, and it stops when its reader does. Unless the call is
    `admitted` already, the first slice goes alone, and only it can be refused for want of room.
    """
    slices = _slices(call, questions)
    asked: deque[asyncio.Task[list[A]]] = deque()
    try:
        while True:
            room = max(call.workers(), 1) + 1 if admitted else 1
            running = {task for task in asked if not task.done()}
            while len(running) < room and len(asked) < (_SLICES_AHEAD * room if admitted else 1):
                if not (more := next(slices, None)):
                    break
                asked.append(asyncio.create_task(ask_patiently(call, more, admitted)))
                running.add(asked[-1])
            if not asked:
                return
            if asked[0].done():
                admitted = True
                for answer in asked.popleft().result():
                    yield answer
            else:
                await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in asked:
            task.cancel()
        await asyncio.gather(*asked, return_exceptions=True)


async def ask_patiently(
    call: Call, questions: Sequence[Question[A]], admitted: bool = False
) -> list[A]:
    """A full queue and an outage are waited out, since failing would throw away the work so far.

    A call that comes during an outage has nothing to lose, and is told at once.
    """
    passing = (Trouble.QUEUE_FULL, *(_OUTAGES if admitted or call.workers() else ()))
    answers: dict[int, A] = {}
    give_up_at = time.monotonic() + MAX_PAUSE_SECONDS
    while waiting := [index for index in range(len(questions)) if index not in answers]:
        again = [questions[index] for index in waiting]
        replies = await call.ask(again, bulk=True, admitted=admitted)
        pause = 0.0
        for index, reply in zip(waiting, replies, strict=True):
            if not isinstance(reply, Failure):
                answers[index] = reply
            elif reply.trouble in passing and time.monotonic() < give_up_at:
                pause = max(pause, reply.retry_after or 0.5)
            else:
                raise Refusal.of(reply)
        if pause:
            await asyncio.sleep(pause * random.uniform(1, 1.5))
    return [answers[index] for index in range(len(questions))]


async def in_full(call: Call, question: Question[A], answer: A) -> A:
    """The answer, or if it was cut short a later one: a result must not depend on the load."""
    while answer.cut_short:
        question = with_more_time(question)
        (answer,) = await ask_patiently(call, [question], admitted=True)
    return answer


def with_more_time(question: Q) -> Q:
    """For another try at work that a slow worker could not finish."""
    for overtime in _OVERTIMES:
        if overtime > question.overtime:
            return replace(question, overtime=overtime)
    raise Refusal(Trouble.DEADLINE_EXCEEDED, "the AI's workers are too slow to finish a search")


def _slices(call: Call, questions: Iterable[Question[A]]) -> Iterator[list[Question[A]]]:
    taken: list[Question[A]] = []
    seconds = 0.0
    for question in questions:
        more = call.estimate(question)
        if taken and seconds + more > 0.9 * SLICE_SECONDS:
            yield taken
            taken, seconds = [], 0.0
        taken.append(question)
        seconds += more
    if taken:
        yield taken

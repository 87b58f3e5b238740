"""Plays a rollout on the workers, in slices that each hold one for a moment."""

import time
from collections import deque
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing

from msgspec.structs import replace

from engine_service.api.call import Call
from engine_service.api.fanout import answers_in_order, ask_patiently, in_full, with_more_time
from engine_service.jobs.wire import SLICE_SECONDS
from rollwright_core.analysis.rollout import MIN_TRIALS, Progress, Rollout
from rollwright_core.questions import RollOut, Trials

PROGRESS_SECONDS = 0.2


async def play_out(call: Call, rollout: Rollout) -> AsyncGenerator[Progress]:
    """The figures so far, a few times a second, and last the result."""
    analysis = None
    if look := rollout.first_look():
        analysis = await in_full(call, look, *await ask_patiently(call, [look]))
    rollout.begin(analysis)
    asked: deque[RollOut] = deque()
    told, next_report = MIN_TRIALS - 1, 0.0
    slices = _slices(call, rollout, asked)
    async with aclosing(answers_in_order(call, slices, admitted=bool(look))) as answers:
        async for answer in answers:
            await _add(call, rollout, asked.popleft(), answer)
            if rollout.done == rollout.settings.trials:
                break
            if rollout.done > told and time.monotonic() >= next_report:
                told, next_report = rollout.done, time.monotonic() + PROGRESS_SECONDS
                yield rollout.progress()
    yield rollout.progress()


def _slices(call: Call, rollout: Rollout, asked: deque[RollOut]) -> Iterator[RollOut]:
    """Each is cut when it is wanted, by the latest estimates, and added to `asked`."""
    first = 0
    while first < rollout.settings.trials:
        one = rollout.slice(first, 1)
        groups = [one.moves] if call.estimate(one) < SLICE_SECONDS else _apart(one.moves)
        seconds = call.estimate(replace(one, moves=groups[0]))
        whole = rollout.slice(first, max(1, round(SLICE_SECONDS / seconds)))
        for group in groups:
            asked.append(replace(whole, moves=group))
            yield asked[-1]
        first += whole.count


def _apart(moves: Sequence[str]) -> list[tuple[str, ...]]:
    """One game at a time. A drop needs none, so it goes with the take."""
    return [("take", "drop") if move == "take" else (move,) for move in moves if move != "drop"]


async def _add(call: Call, rollout: Rollout, question: RollOut, answer: Trials) -> None:
    """Count a slice's trials, asking again for any that its worker had no time for."""
    while True:
        rollout.add(question, answer)
        done = len(answer.by_move[0])
        if done == question.count:
            return
        if not done:
            question = with_more_time(question)
        question = replace(question, first=question.first + done, count=question.count - done)
        (answer,) = await ask_patiently(call, [question], admitted=True)

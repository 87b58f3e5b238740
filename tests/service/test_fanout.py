"""How a long run of questions shares the workers."""

import asyncio

import pytest

from engine_service.api.fanout import answers_in_order
from engine_service.api.refusals import Refusal
from engine_service.jobs.contract import Trouble
from rollwright_core.questions import Choice, Choose
from tests.support.judges import Judges


def questions(count):
    return (Choose("tandem", b"", seed=number) for number in range(count))


def numbered(question):
    return Choice((), depth=question.seed)


async def numbers(judges, count):
    return [answer.depth async for answer in answers_in_order(judges, questions(count))]


@pytest.mark.parametrize("workers", [0, 1, 5])
async def test_answers_come_in_order_from_a_slice_for_each_worker_and_one_more(workers):
    judges = Judges(numbered, workers=workers)
    assert await numbers(judges, 1000) == list(range(1000))
    assert judges.most_waiting == max(workers, 1) + 1


async def test_only_the_first_slice_needs_room_in_the_queue():
    judges = Judges(numbered, workers=3)
    await numbers(judges, 200)
    assert judges.admissions[0] is False
    assert set(judges.admissions[1:]) == {True}


async def test_a_full_queue_is_waited_out_and_only_the_refused_questions_are_asked_again():
    judges = Judges(numbered, *[Trouble.QUEUE_FULL] * 3)
    assert await numbers(judges, 60) == list(range(60))
    assert len(judges.asked) == 63


async def test_an_outage_is_waited_out():
    judges = Judges(numbered, Trouble.NO_WORKERS, Trouble.BROKER_UNAVAILABLE)
    assert await numbers(judges, 60) == list(range(60))


@pytest.mark.parametrize(
    ("trouble", "workers"), [(Trouble.JOB_FAILED, 1), (Trouble.BROKER_UNAVAILABLE, 0)]
)
async def test_other_trouble_ends_the_run_as_does_an_outage_that_it_starts_in(trouble, workers):
    with pytest.raises(Refusal) as caught:
        await numbers(Judges(numbered, trouble, workers=workers), 60)
    assert caught.value.cause is trouble


async def test_a_reader_that_stalls_stops_the_work_and_one_that_leaves_takes_it_back():
    judges = Judges(numbered)
    answers = answers_in_order(judges, questions(100_000), admitted=True)
    await anext(answers)
    judges.open.clear()
    for _ in range(2000):
        await asyncio.sleep(0)
    assert len(judges.asked) < 200

    async def read_on():
        async for _ in answers:
            pass

    reader = asyncio.create_task(read_on())
    for _ in range(2000):
        await asyncio.sleep(0)
    assert judges.waiting == 2
    reader.cancel()
    await asyncio.wait([reader])
    assert judges.waiting == 0

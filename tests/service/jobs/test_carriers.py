"""What both carriers promise, each with one real worker."""

import asyncio
import time

import pytest
from msgspec.structs import replace

from engine_service.jobs.contract import Share, Trouble
from engine_service.jobs.shares import BURST_SECONDS
from rollwright_core.questions import Answer, Choose
from tests.support.carriers import (
    ask,
    ask_soon,
    celery_carrier,
    gist,
    local_carrier,
    new_prefix,
    scripted_worker,
    until,
)
from tests.support.scripted import question, tries


@pytest.fixture(scope="module")
def staffed_prefix(redis_url):
    prefix = new_prefix()
    with scripted_worker(redis_url, prefix):
        yield prefix


@pytest.fixture(params=["local", "celery"])
def opening(request):
    if request.param == "local":
        return local_carrier()
    return celery_carrier(*map(request.getfixturevalue, ["redis_url", "staffed_prefix"]))


@pytest.fixture
async def carrier(opening):
    async with opening as carrier:
        await carrier.ready()
        await until(lambda: not carrier.backlog().work_seconds)
        yield carrier


class Gate:
    """Keeps the worker busy until it is opened."""

    def __init__(self, carrier, folder):
        self._carrier, self._diary, self._key = carrier, folder / "gate", folder / "key"

    async def __aenter__(self):
        self._call = ask_soon(self._carrier, question(diary=self._diary, awaits=self._key))
        await until(lambda: tries(self._diary))

    async def __aexit__(self, *_):
        self._key.touch()
        await self._call


@pytest.fixture
def busy(carrier, tmp_path):
    return Gate(carrier, tmp_path)


async def test_a_batch_is_answered_in_order(carrier):
    names = [str(number) for number in range(256)]
    assert gist(await ask(carrier, *map(question, names), bulk=True)) == names
    assert await ask(carrier) == []
    assert carrier.trouble() is None


async def test_cpu_time_is_measured_in_the_worker(carrier):
    spun, slept = await ask(carrier, question(seconds=0.03, then="spin"), question(seconds=0.05))
    assert spun.cpu_seconds >= 0.03 > slept.cpu_seconds > 0


async def test_a_question_that_raises_fails_alone_and_is_not_tried_again(carrier, tmp_path):
    bad = question(then="raise", diary=tmp_path / "diary")
    results = await ask(carrier, question("a"), bad, question("b", then="print"))
    assert gist(results) == ["a", Trouble.JOB_FAILED, "b"]
    assert len(tries(tmp_path / "diary")) == 1


async def test_a_worker_that_is_older_than_a_game_says_so(carrier):
    (failure,) = await ask(carrier, Choose("pig", b""))
    assert failure.message == "the AI's worker is of a version that does not play pig"


async def test_a_job_that_kills_its_worker_is_tried_three_times_and_fails_alone(carrier, tmp_path):
    killer = question(then="die", diary=tmp_path / "diary")
    results = await ask(carrier, question("a"), killer, question("b"), bulk=True, seconds=60)
    assert gist(results) == ["a", Trouble.JOB_FAILED, "b"]
    assert len(tries(tmp_path / "diary")) == len(set(tries(tmp_path / "diary"))) == 3
    assert gist(await ask(carrier, question("after"))) == ["after"]


async def test_a_quick_move_goes_before_a_batch_that_came_first(carrier, busy, tmp_path):
    diary = tmp_path / "diary"
    async with busy:
        batch = ask_soon(carrier, *[question("b", diary=diary, level=7)] * 6, bulk=True)
        await until(lambda: carrier.backlog().jobs == 2)
        quick = ask_soon(carrier, question("quick", diary=diary))
        await until(lambda: carrier.backlog().jobs == 3)
    await asyncio.gather(batch, quick)
    assert diary.read_text().split()[1::2] == ["quick", *"bbbbbb"]


async def test_a_slice_that_proves_slow_yields_to_a_quick_move(carrier, tmp_path):
    diary, key = tmp_path / "diary", tmp_path / "key"
    slow = question("slow", seconds=0.06, diary=diary, awaits=key)
    batch = ask_soon(carrier, slow, question("rest", diary=diary), bulk=True)
    await until(lambda: tries(diary))
    quick = ask_soon(carrier, question("quick", diary=diary))
    await until(lambda: carrier.backlog().jobs == 1)
    key.touch()
    assert gist(await batch) + gist(await quick) == ["slow", "rest", "quick"]
    assert diary.read_text().split()[1::2] == ["slow", "quick", "rest"]


async def test_a_full_queue_refuses_with_a_retry_delay_before_anything_is_answered(carrier, busy):
    async with busy:
        calls = [ask_soon(carrier, question(level=8)) for _ in range(20)]
        # Level 8 is first taken for 0.4 s, so five fill the 2 s that the queue may hold.
        await until(lambda: sum(call.done() for call in calls) == 15)
        refusals = [call.result()[0] for call in calls if call.done()]
        assert gist(await ask(carrier, question(), question(), bulk=True)) == ["queue_full"] * 2
    assert {refusal.trouble for refusal in refusals} == {Trouble.QUEUE_FULL}
    assert all(refusal.retry_after == pytest.approx(2.0, abs=0.05) for refusal in refusals)
    assert sum(isinstance(result, Answer) for (result,) in await asyncio.gather(*calls)) == 5


async def test_a_job_that_could_not_be_done_in_time_is_not_admitted(carrier, busy):
    async with busy:
        first = [ask_soon(carrier, question(level=8)) for _ in range(3)]
        await until(lambda: carrier.backlog().jobs == 3)
        assert gist(await ask(carrier, question(level=8), seconds=2)) == [Trouble.QUEUE_FULL]
        patient = ask_soon(carrier, question("patient", level=8), seconds=30)
        await until(lambda: carrier.backlog().jobs == 4)
    await asyncio.gather(*first)
    assert gist(await patient) == ["patient"]


async def test_one_batch_may_be_larger_than_the_queue_and_leaves_room_for_another(carrier, busy):
    async with busy:
        large = ask_soon(carrier, *[question("a", level=8)] * 40, bulk=True)
        await until(lambda: carrier.backlog().jobs == 2)
        small = ask_soon(carrier, question("b"), bulk=True)
        await until(lambda: carrier.backlog().jobs == 3)
    assert gist(await large) + gist(await small) == [*"a" * 40, "b"]


async def within(seconds, call):
    """By the event loop's timers, which keep their order however late the machine runs them."""
    await asyncio.sleep(0)
    await asyncio.wait([call], timeout=seconds)
    assert call.done()
    return call.result()


async def test_the_search_stops_in_time_for_the_deadline(carrier):
    start = time.monotonic()
    (result,) = await within(1.9, ask_soon(carrier, question(seconds=30), seconds=0.6))
    # A starved machine may lose the race back, but must then say so at the deadline.
    assert (
        result.cut_short if isinstance(result, Answer) else gist([result]) == ["deadline_exceeded"]
    )
    assert time.monotonic() - start >= 0.5


@pytest.mark.faults
async def test_a_batch_that_runs_out_of_time_returns_its_answers_early(carrier, tmp_path):
    stuck = question(level=8, awaits=tmp_path / "key")
    call = ask_soon(carrier, question("done"), *[stuck] * 255, seconds=2.5, bulk=True)
    results = await within(2.45, call)
    (tmp_path / "key").touch()
    assert gist(results) == ["done", *[Trouble.DEADLINE_EXCEEDED] * 255]


async def test_nobody_starts_an_expired_job(carrier, busy, tmp_path):
    doomed = question(diary=tmp_path / "diary")
    async with busy:
        assert gist(await ask(carrier, doomed, seconds=0.1)) == [Trouble.DEADLINE_EXCEEDED]
        # A job's time runs from when Redis has it, which may be well after it was asked for.
        await asyncio.sleep(0.3)
    assert gist(await ask(carrier, doomed, seconds=-1)) == [Trouble.DEADLINE_EXCEEDED]
    await ask(carrier, question())
    assert tries(tmp_path / "diary") == []


async def test_a_cancelled_batch_stops_being_computed(carrier, busy, tmp_path):
    diary = tmp_path / "diary"
    async with busy:
        batch = ask_soon(carrier, *[question(diary=diary, level=7)] * 100, bulk=True)
        await until(lambda: carrier.backlog().jobs == 2)
        batch.cancel()
    await ask(carrier, question(), bulk=True)
    assert len(tries(diary)) <= 2
    await until(lambda: carrier.backlog().work_seconds == 0)


async def test_cancelled_moves_are_dropped_and_leave_room(carrier, busy, tmp_path):
    diary = tmp_path / "diary"
    async with busy:
        calls = [ask_soon(carrier, question(diary=diary, level=8)) for _ in range(8)]
        await until(lambda: carrier.backlog().jobs == 5)
        for call in calls:
            call.cancel()
        await asyncio.wait(calls)
        hurried = ask_soon(carrier, question("hurried", level=1), seconds=3.5)
        await until(lambda: carrier.backlog().jobs == 1 or hurried.done())
    assert gist(await hurried) == ["hurried"]
    assert tries(diary) == []


async def test_a_batch_is_paced_to_its_share_by_what_it_really_costs(carrier):
    start = time.monotonic()
    # Level 7 is first taken for 25 ms, and the first two go before any has been timed.
    dear = [question(seconds=0.05, level=7)] * 8
    results = await ask(carrier, *dear, bulk=True, share=Share(new_prefix(), 0.2))
    assert gist(results) == ["move"] * 8
    assert time.monotonic() - start > 6 * 0.05 / 0.2 - BURST_SECONDS


async def test_a_flood_waits_outside_the_queue_and_is_refused_beyond_its_share(carrier, tmp_path):
    share = Share(new_prefix(), 0.005)  # A move that is taken for 0.4 s books 80 s.
    # It is held, since one that ended early would hand its time on to the next.
    held = question(level=8, awaits=tmp_path / "key")
    flood = [ask_soon(carrier, held, share=share) for _ in range(20)]
    other = ask_soon(carrier, question("other", level=8), share=Share(new_prefix(), 0.5))
    await until(lambda: sum(call.done() for call in flood) == 19)
    (tmp_path / "key").touch()
    results = [(await call)[0] for call in flood]
    assert gist(results) == ["move", *[Trouble.SHARE_USED] * 19]
    assert results[1].retry_after == 5
    assert "0.5% of the AI's time" in results[1].message
    assert gist(await other) == ["other"]
    late = await ask(carrier, question(level=8), share=share, admitted=True)
    assert gist(late) == [Trouble.DEADLINE_EXCEEDED]


async def test_a_share_pays_for_work_that_its_caller_cancelled(carrier, tmp_path):
    share, diary, metered = Share(new_prefix(), 0.1), tmp_path / "diary", []
    dear = question(seconds=1, diary=diary)  # Level 5 is taken for 1 ms.
    call = ask_soon(carrier, dear, share=share, meter=lambda *work: metered.append(work))
    await until(lambda: tries(diary))
    call.cancel()
    await until(lambda: metered)
    (refusal,) = await ask(carrier, question(), share=share)
    assert refusal.trouble is Trouble.SHARE_USED
    assert float(refusal.facts["seconds"]) > 1 / 0.1


async def test_a_share_does_not_pay_for_what_was_cancelled_in_the_queue(carrier, busy):
    share = Share(new_prefix(), 0.005)  # A move that is taken for 0.4 s books 80 s.
    async with busy:
        call = ask_soon(carrier, question(level=8), share=share)
        await until(lambda: carrier.backlog().jobs == 1)
        call.cancel()
        await until(lambda: carrier.backlog().jobs == 0)
    assert gist(await ask(carrier, question(level=8), share=share)) == ["move"]


async def test_a_share_is_not_stretched_by_teaching_that_a_level_is_cheap(carrier, tmp_path):
    await ask(carrier, *[question(level=8)] * 200, bulk=True)
    share, held = Share(new_prefix(), 0.02), question(level=8, awaits=tmp_path / "key")
    flood = [ask_soon(carrier, held, share=share) for _ in range(10)]
    await until(lambda: sum(call.done() for call in flood) == 9, 5)
    (tmp_path / "key").touch()
    assert [gist(await call)[0] for call in flood] == ["move", *[Trouble.SHARE_USED] * 9]


async def test_closing_fails_what_waits_and_leaves_no_task(carrier, tmp_path):
    call = ask_soon(carrier, question(diary=tmp_path / "diary", awaits=tmp_path / "key"))
    await until(lambda: tries(tmp_path / "diary"))
    await carrier.close()
    (tmp_path / "key").touch()
    assert gist(await call) == gist(await ask(carrier, question())) == [Trouble.SHUTTING_DOWN]
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_a_question_with_overtime_is_neither_cut_short_nor_given_up_for_lost(
    carrier, tmp_path
):
    slow = question(seconds=4.2, diary=tmp_path / "diary")
    (answer,) = await ask(carrier, replace(slow, overtime=30))
    assert not answer.cut_short
    assert len(tries(tmp_path / "diary")) == 1

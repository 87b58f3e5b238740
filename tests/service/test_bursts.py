import asyncio
import types

import pytest

from engine_service.server import bursts


@pytest.fixture
def clock(monkeypatch):
    """It moves only when a test moves it."""
    clock = types.SimpleNamespace(now=0.0)
    clock.perf_counter = lambda: clock.now
    monkeypatch.setattr(bursts, "time", clock)
    return clock


async def arrive(burst):
    call = asyncio.create_task(burst.join())
    await asyncio.sleep(0)
    return call


async def test_a_call_after_a_lull_does_not_wait(clock):
    burst = bursts.Bursts()
    for _ in range(3):
        clock.now += 0.002
        assert (await arrive(burst)).result() is False


async def test_calls_wait_while_others_arrive_and_one_that_leaves_holds_up_none(clock):
    burst = bursts.Bursts()
    await burst.join()
    calls = [await arrive(burst) for _ in range(30)]
    assert not any(call.done() for call in calls)
    calls.pop(0).cancel()
    assert await asyncio.gather(*calls) == [True] * 29


async def test_a_stream_of_calls_that_never_ends_is_cut_into_bursts(clock):
    burst = bursts.Bursts()
    await burst.join()
    calls = []
    for _ in range(40):
        clock.now += 0.0005
        calls.append(await arrive(burst))
    assert all(call.done() for call in calls[:28])
    await asyncio.gather(*calls)

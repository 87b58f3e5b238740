"""The load generator's timetable and arithmetic, against traffic that does as it is told."""

import asyncio
import math
import selectors
import time
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright_cli.load import generator
from rollwright_cli.load.figures import breaches, summarise
from rollwright_cli.load.generator import Generator, StageTimes
from rollwright_cli.load.plan import Plan, parse_mix
from rollwright_cli.load.tally import Histogram, Tally
from rollwright_cli.load.traffic import Outcome


class Script:
    """Each call takes `seconds`. The first also holds up the whole process for `stall`."""

    def __init__(self, seconds=0.0, stall=0.0, **outcome):
        self.seconds, self.stall, self.outcome = seconds, stall, outcome
        self.steps = self.in_flight = self.most_in_flight = 0

    async def step(self, held):
        self.steps += 1
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        time.sleep(self.stall if self.steps == 1 else 0)  # noqa: ASYNC251
        await asyncio.sleep(self.seconds)
        self.in_flight -= 1
        return Outcome("Call", held, **self.outcome)


class Clock(selectors.DefaultSelector):
    """Time passes only while the loop has nothing to do, so the machine's speed changes nothing."""

    now = 0.0

    def sleep(self, seconds):
        self.now += seconds

    def select(self, timeout=None):
        self.sleep(max(timeout, 1e-6))
        return []


def measure(script, rate, *, seconds=0.2, warm_up=0.0, processes=1, games=4):
    plan = Plan("unused", {}, processes=processes, games=games)
    stage = StageTimes(rate, 0, warm_up, warm_up + seconds)
    generators = [Generator(plan, index, script) for index in range(processes)]

    async def run():
        await asyncio.gather(*(each.run(stage) for each in generators))

    clock = Clock()
    with (
        patch.multiple(time, monotonic=lambda: clock.now, sleep=clock.sleep, process_time=float),
        asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(clock)) as runner,
    ):
        runner.run(run())
    total = Tally()
    for each in generators:
        total.add(each.take_tally())
    return summarise(total, rate, seconds)


@pytest.mark.parametrize("processes", [1, 3])
def test_the_processes_share_the_rate_and_the_warm_up_is_not_counted(processes):
    script = Script()
    stage = measure(script, 200, warm_up=0.1, processes=processes)
    assert (script.steps, stage.total.count) == (60, 40)


def test_a_slow_server_does_not_slow_the_arrivals_or_swell_the_throughput():
    script = Script(seconds=0.4)
    stage = measure(script, 100)
    assert script.most_in_flight > 4
    assert (stage.total.count, stage.total.answers_per_second) == (20, 0)


def test_latency_counts_from_when_a_call_was_due():
    stage = measure(Script(stall=0.4), 100)
    assert stage.total.p50_ms > 250
    assert "late" in stage.generator.limit


def test_calls_that_the_generator_never_sent_fail_the_stage(monkeypatch):
    monkeypatch.setattr(generator, "_MAX_OVERRUN_SECONDS", 0)
    stage = measure(Script(stall=0.4), 100, warm_up=0.1)
    assert (stage.generator.unsent, stage.error_rate) == (20, 1)
    assert stage.generator.limit == "it could not send 20 of the calls"


def test_calls_in_flight_are_bounded(monkeypatch):
    monkeypatch.setattr(generator, "_MAX_IN_FLIGHT", 5)
    script = Script(seconds=0.5)
    stage = measure(script, 100)
    assert script.most_in_flight == 5
    assert stage.total.count + stage.generator.unsent == 20


def test_flat_out_each_game_has_one_call_in_flight():
    script = Script(seconds=0.01)
    measure(script, None, games=7, processes=2, seconds=0.4)
    assert script.most_in_flight == 7


def test_flat_out_a_refused_game_waits_but_not_past_the_end():
    stage = measure(Script(error="RESOURCE_EXHAUSTED", pause=3600), None, seconds=0.4)
    assert stage.total.errors == {"RESOURCE_EXHAUSTED": 4}


def test_a_time_out_counts_as_latency_and_a_refusal_does_not():
    assert measure(Script(error="UNAVAILABLE"), 10).total.p99_ms is None
    assert measure(Script(0.05, error="DEADLINE_EXCEEDED"), 10).total.p99_ms >= 49


def test_an_answer_that_was_cut_short_is_not_a_full_one():
    total = measure(Script(cut_short=True), 50).total
    assert (total.cut_short, total.full_answers_per_second, total.errors) == (10, 0, {})


@given(st.lists(st.floats(1e-5, 600), min_size=1), st.sampled_from([50, 95, 99]))
def test_percentiles_over_several_processes_are_right_to_one_per_cent(times, percent):
    halves = Histogram(), Histogram()
    for number, seconds in enumerate(times):
        halves[number % 2].record(seconds)
    halves[0].update(halves[1])
    exact = sorted(times)[math.ceil(len(times) * percent / 100) - 1]
    assert halves[0].milliseconds(percent) == pytest.approx(exact * 1000, rel=0.01)


def stage_of(*, milliseconds=10, errors=0, busiest=0.5, late=0.0):
    tally = Tally(busiest=busiest)
    calls = tally.calls["ApplyMove"]
    calls.count = 100
    calls.errors["UNAVAILABLE"] = errors
    calls.latency.record(milliseconds / 1000)
    tally.lateness.record(late / 1000)
    return summarise(tally, 100, 1)


def test_a_stage_fails_only_past_a_threshold():
    assert list(breaches(stage_of(errors=1), 11, 0.01)) == []
    assert list(breaches(stage_of(milliseconds=1000, errors=2), 999, 0.01)) == [
        "100 calls/s: the error rate is 0.02, over 0.01",
        "100 calls/s: the p99 of ApplyMove is 1000 ms, over 999 ms",
    ]


def test_a_stage_that_measured_nothing_fails():
    assert list(breaches(summarise(Tally(), None, 1), None, 1)) == [
        "flat out: no call was measured"
    ]


def test_the_generator_is_the_limit_when_it_is_saturated_or_late_enough_to_matter():
    assert stage_of(milliseconds=3, late=2).generator.limit is None
    assert stage_of(milliseconds=1000, late=20).generator.limit is None
    assert "20 ms or more late" in stage_of(milliseconds=25, late=20).generator.limit
    assert "97% of a core" in stage_of(busiest=0.97).generator.limit


def test_a_mix_is_read_with_spaces_and_without_weights():
    assert parse_mix("rules = 8, 5, 7=0.5") == {None: 8, 5: 1, 7: 0.5}

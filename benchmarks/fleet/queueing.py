"""What the queue costs when it is empty, and what it delivers when it is full."""

import itertools
import random
import statistics
import time

import uvloop

from benchmarks.fleet.decisions import thinking_seconds
from engine_service.jobs.contract import DEFAULT_LEVEL, LEVELS
from engine_service.load.figures import summarise
from engine_service.load.generator import Generator, StageTimes
from engine_service.load.plan import Plan
from engine_service.load.traffic import HeldGame, Traffic

LONG_LEVEL = LEVELS[-1]
LONG_CALL = f"ChooseMove level {LONG_LEVEL}"
LONG_SECONDS = 0.05
LONG_JOBS = 8
DEADLINE_SECONDS = 2.0
OVERLOAD = 10
RULE_CALLS_PER_SECOND = 50
WARM_UP_SECONDS = 2.0
ROUNDS = 5


def _seconds(call, *arguments, **settings):
    start = time.monotonic()
    call(*arguments, **settings)
    return time.monotonic() - start


def overhead(client, players, decisions):
    """The median seconds that an AI move takes: in all, and beyond its search and a rule call."""
    whole, added = [], []
    for decision in decisions:
        search = thinking_seconds(players, decision, DEFAULT_LEVEL)
        rule_call = _seconds(client.get_game, decision.position)
        whole.append(_seconds(client.choose_move, decision.position, seed=0))
        added.append(whole[-1] - search - rule_call)
    return statistics.median(whole), statistics.median(added)


def long_jobs(players, decisions, seconds):
    """The quickest of the decisions that take 50 ms or more, each with its time.

    The shorter its jobs are, the more the queue's own cost shows.
    """
    give_up = time.monotonic() + seconds
    found = []
    for decision in random.Random(0).sample(decisions, len(decisions)):
        # A first try alone could pass for long just because its memory was cold.
        if thinking_seconds(players, decision, LONG_LEVEL) >= LONG_SECONDS:
            again = thinking_seconds(players, decision, LONG_LEVEL)
            found += [(again, decision)] if again >= LONG_SECONDS else []
        if len(found) >= LONG_JOBS and time.monotonic() > give_up:
            break
    if not found:
        raise SystemExit(f"no decision took {LONG_SECONDS} s at level {LONG_LEVEL}")
    return sorted(found)[:LONG_JOBS]


class _SameJobs(Traffic):
    """Asks about the given decisions over and over, in place of playing on."""

    def __init__(self, plan, decisions):
        super().__init__(plan, random.Random(0))
        self._games = itertools.cycle([HeldGame(*decision) for decision in decisions])

    async def step(self, held):
        return await super().step(next(self._games))


async def _offer(plan, decisions, rate, seconds):
    traffic = _SameJobs(plan, decisions)
    await traffic.connect()
    generator = Generator(plan, 0, traffic)
    start = time.monotonic()
    await generator.run(
        StageTimes(rate, start, start + WARM_UP_SECONDS, start + WARM_UP_SECONDS + seconds)
    )
    await traffic.close()
    return summarise(generator.take_tally(), rate, seconds)


def peak(address, decisions, seconds):
    """Full answers a second with six calls always in flight, so that the queue never empties."""
    plan = Plan(address, {LONG_LEVEL: 1}, games=6, deadline=30)
    return uvloop.run(_offer(plan, decisions, None, seconds)).total.full_answers_per_second


def overload(address, decisions, jobs_per_second, seconds):
    """Offer ten times that many jobs, with rule calls among them."""
    mix = {LONG_LEVEL: OVERLOAD * jobs_per_second, None: RULE_CALLS_PER_SECOND}
    plan = Plan(address, mix, deadline=DEADLINE_SECONDS)
    return uvloop.run(_offer(plan, decisions, sum(mix.values()), seconds))


def peak_and_overload(address, decisions, seconds):
    """The two take turns, as the machine's speed drifts. Gives the round with the median share."""
    rounds = []
    for _ in range(ROUNDS):
        most = peak(address, decisions, seconds)
        rounds.append((most, overload(address, decisions, most, seconds)))
    rounds.sort(key=lambda pair: pair[1].calls[LONG_CALL].full_answers_per_second / pair[0])
    return rounds[ROUNDS // 2]

"""What one worker and two deliver at their peak, and at ten times that. Takes 2 minutes.

The jobs are real Tandem decisions, at level 7 with 16 candidates: the quickest found that take
50 ms or more. They must be alike, or shedding the long ones would pass for capacity.
Under overload they have a deadline of 2 s, and 50 rule calls a second go with them. Peak and
overload take turns, and the round with the median share is shown.

Needs redis-server on PATH, and the `test` extra.
"""

import argparse
import asyncio
import random
import statistics
import time
from collections import Counter
from itertools import islice
from typing import NamedTuple

import uvloop

from ai_worker.loading import load_players
from benchmarks.fleet.calls import Caller
from benchmarks.fleet.connection import connected
from benchmarks.fleet.decisions import decisions, thinking_seconds
from benchmarks.fleet.stack import running_fleet
from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright.v1.ai_pb2 import ChooseMoveRequest
from rollwright.v1.engine_pb2 import LegalMovesRequest

LEVEL, CANDIDATES = 7, 16
LONG_SECONDS = 0.05
LONG_JOBS = 8
DEADLINE_SECONDS = 2.0
OVERLOAD = 10
RULE_CALLS_PER_SECOND = 50
WARM_UP_SECONDS = 1.5
LEAST_SHARE = 0.8
LEAST_SPEED_UP = 1.7


class Round(NamedTuple):
    peak: float
    overloaded: float
    """Full answers a second, like `peak`."""
    outcomes: Counter
    rule_calls: list


def long_jobs(found, seconds):
    """The quickest of the long decisions, each with its time: they show the queue's cost most."""
    players, long = load_players(), []
    give_up = time.monotonic() + seconds
    for decision in random.Random(0).sample(found, len(found)):
        # A first try alone could pass for long just because its memory was cold.
        if thinking_seconds(players, decision, LEVEL, CANDIDATES) >= LONG_SECONDS:
            again = thinking_seconds(players, decision, LEVEL, CANDIDATES)
            long += [(again, decision)] if again >= LONG_SECONDS else []
        if len(long) >= LONG_JOBS and time.monotonic() > give_up:
            break
    if not long:
        raise SystemExit(f"no decision took {LONG_SECONDS} s at level {LEVEL}")
    return sorted(long)[:LONG_JOBS]


async def one_round(address, positions, seconds):
    moves = [
        ChooseMoveRequest(state=position, level=LEVEL, max_candidates=CANDIDATES)
        for position in positions
    ]
    whole = WARM_UP_SECONDS + seconds

    async def outcomes(caller, *sending):
        start = time.monotonic() + WARM_UP_SECONDS
        await asyncio.gather(*sending)
        return Counter(ending.outcome for ending in caller.between(start, start + seconds))

    async with connected(address) as connection:
        steady = Caller(connection, "AiService/ChooseMove", moves)
        peak = (await outcomes(steady, steady.in_flight(6, whole)))["OK"] / seconds
        if not peak:
            raise SystemExit("no move was answered in full")
        flood = Caller(connection, "AiService/ChooseMove", moves, DEADLINE_SECONDS)
        listings = [LegalMovesRequest(state=position) for position in positions]
        rules = Caller(connection, "EngineService/LegalMoves", listings, DEADLINE_SECONDS)
        ended = await outcomes(
            flood,
            flood.at_rate(OVERLOAD * peak, whole),
            rules.at_rate(RULE_CALLS_PER_SECOND, whole),
        )
    return Round(peak, ended["OK"] / seconds, ended, rules.endings)


def median_round(address, positions, seconds, rounds):
    results = [uvloop.run(one_round(address, positions, seconds)) for _ in range(rounds)]
    return sorted(results, key=lambda result: result.overloaded / result.peak)[rounds // 2]


def rows(workers, result):
    """Each is a measure, its figure, its target, and whether that was met."""
    share = result.overloaded / result.peak
    measure = f"{OVERLOAD} times overload, {workers}: full-depth answers in time"
    yield measure, f"{share:.0%} of the peak", f"at least {LEAST_SHARE:.0%}", share >= LEAST_SHARE
    shed = result.outcomes.keys() <= {"OK", "CUT_SHORT", "QUEUE_FULL"}
    yield "Meanwhile: all the moves", dict(result.outcomes), "answered or shed", shed
    cuts = statistics.quantiles([call.seconds for call in result.rule_calls], n=100)
    times = f"p50 {cuts[49] * 1e3:.1f} ms, p99 {cuts[98] * 1e3:.1f} ms"
    answered = all(call.outcome == "OK" for call in result.rule_calls)
    yield "Meanwhile: `LegalMoves`", times, "all answered", answered


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.fleet.overload", description=__doc__
    )
    parser.add_argument("--seconds", type=float, default=6, help="the length of each measurement")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    seconds, rounds = arguments.seconds, arguments.rounds

    with running_fleet() as fleet:
        count = round(25 * seconds)
        found = list(islice(decisions(fleet.client, "tandem"), count))
        jobs = long_jobs(found, seconds * 1.5)
        positions = [decision.position for _, decision in jobs]
        one = median_round(fleet.server.address, positions, seconds, rounds)
        fleet.add_worker()
        two = median_round(fleet.server.address, positions, seconds, rounds)

    lengths = f"{jobs[0][0] * 1e3:.0f} to {jobs[-1][0] * 1e3:.0f} ms"
    scaling = (
        f"Two workers against one, on jobs of {lengths}",
        f"{two.peak / one.peak:.2f} times ({two.peak:.1f} and {one.peak:.1f} a second)",
        f"at least {LEAST_SPEED_UP}",
        two.peak >= LEAST_SPEED_UP * one.peak,
    )
    table = [scaling, *rows("one worker", one), *rows("two workers", two)]
    print_table(["Measure", "Figure", "Target"], [[*row[:2], verdict(*row[2:])] for row in table])
    exit_by_targets()


if __name__ == "__main__":
    main()

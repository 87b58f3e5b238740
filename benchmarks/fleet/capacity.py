"""What each call costs each part of the fleet, and what a million games would then need."""

import math
import time
from collections import Counter
from typing import NamedTuple

from benchmarks.report import print_table
from rollwright_cli.load.plan import Plan
from rollwright_cli.load.runner import run
from rollwright_core.questions import DEFAULT_LEVEL

GAMES = 1_000_000
SECONDS_PER_MOVE = 10
AI_CALLS = GAMES / SECONDS_PER_MOVE / 2
# A person's move is a `LegalMoves` and an `ApplyMove`.
RULE_CALLS = 2 * (GAMES / SECONDS_PER_MOVE - AI_CALLS)
UTILISATION = 0.7

_NO_SEARCH = 5
_IDLE_SECONDS = 3


class Costs(NamedTuple):
    """CPU seconds, and bytes, for one call."""

    engine_per_rule_call: float
    engine: float
    worker: float
    redis: float
    redis_bytes: float


def _meters(fleet):
    return Counter(fleet.cpu_seconds(), bytes=fleet.redis_bytes(), clock=time.monotonic())


def _used_during(fleet, action):
    before = _meters(fleet)
    result = action()
    return _meters(fleet) - before, result


def measure(fleet, kinds, seconds):
    """The `Costs` of each kind of game, less what the fleet uses when it is idle."""
    idle, _ = _used_during(fleet, lambda: time.sleep(_IDLE_SECONDS))

    def per_call(kind, level, games, duration):
        plan = Plan(
            fleet.server.address,
            {level: 1},
            (None,),
            duration,
            warm_up=0,
            kinds=(kind,),
            games=games,
        )
        used, (stage,) = _used_during(fleet, lambda: list(run(plan)))
        if stage.total.errors:
            raise SystemExit(f"calls failed: {stage.total.errors}")
        # With the AI, the few `NewGame` calls are charged to its moves.
        calls = stage.calls[f"ChooseMove level {level}"] if level else stage.total
        spans = used["clock"] / idle["clock"]
        return {meter: (used[meter] - idle[meter] * spans) / calls.count for meter in used}

    costs = {}
    for kind in kinds:
        rules = per_call(kind, None, 8, seconds / 3)
        # A job is the same to an engine and to Redis at any level, and only quick ones can keep
        # them busy here, as they would be in a large fleet.
        ai = per_call(kind, _NO_SEARCH, 8, seconds / 3)
        worker = per_call(kind, DEFAULT_LEVEL, 2, seconds)["worker"]
        costs[kind] = Costs(rules["engine"], ai["engine"], worker, ai["Redis"], ai["bytes"])
    return costs


def _cores(cpu_seconds_per_second):
    return math.ceil(cpu_seconds_per_second / UTILISATION)


def _measured(cost):
    return {
        "Engine CPU per rule call": f"{cost.engine_per_rule_call * 1e3:.2f} ms",
        "Engine CPU per AI call": f"{cost.engine * 1e3:.2f} ms",
        f"Worker CPU per level-{DEFAULT_LEVEL} move": f"{cost.worker * 1e3:.1f} ms",
        "Redis CPU per job": f"{cost.redis * 1e3:.2f} ms",
        "Redis traffic per job, in and out": f"{cost.redis_bytes:,.0f} bytes",
    }


def _extrapolated(cost):
    engines = _cores(RULE_CALLS * cost.engine_per_rule_call + AI_CALLS * cost.engine)
    workers, servers = _cores(AI_CALLS * cost.worker), _cores(AI_CALLS * cost.redis)
    return {
        "Engine processes, a core each": f"{engines:,}",
        "Worker processes, a core each": f"{workers:,}",
        "Redis servers, and so cells": f"{servers:,}",
        "One cell: games": f"{round(GAMES / servers, -3):,.0f}",
        "One cell: engine and worker processes": (
            f"{math.ceil(engines / servers)} and {math.ceil(workers / servers)}"
        ),
        "One cell: Redis traffic": f"{AI_CALLS * cost.redis_bytes * 8 / servers / 1e6:,.0f} Mbit/s",
    }


def print_plan(costs):
    for heading, describe in ("Measured", _measured), ("Extrapolated", _extrapolated):
        columns = [describe(cost) for cost in costs.values()]
        rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
        print_table([heading, *(f"All {kind.capitalize()}" for kind in costs)], rows)

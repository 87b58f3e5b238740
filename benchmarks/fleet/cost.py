"""What a call costs a busy fleet, against the last release. Takes about a minute.

    python -m benchmarks.fleet.cost PATH/TO/THE/RELEASE

Two fleets, each of Redis, an engine and a worker with their default flags, take turns at the same
calls, 32 in flight. No position is sent twice. Needs redis-server on PATH, and the `test` extra.
"""

import argparse
import asyncio
import itertools
import random
import statistics
from collections import Counter, defaultdict

import grpc
import uvloop

from benchmarks.fleet.decisions import OPTIONS
from benchmarks.fleet.stack import running_fleet
from benchmarks.report import exit_by_targets, print_table, verdict
from harness.servers import rollwright_of, running_server
from rollwright import AsyncClient, Phase
from rollwright.v1.ai_pb2 import ChooseMoveRequest
from rollwright.v1.engine_pb2 import ApplyMoveRequest, LegalMovesRequest

IN_FLIGHT = 32
TARGETS = {"A level-5 move": 0.5, "A rule call": 0.8}
PARTS = ("engine", "Redis", "worker")


async def played_turns(address, count):
    """Turns as (token, notation), as many of each game, from level 5's play against itself."""

    seeds = itertools.count()
    found = {kind: [] for kind in OPTIONS}

    async def play(client, kind):
        while len(found[kind]) < count // 2:
            game = (await client.new_game(seed=next(seeds), **{kind: OPTIONS[kind]})).game
            while game.phase != Phase.PHASE_OVER:
                chosen = await client.choose_move(game.state, level=5, seed=0, apply=True)
                found[kind].append((game.state, chosen.move.notation))
                game = chosen.game

    async with AsyncClient(address, timeout=300) as client:
        await asyncio.gather(*(play(client, kind) for kind in OPTIONS for _ in range(8)))
    turns = [turn for some in found.values() for turn in some[: count // 2]]
    random.Random(0).shuffle(turns)
    return turns


def requests(call, turns):
    """The calls that `rollwright load` makes: a person's turn is two rule calls."""
    for state, notation in turns:
        if call == "A rule call":
            yield "EngineService/LegalMoves", LegalMovesRequest(state=state)
            yield "EngineService/ApplyMove", ApplyMoveRequest(state=state, notation=notation)
        else:
            yield "AiService/ChooseMove", ChooseMoveRequest(state=state, level=5, apply=True)


async def cpu_per_call(fleet, calls):
    async with grpc.aio.insecure_channel(fleet.server.address) as channel:
        await channel.channel_ready()
        methods = {path: channel.unary_unary(f"/rollwright.v1.{path}") for path, _ in calls}
        waiting = iter([(methods[path], request.SerializeToString()) for path, request in calls])

        async def keep_calling():
            for method, body in waiting:
                await method(body, timeout=60)

        before = fleet.cpu_seconds()
        await asyncio.gather(*(keep_calling() for _ in range(IN_FLIGHT)))
        after = fleet.cpu_seconds()
    return Counter({part: (after[part] - before[part]) / len(calls) for part in PARTS})


async def measure(fleets, turns, size):
    """For each call, each round's costs in each fleet. The first round only warms up."""
    rounds = defaultdict(list)
    for number, start in enumerate(range(0, len(turns), size)):
        call = list(TARGETS)[number % 2]
        calls = list(requests(call, turns[start : start + size]))
        order = sorted(fleets, reverse=bool(number // 2 % 2))
        rounds[call].append({name: await cpu_per_call(fleets[name], calls) for name in order})
    return {call: some[1:] for call, some in rounds.items()}


def describe(costs):
    middle = {part: statistics.median(cost[part] for cost in costs) * 1e6 for part in PARTS}
    return f"{sum(middle.values()):.0f} ({' + '.join(f'{middle[part]:.0f}' for part in PARTS)})"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet.cost", description=__doc__)
    parser.add_argument("release", help="a checkout of the last release")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--turns", type=int, default=800, help="in each round")
    arguments = parser.parse_args()

    # A server of its own, so that neither fleet has seen a position.
    with running_server() as server:
        count = 2 * (arguments.rounds + 1) * arguments.turns
        turns = uvloop.run(played_turns(server.address, count))
    with running_fleet(command=rollwright_of(arguments.release)) as old, running_fleet() as new:
        measured = uvloop.run(measure({"old": old, "new": new}, turns, arguments.turns))

    rows = []
    for call, rounds in measured.items():
        ratio = statistics.median(pair["new"].total() / pair["old"].total() for pair in rounds)
        met = ratio <= TARGETS[call]
        costs = (describe([pair[name] for pair in rounds]) for name in ("old", "new"))
        rows.append([call, *costs, f"{ratio:.2f}", verdict(f"at most {TARGETS[call]}", met)])
    heading = f"CPU in µs ({' + '.join(PARTS)})"
    print_table([heading, "The release", "Now", "Median ratio", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

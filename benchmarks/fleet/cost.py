"""What a call costs a busy fleet, beside the last release and an empty grpc.aio server.

    python -m benchmarks.fleet.cost PATH/TO/THE/RELEASE

Two fleets, each of Redis, an engine and a worker that seal with one key, and the empty server take
turns at the same calls. No position is sent twice. Takes about two minutes, and needs redis-server
on PATH and the `test` extra.
"""

import argparse
import asyncio
import itertools
import random
import secrets
import statistics
import tempfile
from collections import Counter
from typing import NamedTuple

import grpc
import uvloop

from benchmarks.fleet.decisions import OPTIONS
from benchmarks.fleet.empty_server import empty_server
from benchmarks.fleet.stack import running_fleet
from benchmarks.report import cpu_seconds, exit_by_targets, print_table, verdict
from harness.servers import rollwright_of, running_server
from rollwright import AsyncClient, Phase
from rollwright.v1.ai_pb2 import ChooseMoveRequest
from rollwright.v1.engine_pb2 import ApplyMoveRequest, LegalMovesRequest


class Turn(NamedTuple):
    token: str
    position: str
    notation: str


class Call(NamedTuple):
    method: str
    request: object
    in_flight: int
    against: str
    most: float


def _rule_call(method, request):
    return Call(f"EngineService/{method}", request, 16, "empty", 1.5)


CALLS = {
    "`LegalMoves`, sealed": _rule_call("LegalMoves", lambda t: LegalMovesRequest(state=t.token)),
    "`LegalMoves`, text": _rule_call("LegalMoves", lambda t: LegalMovesRequest(state=t.position)),
    "`ApplyMove`, sealed": _rule_call(
        "ApplyMove", lambda t: ApplyMoveRequest(state=t.token, notation=t.notation)
    ),
    "A level-5 move": Call(
        "AiService/ChooseMove",
        lambda t: ChooseMoveRequest(state=t.token, level=5, apply=True),
        32,
        "release",
        0.7,
    ),
}


async def played_turns(address, games, count):
    """As many of each game, from level 5's play against itself."""
    seeds, share = itertools.count(), -(-count // len(games))
    found = {kind: [] for kind in games}

    async def play(client, kind):
        while len(found[kind]) < share:
            game = (await client.new_game(seed=next(seeds), **{kind: OPTIONS[kind]})).game
            while game.phase != Phase.PHASE_OVER:
                chosen = await client.choose_move(game.state, level=5, seed=0, apply=True)
                found[kind].append(Turn(game.state, game.position, chosen.move.notation))
                game = chosen.game

    async with AsyncClient(address, timeout=300) as client:
        await asyncio.gather(*(play(client, kind) for kind in games for _ in range(8)))
    turns = [turn for some in found.values() for turn in some[:share]]
    random.Random(0).shuffle(turns)
    return turns


async def cpu_per_call(address, cpu, path, bodies, in_flight):
    async with grpc.aio.insecure_channel(address) as channel:
        await channel.channel_ready()
        method, waiting = channel.unary_unary(path), iter(bodies)

        async def keep_calling():
            for body in waiting:
                await method(body, timeout=60)

        before = cpu()
        await asyncio.gather(*(keep_calling() for _ in range(in_flight)))
        after = cpu()
    return Counter({part: (after[part] - before[part]) / len(bodies) for part in after})


async def measure(servers, call, turns):
    """One round's costs. An idle worker and Redis are no part of a rule call's."""
    bodies = [call.request(turn).SerializeToString() for turn in turns]
    costs = {}
    for name in random.sample(list(servers), len(servers)):
        path = "/Empty/Nothing" if name == "empty" else f"/rollwright.v1.{call.method}"
        sent = [b""] * len(bodies) if name == "empty" else bodies
        cost = await cpu_per_call(*servers[name], path, sent, call.in_flight)
        costs[name] = Counter(engine=cost["engine"]) if call.against == "empty" else cost
    return costs


def describe(costs):
    parts = [statistics.median(cost[part] for cost in costs) * 1e6 for part in costs[0]]
    return " + ".join(f"{part:.0f}" for part in parts)


def row(name, call, rounds):
    def ratio(server):
        return statistics.median(r[server].total() / r[call.against].total() for r in rounds)

    costs = (describe([r[server] for r in rounds]) for server in ("empty", "release", "now"))
    target = verdict(f"{name}: {call.most} of {call.against}", ratio("now") <= call.most)
    return [name, *costs, f"{ratio('release'):.2f}", f"{ratio('now'):.2f}", target]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet.cost", description=__doc__)
    parser.add_argument("release", help="a checkout of the last release")
    parser.add_argument("--games", nargs="+", choices=OPTIONS, default=list(OPTIONS))
    parser.add_argument("--rounds", type=int, default=7, help="after one that only warms up")
    parser.add_argument("--turns", type=int, default=800, help="in each round")
    arguments = parser.parse_args()
    rounds, size = arguments.rounds + 1, arguments.turns

    with tempfile.NamedTemporaryFile("w") as key:
        print(secrets.token_hex(32), file=key, flush=True)
        flags = "--token-key-file", key.name
        # A server of its own, so that neither fleet has seen a position.
        with running_server(*flags) as server:
            count = len(CALLS) * rounds * size
            turns = iter(uvloop.run(played_turns(server.address, arguments.games, count)))
        with (
            running_fleet(*flags, command=rollwright_of(arguments.release)) as old,
            running_fleet(*flags) as new,
            empty_server() as (pid, address),
        ):
            servers = {
                "empty": (address, lambda: {"engine": cpu_seconds(pid)}),
                "release": (old.server.address, old.cpu_seconds),
                "now": (new.server.address, new.cpu_seconds),
            }
            rows = []
            for name, call in CALLS.items():
                batches = [list(itertools.islice(turns, size)) for _ in range(rounds)]
                measured = [uvloop.run(measure(servers, call, batch)) for batch in batches]
                rows.append(row(name, call, measured[1:]))
    headings = ["CPU in µs (engine + worker + Redis)", "Empty", "The release", "Now"]
    print_table([*headings, "The release's ratio", "Ours", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

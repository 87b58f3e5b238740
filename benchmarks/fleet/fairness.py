"""One customer floods two workers, while another plays. Takes about a minute.

The flood asks for all of the workers' time, as single moves and then as batches, with a key whose
share is a quarter. The other customer makes the same default-level moves, one at a time, with and
without it. The flood's part is the CPU that it adds to the workers' processes, Celery's included.
Needs redis-server on PATH, and the `test` extra.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import uvloop

from benchmarks.fleet.calls import Caller
from benchmarks.fleet.connection import connected
from benchmarks.fleet.decisions import OPTIONS, decisions
from benchmarks.fleet.stack import running_fleet
from benchmarks.report import exit_by_targets, print_table, verdict
from harness.metrics import sample
from rollwright import Client
from rollwright.v1.ai_pb2 import ChooseMoveRequest, ChooseMovesRequest

SHARE = 0.25
WORKERS = 2
BATCH = 8
PAUSE_SECONDS = 0.03
WARM_UP_SECONDS = 3.0


async def play(connection, moves):
    """The time of each of the other customer's moves."""
    player = Caller(connection, "AiService/ChooseMove", moves, key="player-key")
    for _ in moves:
        await player.call()
        await asyncio.sleep(PAUSE_SECONDS)
    if failed := {ending.outcome for ending in player.endings} - {"OK"}:
        raise SystemExit(f"the other customer's moves failed: {failed}")
    return [ending.seconds for ending in player.endings]


async def measured_play(fleet, connection, moves):
    """The moves' times, and the part of the workers' time that was not their search."""

    def meters():
        search = sample(fleet.server, "rollwright_key_worker_seconds_total", key="player")
        return fleet.cpu_seconds()["worker"] - search, time.monotonic()

    before, start = await asyncio.to_thread(meters)
    times = await play(connection, moves)
    after, stop = await asyncio.to_thread(meters)
    return percentiles(times), (after - before) / (stop - start) / WORKERS


def percentiles(times):
    cuts = statistics.quantiles(times, n=20)
    return {"median": cuts[9], "95th percentile": cuts[18]}


async def measure(fleet, moves):
    """Yields the rows of the table."""
    server = fleet.server
    batches = [
        ChooseMovesRequest(requests=moves[at : at + BATCH]) for at in range(0, len(moves), BATCH)
    ]
    floods = {"single moves": ("ChooseMove", moves, 1), "batches": ("ChooseMoves", batches, BATCH)}
    # A connection each, as two customers would have
    async with (
        connected(server.address) as connection,
        connected(server.address) as flood_connection,
    ):
        await play(connection, moves)
        search = sample(server, "rollwright_key_worker_seconds_total", key="player") / len(moves)
        for name, (method, requests, size) in floods.items():
            idle, upkeep = await measured_play(fleet, connection, moves)
            flood = Caller(flood_connection, f"AiService/{method}", requests, key="flood-key")
            flooding = asyncio.create_task(flood.at_rate(WORKERS / search / size, 600))
            await asyncio.sleep(WARM_UP_SECONDS)
            busy, taken = await measured_play(fleet, connection, moves)
            flooding.cancel()
            await asyncio.wait([flooding])
            share = taken - upkeep
            endings = dict(Counter(ending.outcome for ending in flood.endings))
            # A flood that got nothing would be fair to others, and no use to its customer.
            met = SHARE / 2 <= share <= SHARE
            target = verdict(f"{SHARE / 2:.1%} to {SHARE:.0%}", met)
            yield [f"A flood of {name} takes", f"{share:.1%} {endings}", target]
            for which, seconds in busy.items():
                met = seconds <= 2 * idle[which]
                figure = f"{seconds * 1e3:.1f} ms, and {idle[which] * 1e3:.1f} ms idle"
                yield [f"Meanwhile: another's move, {which}", figure, verdict("twice", met)]


async def collect(rows):
    return [row async for row in rows]


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.fleet.fairness", description=__doc__
    )
    parser.add_argument("--moves", type=int, default=240, help="in each measurement")
    count = parser.parse_args().moves

    with tempfile.TemporaryDirectory() as folder:
        keys = Path(folder, "keys")
        keys.write_text(f"flood-key name=flood share={SHARE}\nplayer-key name=player\nset-up\n")
        with running_fleet("--api-keys-file", keys) as fleet:
            fleet.add_worker()
            with Client(fleet.server.address, api_key="set-up", timeout=300) as client:
                games = [list(islice(decisions(client, kind), count // 2)) for kind in OPTIONS]
            mixed = [decision for pair in zip(*games, strict=True) for decision in pair]
            moves = [ChooseMoveRequest(state=decision.position, seed=0) for decision in mixed]
            rows = uvloop.run(collect(measure(fleet, moves)))
    print_table(["Measure", "Figure", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

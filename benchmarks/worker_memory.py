"""A worker's peak memory and start-up time, with both games played at every level. Linux only.

    python -m benchmarks.worker_memory [PATH/TO/THE/RELEASE]

Takes a minute or two, since the first worker has to compile every kernel.
"""

import argparse
import asyncio
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from benchmarks.report import exit_by_targets, print_table, verdict
from engine_service.jobs.local import LocalCarrier
from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.protocol import MoveKind, Phase
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.questions import LEVELS, Choose

TABLES = [
    ("backgammon", BackgammonOptions(match_length=3)),
    *(("tandem", TandemOptions(players=players)) for players in (2, 3, 4)),
]
MOST_OF_RELEASE = 1.5

RELEASES_START = """
import asyncio, time
from engine_service.jobs.local import LocalCarrier
async def main():
    carrier, start = LocalCarrier(1, 30.0), time.monotonic()
    await carrier.start()
    await carrier.ready()
    print(time.monotonic() - start)
    await carrier.close()
asyncio.run(main())
"""


async def play(carrier, game, options, random):
    state = game.new(options)
    dice = iter(lambda: random.randint(1, 6), None)
    while state.phase != Phase.OVER:
        question = Choose(game.name, game.pack(state), random.choice(LEVELS), seed=1)
        [answer] = await carrier.ask([question], deadline=time.time() + 30, request_id="memory")
        move = game.parse_move(state, answer.candidates[0].notation)
        state = game.draw(state, dice) if move.kind == MoveKind.ROLL else game.apply(state, move)


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


async def compilers_peaks(ready):
    """Of the processes that the worker runs as it starts."""
    peaks = {}
    while not (await asyncio.wait([ready], timeout=0.05))[0]:
        # One that has just ended has no memory to report.
        with contextlib.suppress(psutil.Error, OSError, TypeError):
            for worker in psutil.Process().children():
                peaks |= {child.pid: peak_megabytes(child.pid) for child in worker.children()}
    ready.result()
    return list(peaks.values())


async def measure():
    carrier = LocalCarrier(1, 30.0)
    start = time.monotonic()
    await carrier.start()
    try:
        compilers = await compilers_peaks(asyncio.create_task(carrier.ready()))
        seconds = time.monotonic() - start
        for name, options in TABLES:
            await play(carrier, GAMES[name], options, Random(1))
        [worker] = psutil.Process().children()
        megabytes = peak_megabytes(worker.pid)
    finally:
        await carrier.close()
    target = verdict("400 a process", max([megabytes, *compilers]) < 400)
    beside = " + ".join(f"{peak:.0f}" for peak in compilers)
    return f"{seconds:.1f}", f"{megabytes:.0f}", beside, target


def against_release(release, ours):
    command = [sys.executable, "-B", "-c", RELEASES_START]
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPATH": str(release), "ROLLWRIGHT_CACHE_DIR": cache}
        seconds = float(subprocess.check_output(command, cwd=release, env=environment))
    target = verdict(f"ours {ours / seconds:.2f} times it", ours <= MOST_OF_RELEASE * seconds)
    return ["The release's first start", f"{seconds:.1f}", "", "", target]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("release", type=Path, nargs="?", help="a checkout of it")
    release = parser.parse_args().release
    with tempfile.TemporaryDirectory() as cache:
        os.environ["ROLLWRIGHT_CACHE_DIR"] = cache
        rows = [[name, *asyncio.run(measure())] for name in ("First start", "Later starts")]
    if release:
        rows.append(against_release(release.resolve(), float(rows[0][1])))
    print_table(
        ["Worker", "Ready in (s)", "Peak resident memory (MB)", "Its compilers' (MB)", "Target"],
        rows,
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

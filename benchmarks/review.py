"""The CPU of reviewing a real 5-point match at level 7, beside GNU Backgammon's 2-ply analysis.

    python -m benchmarks.review FILE

It takes about 40 s, and needs gnubg.
"""

import argparse
import re
import resource
import time
from pathlib import Path

import psutil

from benchmarks.report import cpu_seconds, print_table
from harness.gnubg import gnubg
from harness.servers import running_server
from rollwright import Client

START = "4HPwATDgc/ABMA"

TWO_PLY = (
    "set threads 1",
    "set analysis chequerplay evaluation plies 2",
    "set analysis cubedecision evaluation plies 2",
)


def ours(path):
    """The CPU of the server and its worker to start and to review, and the review itself."""
    with running_server() as server, Client(server.address, timeout=240) as client:
        client.choose_move(START, level=5)
        parent = psutil.Process(server.process.pid)
        processes = [parent, *parent.children(recursive=True)]
        starting = sum(cpu_seconds(process.pid) for process in processes)
        record = client.read_record(path.read_bytes()).record
        *verdicts, last = client.review_record(record, level=7)
        total = sum(cpu_seconds(process.pid) for process in processes)
    return starting, total - starting, record, len(verdicts), last.summary


def theirs(*commands):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    shown = gnubg(*TWO_PLY, *commands)
    return used() - before, shown


def main():
    began = time.monotonic()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a match file")
    path = parser.parse_args().file
    with running_server() as server, Client(server.address, timeout=240) as client:
        client.choose_move(START, level=5)  # Fills the cache of compiled code.
    starting, reviewing, record, verdicts, summary = ours(path)
    loading, _ = theirs()
    analysing, shown = theirs(f'import mat "{path}"', "analyse match", "show statistics match")
    analysing -= loading
    # Its first two totals are for checker play and the cube, and the last is for both.
    totals = re.findall(r"Error total EMG.*?(-?\d+\.\d+) \(.*?(-?\d+\.\d+) \(", shown)[-1]

    our_losses = " and ".join(f"{player.total_loss:.2f}" for player in summary.players)
    their_losses = " and ".join(f"{abs(float(total)):.2f}" for total in totals)
    print(
        f"A match to {record.backgammon.match_length}: {len(record.games)} games, "
        f"{verdicts} verdicts.\n"
    )
    print_table(
        ["Judge", "CPU to review", "CPU to start", "Each player's total loss"],
        [
            ["Rollwright, level 7", f"{reviewing:.2f} s", f"{starting:.2f} s", our_losses],
            ["GNU Backgammon, 2-ply", f"{analysing:.2f} s", f"{loading:.2f} s", their_losses],
        ],
    )
    verdict = "met" if reviewing < analysing else "MISSED"
    print(f"Target: less CPU than GNU Backgammon: {verdict}, at {reviewing / analysing:.2f} of it.")
    print(f"This took {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()

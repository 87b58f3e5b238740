"""Reviews of real matches at level 7, beside GNU Backgammon's 2-ply analysis.

    python -m benchmarks.review FILE...

The checker and cube rates of all the files together must agree within 10%, and the first file must
take less CPU. gnubg needs about 5 minutes for 7,500 turns, once: its results are kept on disk.
"""

import argparse
import os
from pathlib import Path

import psutil

from benchmarks import gnubg_analysis
from benchmarks.backgammon import gnubg
from benchmarks.gnubg_analysis import Totals
from benchmarks.report import cpu_seconds, exit_by_targets, print_table, verdict
from harness.servers import running_server
from rollwright import Client

START = "4HPwATDgc/ABMA"
AGREEMENT = 0.10


def reviewed(client, path):
    *_, last = client.review_record(client.read_record(path.read_bytes()).record, level=7)
    return added(
        Totals(
            player.checker_decisions, player.checker_loss, player.cube_decisions, player.cube_loss
        )
        for player in last.summary.players
    )


def added(totals):
    return Totals(*map(sum, zip(*totals, strict=True)))


def ours(paths):
    """The totals, and the CPU of the server and its workers for the first file."""
    with (
        running_server("--workers", os.cpu_count()) as server,
        Client(server.address, timeout=3600) as client,
    ):
        # The first file goes last, so that starting the workers is no part of its cost.
        rest = [reviewed(client, path) for path in paths[1:]]
        client.choose_move(START, level=5)
        parent = psutil.Process(server.process.pid)
        processes = [parent, *parent.children(recursive=True)]
        before = sum(cpu_seconds(process.pid) for process in processes)
        first = reviewed(client, paths[0])
        seconds = sum(cpu_seconds(process.pid) for process in processes) - before
        return added([first, *rest]), seconds


def theirs(paths):
    _, starting = gnubg.run([])
    _, seconds = gnubg_analysis.analyse(paths[0])
    return added(map(gnubg_analysis.totals, paths)), seconds - starting


def rates(totals):
    """In thousandths of equity for each decision."""
    return (
        1000 * totals.checker_loss / max(totals.checker_decisions, 1),
        1000 * totals.cube_loss / max(totals.cube_decisions, 1),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="match files")
    paths = parser.parse_args().files
    (our, our_cpu), (their, their_cpu) = ours(paths), theirs(paths)

    def row(judge, totals, cpu):
        checkers, cube = (f"{rate:.2f}" for rate in rates(totals))
        return [
            judge,
            totals.checker_decisions,
            checkers,
            totals.cube_decisions,
            cube,
            f"{cpu:.2f} s",
        ]

    print(f"{len(paths)} files. Rates are in thousandths of equity for each decision.\n")
    print_table(
        ["Judge", "Plays", "Rate", "Cube decisions", "Rate", "CPU for the first file"],
        [row("Rollwright, level 7", our, our_cpu), row("GNU Backgammon, 2-ply", their, their_cpu)],
    )
    targets = {
        f"The {kind} rate within {AGREEMENT:.0%}": abs(rate - yardstick) <= AGREEMENT * yardstick
        for kind, rate, yardstick in zip(("checker", "cube"), rates(our), rates(their), strict=True)
    }
    targets["Less CPU"] = our_cpu < their_cpu
    for target, met in targets.items():
        print(verdict(target, met))
    exit_by_targets()


if __name__ == "__main__":
    main()

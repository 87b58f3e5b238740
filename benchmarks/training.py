"""The trainer's speed on two cores beside a release's, and what each learns from as many positions.

Each trains backgammon's nets from nothing. RELEASE is a checkout in which `scripts/setup train` has
run. Takes about 5 minutes.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.duel import Entrant, duel
from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright_core.ai.player import new_player
from rollwright_core.games.backgammon.state import Options
from rollwright_core.games.catalogue import GAMES

LEAST_GAIN = 1.6


def train(command, positions, folder):
    """The seconds that it takes."""
    flags = f"--start nothing --seed 1 --cores 2 --positions {positions} --folder".split()
    start = time.monotonic()
    subprocess.run([command, "train", "backgammon", *flags, folder], check=True, stdout=sys.stderr)
    return time.monotonic() - start


def measure(command, positions, folder):
    """Positions a second, less the time to start, and the player that they made."""
    train(command, 1, folder / "compiling")
    seconds = train(command, positions, folder / "run") - train(command, 1, folder / "starting")
    return positions / seconds, new_player("backgammon", folder / "run" / "backgammon.weights")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--positions", type=int, default=500_000)
    parser.add_argument("--games", type=int, default=2000)
    given = parser.parse_args()
    commands = Path(sys.executable).with_name("rollwright"), given.release / ".venv/bin/rollwright"
    with tempfile.TemporaryDirectory() as folder:
        (ours, player), (theirs, rival) = (
            measure(command, given.positions, Path(folder, str(number)))
            for number, command in enumerate(commands)
        )
    sides = GAMES["backgammon"], Options(gammons=True), Entrant(player, 5), Entrant(rival, 5)
    share = duel(*sides, given.games, seed=1, cores=2).without_luck
    print_table(
        ["Measure", "Figure", "Target"],
        [
            [
                "Positions a second, and the release's",
                f"{ours:,.0f}, {theirs:,.0f}",
                verdict(f"{LEAST_GAIN} times", ours >= LEAST_GAIN * theirs),
            ],
            [
                "Our nets' share against the release's (%)",
                share,
                verdict("no weaker", share.mean + share.half_width >= 0.5),
            ],
        ],
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

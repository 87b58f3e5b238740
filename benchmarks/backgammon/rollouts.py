"""Are rollouts right, are their standard errors honest, and what CPU does a given error take?

Rollouts are cubeless and to the end, of ordinary positions that others have rolled out. The default
sizes take about 2 minutes. `--positions 100 --seeds 200 --timed 20` takes about half an hour.
"""

import argparse
import csv
import math
import os
import re
import resource
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.backgammon import gnubg, sage
from benchmarks.backgammon.cases import CUBELESS
from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.questions import RollOut

ROLLED_OUT = Path(__file__).parents[3] / "shared" / "cases" / "rolled-out.tsv"
TRIALS = 648
TIMED_TRIALS = 72
WANTED_ERROR = 0.005


def read_positions(path):
    """The cubeless equity of each ordinary position, by its ID."""
    with path.open(newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"] == "ordinary"]
    worths = {"win": 2, "gammon": 1, "backgammon": 1, "gammoned": -1, "backgammoned": -1}
    return {
        row["position_id"]: sum(worth * float(row[name]) for name, worth in worths.items()) - 1
        for row in rows
    }


def roll_out(player, position_id, trials, seed):
    """The mean and its standard error."""
    position = GAME.pack(GAME.new(CUBELESS, position_id))
    question = RollOut(GAME.name, position, 5, moves=("roll",), seed=seed, count=trials)
    values = np.array([trial.value for trial in player.roll_out(question, math.inf).by_move[0]])
    return values.mean(), values.std(ddof=1) / math.sqrt(trials)


def accuracy(player, equities, seed):
    gaps = [roll_out(player, each, TRIALS, seed)[0] - equity for each, equity in equities.items()]
    gap = np.abs(gaps).mean()
    measure = f"Mean gap from the published equity, {len(gaps)} positions of {TRIALS} trials"
    return measure, f"{gap:.4f}", "0.010", gap <= 0.010


def honesty(player, position_ids, seeds):
    """Each position counts alike, whatever its spread."""
    ratios = []
    for position_id in position_ids:
        means, errors = np.array([roll_out(player, position_id, 36, seed) for seed in seeds]).T
        ratios.append(means.var(ddof=1) / np.square(errors).mean())
    ratio = 1 / math.sqrt(np.mean(ratios))
    measure = f"Stated error over the spread, {len(ratios)} positions of {len(seeds)} seeds"
    return measure, f"{ratio:.2f}", "0.8 to 1.2", 0.8 <= ratio <= 1.2


def ours(position_id, seed):
    """The CPU of a rollout, and its standard error; the same for the peers."""
    # A new player finds no other rollout's work in its cache.
    player = Player()
    start = time.process_time()
    error = roll_out(player, position_id, TIMED_TRIALS, seed)[1]
    return time.process_time() - start, error


def gnubgs(position_id, seed):
    commands = [
        *("set threads 1", "set player 0 human", "set jacoby off", "new game", "set turn 1"),
        *("set output digits 5", "set display off", f"set board {position_id}"),
        *(f"set rollout {each}" for each in ("cubeful off", "varredn on", f"seed {seed}")),
        *(f"set rollout {each} plies 0" for each in ("chequerplay", "cubedecision")),
        f"set rollout trials {TIMED_TRIALS}",
    ]
    output, seconds = _on_a_terminal([*commands, "rollout"])
    error = re.findall(rf"after {TIMED_TRIALS} trials +([\d.]+)", output)[-1]
    return seconds - _on_a_terminal(commands)[1], float(error)


def _on_a_terminal(commands):
    """As `gnubg.run`, but it prints a rollout's result only to a terminal."""
    reader, writer = os.openpty()
    before, output = resource.getrusage(resource.RUSAGE_CHILDREN), b""
    command = [gnubg.program(), "-t", "-q", "-r", "--lang=C", "--commands=/dev/stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=writer, text=True) as process:
        os.close(writer)
        process.stdin.write("\n".join([*commands, ""]))
        process.stdin.close()
        # A terminal ends with an error, not with an empty read.
        with suppress(OSError):
            while part := os.read(reader, 1 << 16):
                output += part
    os.close(reader)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output.decode(), sum(after[:2]) - sum(before[:2])


def bgsages(position_id, seed):
    analyzer = sage.analyzer("rollout", n_trials=TIMED_TRIALS, decision_ply=1, seed=seed)
    # It takes a position from the side of the player who has just moved.
    board = sage.board_of(*GAME.new(CUBELESS, position_id).sides[::-1])
    start = time.process_time()
    error = analyzer.post_move_analytics(board, jacoby=False).cubeless_se
    return time.process_time() - start, error


def speed(engines, position_ids, seed):
    """Print each engine's CPU for the wanted error. They take turns, position by position."""
    runs = np.array([[run(each, seed) for run in engines.values()] for each in position_ids])
    seconds, errors = runs[..., 0], runs[..., 1]
    needed = (seconds * np.square(errors / WANTED_ERROR)).mean(axis=0)
    spreads = np.sqrt(TIMED_TRIALS * np.square(errors).mean(axis=0))
    columns = zip(engines, 1000 * seconds.mean(axis=0) / TIMED_TRIALS, spreads, needed, strict=True)
    print_table(
        ["No lookahead", "CPU a trial (ms)", "Spread of a trial", f"CPU for ± {WANTED_ERROR} (s)"],
        [[name, *(f"{figure:.3g}" for figure in figures)] for name, *figures in columns],
    )
    share = needed[0] / needed[1]
    measure = f"Our CPU over gnubg's for the same error, {len(position_ids)} positions"
    return measure, f"{share:.2f}", "0.2", share <= 0.2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, default=ROLLED_OUT, help="rolled-out positions")
    parser.add_argument("--positions", type=int, default=8, help="for accuracy; 0 leaves it out")
    parser.add_argument("--seeds", type=int, default=25, help="for the spread; 0 leaves it out")
    parser.add_argument("--timed", type=int, default=6, help="positions; 0 leaves the CPU out")
    parser.add_argument("--without-bgsage", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not options.file.exists():
        parser.error(f"{options.file} does not exist: name a file of positions with --file")
    equities, player, results = read_positions(options.file), Player(), []
    ids = list(equities)
    if options.timed:
        engines = {"Rollwright": ours, "gnubg": gnubgs, "bgsage": bgsages}
        if options.without_bgsage:
            del engines["bgsage"]
        results.append(speed(engines, ids[: options.timed], options.seed))
    if options.positions:
        sample = {each: equities[each] for each in ids[: options.positions]}
        results.append(accuracy(player, sample, options.seed))
    if options.seeds:
        results.append(honesty(player, ids[:4], range(options.seed, options.seed + options.seeds)))
    rows = [[measure, figure, verdict(target, met)] for measure, figure, target, met in results]
    print_table(["Measure", "Figure", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

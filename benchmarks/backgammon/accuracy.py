"""PR on decisions that GNU Backgammon analysed, and the evaluator's error against rollouts.

Takes about 3 minutes with levels 5 and 7. The cases are for measuring, and never for tuning.
"""

import argparse
import csv
import math
import statistics
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import LEVELS, Choose

CASES = Path(__file__).parents[3] / "shared" / "cases"
MOST_PR = {5: 0.95, 7: 0.33}
MOST_ERROR = {"ordinary": 16, "backgame": 23}


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def loss_of(row, state, notation):
    """In thousandths. A play that is not listed costs as much as the last that is."""
    losses = {key: float(loss) for key, loss in (each.split(":") for each in row["losses"].split())}
    if row["kind"] != "play":
        return losses[notation]
    after, mover = GAME.apply(state, GAME.parse_move(state, notation)).sides, state.on_roll
    left = {GAME.parse_position(key).sides: loss for key, loss in losses.items()}
    return left.get((after[1 - mover], after[mover]), list(losses.values())[-1])


def mean_and_error(values, scale, places):
    mean, error = statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))
    return scale * mean, f"{scale * mean:.{places}f} ± {scale * error:.{places}f}"


def rate(player, level, rows):
    states = [GAME.parse_position(row["state"]) for row in rows]
    questions = [Choose(GAME.name, GAME.pack(state), level, seed=1) for state in states]
    start = time.process_time()
    moves = [player.choose(question, math.inf).candidates[0].notation for question in questions]
    milliseconds = 1000 * (time.process_time() - start) / len(rows)
    pr, text = mean_and_error(list(map(loss_of, rows, states, moves)), 0.5, 2)
    most = MOST_PR.get(level)
    return [level, text, f"{milliseconds:.3g}", verdict(most, pr <= most) if most else ""]


def errors(player, rows):
    """Level 5's, in cubeless equity."""
    gaps = defaultdict(list)
    for row in rows:
        position = GAME.pack(GAME.new(Options(gammons=True), row["position_id"]))
        ours = player.choose(Choose(GAME.name, position, 5), math.inf).candidates[0].value
        win, gammon, backgammon, gammoned, backgammoned = map(float, list(row.values())[2:])
        theirs = 2 * win - 1 + gammon + backgammon - gammoned - backgammoned
        gaps[row["kind"]].append(abs(ours - theirs))
    for kind, values in gaps.items():
        mean, text = mean_and_error(values, 1000, 1)
        yield [kind, text, verdict(MOST_ERROR[kind], mean <= MOST_ERROR[kind])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--weights", type=Path, help="(default: shipped)")
    parser.add_argument("--levels", type=int, nargs="*", choices=LEVELS, default=[5, 7])
    parser.add_argument("--decisions", type=int, help="take only the first so many")
    given = parser.parse_args()
    player = Player(given.weights) if given.weights else Player()
    rolled_out = errors(player, read_rows(given.cases / "rolled-out.tsv"))
    print_table(["Positions", "Level 5's mean error (thousandths)", "Target"], rolled_out)
    rows = read_rows(given.cases / "analysed.tsv")[: given.decisions]
    rates = [rate(player, level, rows) for level in given.levels]
    print_table(["Level", "PR", "CPU a decision (ms)", "Target"], rates)
    exit_by_targets()


if __name__ == "__main__":
    main()

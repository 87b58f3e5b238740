"""Equity lost per play against CPU per play, for our levels, GNU Backgammon and bgsage.

Takes about 5 minutes. Without a file of judged positions, gnubg first judges fresh ones at
3-ply, which takes 15 minutes more.
"""

import argparse
import gc
import math
import statistics
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.backgammon import gnubg, sage
from benchmarks.backgammon.cases import fresh_cases, read_cases
from benchmarks.report import exit_by_targets, print_table, verdict
from engine_service.jobs.contract import MAX_SEARCH_SECONDS
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.questions import LEVELS, Choose

JUDGED = Path(__file__).parents[3] / "shared" / "cases" / "judged.tsv"


class Score(NamedTuple):
    engine: str
    setting: str
    loss: float
    error: float
    milliseconds: float


def scored(engine, setting, cases, choices, seconds):
    losses = [case.losses[sides] for case, sides in zip(cases, choices, strict=True)]
    error = statistics.stdev(losses) / math.sqrt(len(losses))
    return Score(engine, setting, statistics.mean(losses), error, 1000 * seconds / len(cases))


def ours(cases, level):
    # A new player, so that no level finds another's work in the cache.
    player = Player()
    questions = [Choose(GAME.name, GAME.pack(case.state), level, seed=1) for case in cases]
    gc.freeze()
    start = time.process_time()
    answers = [player.choose(each, time.monotonic() + MAX_SEARCH_SECONDS) for each in questions]
    seconds = time.process_time() - start
    choices = [
        GAME.apply(case.state, GAME.parse_move(case.state, answer.candidates[0].notation)).sides
        for case, answer in zip(cases, answers, strict=True)
    ]
    return scored("Rollwright", f"level {level}", cases, choices, seconds)


def gnubgs(cases, plies):
    lists, seconds = gnubg.hints(cases, plies, 1)
    return scored("gnubg", f"{plies}-ply", cases, [plays[0][0] for plays in lists], seconds)


def bgsages(cases, setting):
    analyzer = sage.analyzer(setting)
    asked = [(sage.board_of(*case.state.sides), *case.state.dice) for case in cases]
    start = time.process_time()
    boards = [analyzer.checker_play(*each, jacoby=False).moves[0].board for each in asked]
    seconds = time.process_time() - start
    choices = [sage.sides_of(board, case) for case, board in zip(cases, boards, strict=True)]
    return scored("bgsage", setting, cases, choices, seconds)


def report(scores):
    cpu = {score.setting: score.milliseconds for score in scores}
    targets = {
        "level 5": (4.0, cpu.get("0-ply", math.nan) / 2),
        "level 7": (1.0, cpu.get("2-ply", math.nan) * 0.18),
        "level 8": (0.7, 500),
    }
    rows = []
    for engine, setting, loss, error, milliseconds in scores:
        target = ""
        if setting in targets and not math.isnan(targets[setting][1]):
            most_loss, most_cpu = targets[setting]
            met = loss <= most_loss and milliseconds <= most_cpu
            target = verdict(f"{most_loss} in {most_cpu:.3g} ms", met)
        loss_text = f"{loss:.2f} ± {error:.2f}"
        rows.append([f"{engine} {setting}", loss_text, f"{milliseconds:.3g}", target])
    print_table(["Player", "Mean loss (thousandths)", "CPU per play (ms)", "Target"], rows)


def plot(scores, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = figure.subplots()
    for engine in dict.fromkeys(score.engine for score in scores):
        # The levels below 5 err on purpose.
        line = [s for s in scores if s.engine == engine and not "level 1" <= s.setting < "level 5"]
        _, settings, losses, errors, times = zip(*line, strict=True)
        drawn = axes.errorbar(times, losses, errors, marker="o", capsize=3, label=engine)
        # The deepest settings end close together, so each engine's labels keep to one side.
        offset = {"gnubg": (6, 8), "bgsage": (7, -10)}.get(engine, (-36, -15))
        style = {"textcoords": "offset points", "fontsize": 9, "color": drawn[0].get_color()}
        for setting, *point in zip(settings, times, losses, strict=True):
            axes.annotate(setting, point, xytext=offset, **style)
    axes.set(
        xscale="log",
        xlabel="CPU per play (ms)",
        ylabel="Mean loss (thousandths of equity)",
        title="Backgammon: lower and further left is better (bars are standard errors)",
    )
    axes.set_ylim(bottom=0)
    axes.margins(x=0.1)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judged", type=Path, help="judged positions (default: if present)")
    parser.add_argument("--fresh", action="store_true", help="have gnubg judge fresh positions")
    parser.add_argument("--judge-plies", type=int, default=3)
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--levels", type=int, nargs="*", choices=LEVELS, default=LEVELS)
    parser.add_argument("--gnubg", type=int, nargs="*", default=[0, 2], metavar="PLIES")
    parser.add_argument("--bgsage", nargs="*", default=["1ply", "2ply", "3ply"], metavar="LEVEL")
    parser.add_argument("--plot", type=Path, metavar="FILE.png")
    options = parser.parse_args()
    if options.bgsage and not find_spec("bgsage"):
        parser.error("install benchmarks/requirements.txt, or give a bare --bgsage to leave it out")

    if options.fresh or not (options.judged or JUDGED.exists()):
        cases = fresh_cases(Player(), options.positions, options.judge_plies, options.seed)
        print(f"{len(cases)} fresh positions, judged by gnubg {options.judge_plies}-ply\n")
    else:
        cases = read_cases(options.judged or JUDGED)[: options.positions]
        print(f"{len(cases)} positions of {(options.judged or JUDGED).name}\n")
    scores = [ours(cases, level) for level in options.levels]
    scores += [gnubgs(cases, plies) for plies in options.gnubg]
    scores += [bgsages(cases, setting) for setting in options.bgsage]
    report(scores)
    if options.plot:
        plot(scores, options.plot)
    exit_by_targets()


if __name__ == "__main__":
    main()

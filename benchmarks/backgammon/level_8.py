"""Level 8 against level 7 and bgsage's 4ply, on real plays, judged by bgsage's truncated2.

Wherever two of them choose differently, the judge rolls out both plays. A gain is the mean over all
the positions, so those on which they agree count as 0. The default size takes about 2 minutes and
is too small to decide anything; `--positions 1000` takes about an hour, most of it bgsage's 4ply,
which `--bgsage 0` leaves out. Stop it at any time: it resumes from what is in its folder, and keeps
bgsage's work when our weights or search change.
"""

import argparse
import hashlib
import json
import math
import statistics
import time
from functools import partial
from pathlib import Path

from benchmarks.backgammon import sage
from benchmarks.backgammon.cases import read_cases
from benchmarks.report import exit_by_targets, print_table, verdict
from engine_service.jobs.contract import MAX_SEARCH_SECONDS
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.weights import WEIGHTS
from rollwright_core.compiling.cache import cache_folder, source_key
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.questions import Choose

JUDGED = Path(__file__).parents[3] / "shared" / "cases" / "judged.tsv"


class Results:
    """Kept in a file, a line each, as soon as they are known."""

    def __init__(self, path):
        self._path = path
        lines = path.read_text().splitlines() if path.exists() else []
        self._known = dict(map(json.loads, lines))

    def get(self, key, work):
        if key not in self._known:
            self._known[key] = work()
            with self._path.open("a") as file:
                print(json.dumps([key, self._known[key]]), file=file)
        return self._known[key]


def our_choice(player, level, case):
    question = Choose(GAME.name, GAME.pack(case.state), level)
    # With no deadline, a busy machine gives the same plays. The longest is held to the cap instead.
    answer = player.choose(question, math.inf)
    return GAME.apply(case.state, GAME.parse_move(case.state, answer.candidates[0].notation)).sides


def timed(choose, case):
    """The board that is left, as bgsage writes it, and the CPU."""
    start = time.process_time()
    sides = choose(case)
    return sage.board_of(*sides), time.process_time() - start


def judged(judge, board):
    return 1000 * judge.post_move_analytics(board, jacoby=False).cubeless_equity


def compared(first, second, value_of):
    """How often two players' plays differ, and the first's mean gain with its standard error."""
    pairs = [(one, other) for (one, _), (other, _) in zip(first, second, strict=False)]
    gains = [0 if one == other else value_of(one) - value_of(other) for one, other in pairs]
    error = statistics.stdev(gains) / math.sqrt(len(gains))
    return sum(one != other for one, other in pairs), statistics.fmean(gains), error


def cpu_of(choices):
    seconds = [seconds for _, seconds in choices]
    return statistics.fmean(seconds), max(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judged", type=Path, default=JUDGED, help="the positions")
    parser.add_argument("--positions", type=int, default=30)
    parser.add_argument("--bgsage", type=int, metavar="N", help="ask 4ply about the first N only")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--folder", type=Path, default=cache_folder() / "level-8")
    options = parser.parse_args()
    if not options.judged.exists():
        parser.error(f"{options.judged} does not exist: name a file of positions with --judged")
    options.folder.mkdir(parents=True, exist_ok=True)
    version = hashlib.sha256(options.weights.read_bytes() + source_key(Player.__module__).encode())
    ours = Results(options.folder / f"rollwright-{version.hexdigest()[:8]}.jsonl")
    theirs = Results(options.folder / "bgsage.jsonl")
    cases, judge = read_cases(options.judged)[: options.positions], sage.analyzer("truncated2")
    # A player each, so that neither level finds the other's work in its cache.
    engines = {
        f"level {level}": (ours, partial(our_choice, Player(options.weights), level), len(cases))
        for level in (8, 7)
    }
    if options.bgsage != 0:
        choose = partial(sage.choice, sage.analyzer("4ply"))
        engines["bgsage 4ply"] = theirs, choose, options.bgsage or len(cases)

    choices = {name: [] for name in engines}
    for number, case in enumerate(cases):
        for name, (results, choose, count) in engines.items():
            if number < count:
                key = f"{name} {case.position_id} {case.state.dice}"
                choices[name].append(results.get(key, partial(timed, choose, case)))

    def value_of(board):
        return theirs.get(str(board), partial(judged, judge, board))

    rows = []
    for name, made in choices.items():
        cpu, most = cpu_of(made)
        differing, gain, error = compared(choices["level 8"], made, value_of)
        figures = [differing, f"{gain:.2f} ± {error:.2f}"]
        if name == "level 8":
            figures, target = ["", ""], ("0.5 (2) s", cpu <= 0.5 and most <= MAX_SEARCH_SECONDS)
        elif name == "level 7":
            target = "0.2, and 2 errors", gain >= max(0.2, 2 * error)
        else:
            our_cpu = cpu_of(choices["level 8"][: len(made)])[0]
            target = "gains, in less CPU", gain > 0 and our_cpu < cpu
        rows.append([name, len(made), f"{cpu:.3f} ({most:.2f})", *figures, verdict(*target)])
    print(f"Positions of {options.judged.name}. Gains are in thousandths.\n")
    print_table(
        ["Player", "Positions", "CPU, mean (most) s", "Other plays", "Level 8 gains", "Target"],
        rows,
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

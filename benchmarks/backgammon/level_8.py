"""Level 8 against level 7 and bgsage's 4ply, on real plays, judged by bgsage's truncated2.

Wherever two of them choose differently, the judge rolls out both plays. A gain is the mean over all
the positions, so those on which they agree count as 0. The default size takes about 2 minutes and
is too small to decide anything; `--positions 1000` takes about an hour. Stop it at any time:
it resumes from what is in its folder, and keeps bgsage's work when our weights or search change.
"""

import argparse
import hashlib
import json
import math
import time
from functools import partial
from pathlib import Path

import numpy as np

from ai_worker.backgammon.decision import GAME
from ai_worker.backgammon.player import Player
from ai_worker.backgammon.weights import WEIGHTS
from benchmarks.backgammon import sage
from benchmarks.backgammon.cases import read_cases
from benchmarks.report import exit_by_targets, print_table, verdict
from engine_service.compiling.cache import cache_folder, source_key
from engine_service.jobs.contract import MAX_SEARCH_SECONDS
from engine_service.jobs.kinds import Choose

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judged", type=Path, default=JUDGED, help="the positions")
    parser.add_argument("--positions", type=int, default=30)
    parser.add_argument("--folder", type=Path, default=cache_folder() / "level-8")
    parser.add_argument("--without-4ply", action="store_true")
    options = parser.parse_args()
    if not options.judged.exists():
        parser.error(f"{options.judged} does not exist: name a file of positions with --judged")
    options.folder.mkdir(parents=True, exist_ok=True)
    version = hashlib.sha256(WEIGHTS.read_bytes() + source_key(Player.__module__).encode())
    ours = Results(options.folder / f"rollwright-{version.hexdigest()[:8]}.jsonl")
    theirs = Results(options.folder / "bgsage.jsonl")
    # A player each, so that neither level finds the other's work in its cache.
    engines = {f"level {level}": (ours, partial(our_choice, Player(), level)) for level in (8, 7)}
    if not options.without_4ply:
        engines["bgsage 4ply"] = theirs, partial(sage.choice, sage.analyzer("4ply"))
    judge = sage.analyzer("truncated2")

    gains, seconds = [], []
    for case in read_cases(options.judged)[: options.positions]:
        choices = [
            results.get(
                f"{name} {case.position_id} {case.state.dice}", partial(timed, choose, case)
            )
            for name, (results, choose) in engines.items()
        ]
        boards, times = zip(*choices, strict=True)
        values = np.full(len(boards), np.nan)
        if any(board != boards[0] for board in boards):
            values[:] = [theirs.get(str(board), partial(judged, judge, board)) for board in boards]
        gains.append(np.where([board != boards[0] for board in boards], values[0] - values, np.nan))
        seconds.append(times)

    differing, gains = np.isfinite(gains).sum(axis=0), np.nan_to_num(gains)
    gain, error = gains.mean(axis=0), gains.std(axis=0, ddof=1) / math.sqrt(len(gains))
    cpu, most = np.mean(seconds, axis=0), np.max(seconds, axis=0)
    targets = [
        ("0.5 (2) s", cpu[0] <= 0.5 and most[0] <= MAX_SEARCH_SECONDS),
        ("0.25, and 2 errors", gain[1] >= max(0.25, 2 * error[1])),
    ]
    if not options.without_4ply:
        targets.append(("gains, in less CPU", gain[2] > 0 and cpu[0] < cpu[2]))
    rows = [
        [
            name,
            f"{cpu[at]:.3f} ({most[at]:.2f})",
            differing[at] if at else "",
            f"{gain[at]:.2f} ± {error[at]:.2f}" if at else "",
            verdict(*targets[at]),
        ]
        for at, name in enumerate(engines)
    ]
    print(f"{len(gains)} positions of {options.judged.name}\n")
    print_table(
        ["Player", "CPU, mean (most) s", "Other plays", "Level 8 gains (thousandths)", "Target"],
        rows,
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

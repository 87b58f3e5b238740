"""GNU Backgammon, at 2-ply, analyses five-point matches that level 7 plays against itself.

Takes about half a minute a match. Stop it at any time: it resumes from what is in its folder.
To use several cores, give each a range with --first and --matches, and then run it once for all.
"""

import argparse
import hashlib
import json
import math
import re
import sys
import time
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.backgammon import gnubg
from benchmarks.report import exit_by_targets, print_table, verdict
from harness.backgammon_games import play
from rollwright_core.ai.backgammon.decision import GAME
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.weights import WEIGHTS
from rollwright_core.games.backgammon.state import Options
from rollwright_core.games.protocol import MoveKind
from rollwright_core.questions import LEVELS
from rollwright_core.records.builder import RecordBuilder
from rollwright_core.records.files import write_file
from rollwright_core.records.record import Notes, Roll

MATCH = Options(match_length=5)


def match_text(player, level, seed):
    builder = RecordBuilder(GAME, MATCH)
    for state, move, _, after in play(player, GAME.new(MATCH), (level, level), Random(seed)):
        if move.kind == MoveKind.NEXT:
            continue
        if state.turn == 0:
            builder.begin("", state.scores, Roll(move.player, move.dice))
        if move.dice:
            builder.roll(move.player, move.dice)
        builder.make(move.player, lambda _, move=move: move)
        if after.result:
            builder.end(None)
    return write_file(builder.record(Notes(("First", "Second"))))


def analysis(match):
    """gnubg's statistics. Its comments on every move go beside the match, a file for each game."""
    commands = [f'import mat "{match}"', "set output mwc off", "analyse match"]
    commands += ["show statistics match", f'export match text "{match.with_suffix(".txt")}"']
    return gnubg.run(commands)[0]


def totals(statistics):
    """Over both players: the plays, the equity lost in them, and the same for the cube."""

    def both(label):
        rows = re.findall(rf"^{label} +([-+\d.]+)(?: \(.*?\))? +([-+\d.]+)", statistics, re.M)
        return [abs(float(first)) + abs(float(second)) for first, second in rows]

    lost_in_plays, lost_with_cube, _ = both(r"Error total EMG \(MWC\)")
    [plays], [cubes] = both("Unforced moves"), both("Close or actual cube decisions")
    return plays, lost_in_plays, cubes, lost_with_cube


def row(name, decisions, losses, target):
    rate = losses.sum() / max(decisions.sum(), 1)
    margin = 1.96 * np.linalg.norm(losses - rate * decisions) / max(decisions.sum(), 1)
    met = verdict(target, rate < target)
    return [name, f"{decisions.sum():,.0f}", f"{rate:.4f} ± {margin:.4f}", met]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--first", type=int, default=1, help="the seed of the first match")
    parser.add_argument("--level", type=int, choices=LEVELS, default=7)
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no match after this")
    parser.add_argument("--folder", type=Path, default=Path("build/matches"))
    options = parser.parse_args()
    # Other weights, or another search, start afresh.
    files = [WEIGHTS, *sorted(WEIGHTS.parent.glob("*.py"))]
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files))
    folder = options.folder / f"level-{options.level}-{version.hexdigest()[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    player, stop = Player(), time.monotonic() + 60 * options.minutes
    found = []
    for seed in range(options.first, options.first + options.matches):
        match, result = folder / f"{seed}.mat", folder / f"{seed}.json"
        if not result.exists() and time.monotonic() < stop:
            match.write_bytes(match_text(player, options.level, seed))
            result.write_text(json.dumps(totals(analysis(match))))
            print(f"Analysed {match}", file=sys.stderr)
        if result.exists():
            found.append(json.loads(result.read_text()))

    plays, lost_in_plays, cubes, lost_with_cube = np.reshape(found, (-1, 4)).T
    print(f"{len(found)} of {options.matches} matches at level {options.level}\n")
    rows = [
        row("Unforced plays", plays, lost_in_plays, 0.003),
        row("Close or actual cube decisions", cubes, lost_with_cube, 0.008),
    ]
    print_table(["Decisions", "Number", "Normalised equity lost in each", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

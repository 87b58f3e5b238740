"""Our match equity table against GNU Backgammon's default, up to 11-away. Takes seconds."""

import re

import numpy as np

from ai_worker.backgammon.match_equity import match_equities
from benchmarks.backgammon import gnubg
from benchmarks.report import print_table
from engine_service.games.backgammon.state import Rules

LENGTH = 11


def differences():
    """Ours less gnubg's, in percentage points: up to the Crawford game, and after it."""
    output, _ = gnubg.run([f"show matchequitytable {LENGTH}"])
    rows = re.findall(r"^ *\d+-away((?: +[\d.]+)+) *$", output, re.M)
    theirs = np.array([row.split() for row in rows], float)
    ours = 100 * match_equities(Rules(gammons=True, cube=True, match_length=LENGTH, crawford=True))
    return ours[0, 1:, 1:] - theirs[:LENGTH], ours[1, 1:, 1] - theirs[LENGTH]


def main():
    rows = []
    for name, part in zip(("Up to Crawford", "After Crawford"), differences(), strict=True):
        gaps = np.abs(part)
        verdict = "met" if gaps.max() <= 1 else "MISSED"
        rows.append([name, f"{gaps.mean():.2f}", f"{gaps.max():.2f}", f"1: {verdict}"])
    print_table(["Scores", "Mean gap (points)", "Largest gap", "Target"], rows)


if __name__ == "__main__":
    main()

"""Stated win chances against the results of self-play, in the plain game. Takes about a minute."""

import argparse
from random import Random

import numpy as np

from benchmarks.report import exit_by_targets, print_table, verdict
from harness.backgammon_games import play
from rollwright_core.ai.backgammon.decision import GAME
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import LEVELS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=int, choices=LEVELS, default=5)
    parser.add_argument("--games", type=int, default=6000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    player, random = Player(), Random(options.seed)
    totals = np.zeros((10, 3))
    for _ in range(options.games):
        turns = list(play(player, GAME.new(Options()), [options.level] * 2, random))
        winner = turns[-1][-1].result.winner
        for state, _, chosen, _ in turns:
            stated = chosen.win_probabilities[state.player]
            totals[min(int(10 * stated), 9)] += 1, stated, winner == state.player

    rows = []
    for tenth, (moves, stated, won) in enumerate(totals):
        if moves:
            stated, won = 100 * stated / moves, 100 * won / moves
            target = verdict("within 3 points", abs(stated - won) <= 3)
            span = f"{10 * tenth} to {10 * tenth + 10}"
            rows.append([span, f"{moves:,.0f}", f"{stated:.1f}", f"{won:.1f}", target])
    print(f"{options.games:,} games at level {options.level}\n")
    print_table(["Tenth (%)", "Moves", "Stated (%)", "Won (%)", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

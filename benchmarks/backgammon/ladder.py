"""Each level against the one below, in the plain game. Takes about 40 minutes.

The upper levels differ by far less than the dice do, so the share of wins is also given with luck
taken out. A roll's luck is the evaluator's win chance after it less the average over all rolls.
That averages exactly zero however poor the evaluator is, so taking it out narrows the interval and
favours neither side.
"""

import argparse
import math
import statistics
from random import Random

from ai_worker.backgammon.cubeful import EQUITY
from ai_worker.backgammon.decision import GAME, board_for
from ai_worker.backgammon.evaluator import load_evaluator
from ai_worker.backgammon.lookahead import new_workspace
from ai_worker.backgammon.player import Player
from ai_worker.backgammon.rolls import ROLL_CHANCES, roll_index
from ai_worker.backgammon.search import Search
from ai_worker.backgammon.stakes import stakes_of
from benchmarks.report import print_table, verdict
from engine_service.games.backgammon.state import Options
from harness.backgammon_games import play

GAMES = {2: 400, 3: 400, 4: 400, 5: 400, 6: 30_000, 7: 2000, 8: 400}


def contest(player, level, games, random):
    """For each game, whether the upper level won, and the same less its luck."""
    search = Search(new_workspace(load_evaluator()), stakes_of(GAME.new(Options())), math.inf)
    for game in range(games):
        start = GAME.new(Options(), first_player=game % 2)
        turns = list(play(player, start, (level, level - 1), random))
        luck = 0.0
        for state, *_ in turns:
            mover = state.on_roll
            equities = search.each_roll(board_for(state, mover), mover)[:, EQUITY]
            swing = (equities[roll_index(*state.dice)] - ROLL_CHANCES @ equities) / 2
            luck += -swing if mover else swing
        won = float(turns[-1][-1].result.winner == 0)
        yield won, won - luck


def interval(values):
    return statistics.mean(values), 1.96 * statistics.stdev(values) / math.sqrt(len(values))


def judge_rung(level, raw, adjusted):
    if level <= 6:
        share, margin = raw
        return verdict("wins more", share - margin > 0.5)
    # The narrower interval is the harder test of being no worse.
    share, margin = adjusted
    return verdict("no worse", share + margin >= 0.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=int, nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    player = Player()
    rows = []
    for level in options.levels:
        games = max(2, round(GAMES[level] * options.scale))
        results = contest(player, level, games, Random(100 * options.seed + level))
        raw, adjusted = map(interval, zip(*results, strict=True))
        target = judge_rung(level, raw, adjusted)
        shares = [f"{100 * mean:.1f} ± {100 * width:.1f}" for mean, width in (raw, adjusted)]
        rows.append([f"{level} against {level - 1}", f"{games:,}", *shares, target])
    print_table(["Levels", "Games", "Won (%)", "With luck taken out (%)", "Target"], rows)


if __name__ == "__main__":
    main()

"""Each level against the one below, in a duel of two players. Takes about an hour a game.

Levels 2 to 6 must win more games. The upper levels differ by far less than the dice do, so with
luck taken out they must be no worse: the whole interval must lie above 50% less the margin.
"""

import argparse

from benchmarks.duel import Entrant, duel
from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright_core.ai.player import new_player
from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.questions import LEVELS

LADDERS = {
    # The options, the margin, and how many games each level plays.
    "backgammon": (BackgammonOptions(), 0.005, {6: 60_000, 7: 2000, 8: 200}),
    "tandem": (TandemOptions(2), 0.02, {6: 600, 7: 300, 8: 300}),
}
USUAL_GAMES = 400


def judge_rung(level, result, margin):
    if level <= 6:
        return verdict("wins more", result.share.low > 0.5)
    return verdict(f"above {0.5 - margin:.1%}", result.without_luck.low > 0.5 - margin)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=LADDERS)
    parser.add_argument("--levels", type=int, nargs="+", choices=LEVELS[1:], default=LEVELS[1:])
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    player, (options, margin, sizes) = new_player(given.game), LADDERS[given.game]
    rows = []
    for level in given.levels:
        upper, lower = Entrant(player, level), Entrant(player, level - 1)
        games = given.scale * sizes.get(level, USUAL_GAMES)
        result = duel(GAMES[given.game], options, upper, lower, games, f"{given.seed} {level}")
        target = judge_rung(level, result, margin)
        rows.append([f"{level} against {level - 1}", f"{result.games:,}", *result[1:3], target])
    print_table(["Levels", "Games", "Won (%)", "With luck taken out (%)", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

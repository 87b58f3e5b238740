"""How often level 3 earns each grade in each game, when level 7 reviews it. Takes 3 minutes.

    python -m benchmarks.grades

A grade should mean as much in Tandem as in backgammon, so each must be about as frequent: within
a factor of 1.5. Both games have two players, backgammon has no cube, and forced moves are left out.
"""

import argparse
import math
from functools import cache
from random import Random

import numpy as np

from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright_core.ai.player import new_player
from rollwright_core.analysis.games import MEASURES
from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.questions import Analyse, Choose

OPTIONS = {"backgammon": BackgammonOptions(gammons=True), "tandem": TandemOptions(2)}
SAMPLED = {"backgammon": 1.0, "tandem": 0.25}
"""The share of a game's moves that is taken, so that long games do not make for few."""
FACTOR = 1.5


@cache
def player(name):
    return new_player(name)


def decisions(name, level, count, seed):
    """Packed positions that offered a choice, and the moves made, from a level's own games."""
    game, random = GAMES[name], Random(f"{name} {level} {seed}")
    rolls, state = iter(lambda: random.randint(1, 6), 0), game.new(OPTIONS[name])
    while count:
        state = game.draw(game.new(OPTIONS[name]) if state.result else state, rolls)
        question = Choose(name, game.pack(state), level, 2, random.getrandbits(32))
        played, *others = player(name).choose(question, math.inf).candidates
        if others and random.random() < SAMPLED[name]:
            yield question.position, played.notation
            count -= 1
        state = game.apply(state, game.parse_move(state, played.notation))


def losses(name, count, seed):
    for position, move in decisions(name, 3, count, seed):
        found = player(name).analyse(Analyse(name, position, 7, moves=(move,)), math.inf)
        yield found.candidates[0].value - found.named[0].value


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--moves", type=int, default=8000, help="of each game")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    lost = {name: np.fromiter(losses(name, given.moves, given.seed), float) for name in OPTIONS}
    backgammon, tandem = (
        np.histogram(lost[name], [*MEASURES[name].grades, np.inf])[0] / given.moves
        for name in OPTIONS
    )
    matching = np.quantile(lost["tandem"], 1 - np.cumsum(backgammon[::-1])[::-1])
    print_table(
        ["Grade", "Backgammon", "Tandem", "Tandem's least loss that would match", "Target"],
        [
            [
                grade,
                f"{one:.1%}",
                f"{other:.1%}",
                f"{least:.3f}",
                verdict("about as frequent", one / FACTOR <= other <= one * FACTOR),
            ]
            for grade, one, other, least in zip(
                ("doubtful", "error", "blunder"), backgammon, tandem, matching, strict=True
            )
        ],
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

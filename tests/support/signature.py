"""Each level's choices on fixed positions, so that a refactoring is seen to change nothing.

After a change that is meant to alter them, run `python -m tests.support.signature`.
"""

import math
from functools import cache
from pathlib import Path

from rollwright_core.ai.player import new_player
from rollwright_core.games.catalogue import GAMES
from rollwright_core.questions import Choose

FILE = Path(__file__).parents[1] / "core" / "ai" / "signature.tsv"


def rows():
    return [line.split("\t") for line in FILE.read_text().splitlines()]


@cache
def _player(game):
    return new_player(game)


def choices(position):
    """The move of each level, and after `@` the depth that it was searched to."""
    game = "tandem" if position.startswith("TANDEM=") else "backgammon"
    packed = GAMES[game].pack(GAMES[game].parse_position(position))
    # With no deadline, so that a busy machine gives the same answers.
    answers = (
        _player(game).choose(Choose(game, packed, level, seed=1), math.inf) for level in range(1, 9)
    )
    return [f"{answer.candidates[0].notation}@{answer.depth}" for answer in answers]


if __name__ == "__main__":
    FILE.write_text("".join("\t".join([row[0], *choices(row[0])]) + "\n" for row in rows()))

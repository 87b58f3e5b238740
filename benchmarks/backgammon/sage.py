"""Runs bgsage, which is a yardstick and never a teacher."""

import sys
from importlib.util import find_spec

from rollwright_core.games.backgammon.points import BAR


def analyzer(level, **settings):
    """Cubeless, and on one thread."""
    if not find_spec("bgsage"):
        sys.exit("This needs bgsage: install benchmarks/requirements.txt.")
    from bgsage import BgBotAnalyzer

    return BgBotAnalyzer(
        eval_level=level, cubeful=False, cubeful_trial_moves=False, parallel_threads=1, **settings
    )


def board_of(mover, opponent):
    return [opponent[BAR], *(mover[p] - opponent[BAR - p] for p in range(1, BAR)), mover[BAR]]


def sides_of(board, case):
    """Ours for the board that one of the case's plays leaves."""
    return next(sides for sides in case.losses if board_of(*sides) == list(board))


def choice(analyzer, case):
    answer = analyzer.checker_play(board_of(*case.state.sides), *case.state.dice, jacoby=False)
    return sides_of(answer.moves[0].board, case)

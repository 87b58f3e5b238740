"""What a person sees of a cube decision, in any game of the family."""

import math

import numpy as np

from rollwright_core.ai.nets.net import Floats
from rollwright_core.games.backgammon.board import pip_count
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import State
from rollwright_core.questions import Candidate

_ACTIONS = np.eye(4, dtype=np.float32)


def cube_facts(state: State, candidate: Candidate) -> tuple[Floats, Floats]:
    """Rows for `roll` and `double`, or `take` and `drop`, and their setting as the doubler sees it.

    The candidate is the one in which the game goes on.
    """
    doubler, taker = state.on_roll, 1 - state.on_roll
    mine, theirs = state.sides[doubler], state.sides[taker]
    wins, gammons = candidate.win_probabilities[doubler], candidate.gammon_probabilities
    pips, length = pip_count(mine), state.rules.match_length
    # The share of what each needs that the doubled cube would give them.
    shares = [
        min(2 * state.cube_value / (length - state.scores[player]), 2) if length else 0
        for player in (doubler, taker)
    ]
    setting = [
        *(1, 8 * (wins - 0.7), math.log((wins + 0.01) / (1.01 - wins)) - 1),
        *(4 * gammons[doubler], 4 * gammons[taker], gammons[doubler] < 0.01),
        *(math.tanh(5 * (pip_count(theirs) - pips) / (pips + 10)), pips / 80),
        *(min(mine[BAR], 2), min(theirs[BAR], 2), mine[OFF] > 0, state.cube_value > 1),
        *(*shares, *(share >= 1 for share in shares), *(share == 2 for share in shares)),
    ]
    return _ACTIONS[2:] if state.doubled else _ACTIONS[:2], np.array(setting, np.float32)

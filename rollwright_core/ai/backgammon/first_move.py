"""Compiles what backgammon's first move needs, in two parts that can run side by side."""

import math

import numpy as np

from rollwright_core.ai.backgammon.cubeful import EVALUATION_SIZE
from rollwright_core.ai.backgammon.decision import Decision
from rollwright_core.ai.backgammon.evaluator import OUTCOMES, Evaluator
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import judge_boards, look_ahead, new_workspace
from rollwright_core.ai.backgammon.replies import new_boards
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.ai.nets.layers import LANES
from rollwright_core.ai.nets.net import aligned, build_net
from rollwright_core.ai.nets.quantised import quantise
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import Choose

_START = GAME.new(Options(), first_player=0)


def compile_lookahead() -> None:
    """With no boards to judge, it can do without the game's own kernels, and so not wait."""
    rows = aligned(1, LANES)
    net = quantise(build_net([LANES, LANES], OUTCOMES), rows)
    blank = Evaluator(net, net, net, rows, 0, 0, 0, rows, rows, np.zeros(1, np.int64))
    evaluations = np.zeros((0, EVALUATION_SIZE))
    for judge in judge_boards, look_ahead:
        judge(new_workspace(blank), stakes_of(_START), 0, new_boards(0), evaluations)


def compile_evaluator() -> None:
    """And then the choice of a play, for which the other part has `judge_boards` ready by then."""
    state = GAME.roll(_START, (3, 1))
    question = Choose(GAME.name, GAME.pack(state), level=5)
    Decision(new_workspace(load_evaluator()), question, state, math.inf).choice()

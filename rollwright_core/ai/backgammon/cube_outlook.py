"""The take point and the market losers of a cube decision, for the coach."""

import math

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.cubeful import EQUITY, Stakes, slot
from rollwright_core.ai.backgammon.evaluator import FINISHED, LOSE, WIN, stage_of
from rollwright_core.ai.backgammon.lookahead import Workspace
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES
from rollwright_core.ai.backgammon.search import Search
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.games.backgammon.state import State
from rollwright_core.questions import Analysis, Candidate, CubeOutlook


def cube_outlook(workspace: Workspace, state: State, analysis: Analysis) -> CubeOutlook | None:
    """Given an analysis with two candidates or more."""
    if not (cube := analysis.cube):
        return None
    judged = [*analysis.candidates[:1], *analysis.named]
    far_off = not state.doubled and cube.no_double - cube.double_take > 0.3
    if far_off and all(each.notation == "roll" for each in judged):
        return None
    stakes = stakes_of(state)
    going_on = next(each for each in analysis.candidates if each.notation != "drop")
    points = _take_points(stakes, 1 - state.on_roll, going_on)
    lost = np.zeros(len(DICE)) if state.doubled else _market_losses(workspace, stakes, state)
    losers = sorted(((max(d), min(d)) for d in DICE[lost > 0.5].tolist()), reverse=True)
    return CubeOutlook(*points, float(ROLL_CHANCES @ lost), tuple(losers))


def _take_points(stakes: Stakes, taker: int, candidate: Candidate) -> tuple[float, float, bool]:
    """As the first fields of `CubeOutlook`, with gammons in the candidate's shares."""
    taken, redoubled = stakes.payoffs[taker, 1:3].tolist()
    automatic = stakes.may_double[taker, 1] and redoubled[LOSE] == taken[LOSE]
    payoffs = redoubled if automatic else taken

    def average(player: int, by_size: list[float]) -> float:
        wins = max(candidate.win_probabilities[player], 1e-9)
        gammons = candidate.gammon_probabilities[player] / wins
        backgammons = candidate.backgammon_probabilities[player] / wins
        return float(np.dot([1 - gammons, gammons - backgammons, backgammons], by_size))

    def take_point(win: float, loss: float) -> float:
        return float((stakes.payoffs[taker, 0, LOSE] - loss) / (win - loss))

    win, loss = average(taker, payoffs[WIN:]), average(1 - taker, payoffs[LOSE::-1])
    is_live = bool(stakes.may_double[taker, 1] and not automatic)
    return take_point(payoffs[WIN], payoffs[LOSE]), take_point(win, loss), is_live


def _market_losses(workspace: Workspace, stakes: Stakes, state: State) -> NDArray[np.float64]:
    """For each roll: how often its reply leaves a pass, or the doubler has already won."""
    doubler, taker = state.on_roll, 1 - state.on_roll
    search, board = Search(workspace, stakes, math.inf), board_for(state, doubler)
    lost = np.ones(len(DICE))
    for index, dice in enumerate(DICE.tolist()):
        choices = search.choices(board, doubler, tuple(dice))
        after = choices.boards[choices.evaluations[:, EQUITY].argmax()]
        if stage_of(after) != FINISHED:
            takes = search.each_roll(after, taker)[:, slot(1, taker)]
            lost[index] = ROLL_CHANCES @ (takes < stakes.payoffs[taker, 0, LOSE])
    return lost

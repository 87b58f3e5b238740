"""Between the kernels' boards and evaluations, and the states and candidates of a job."""

import numpy as np

from rollwright_core.ai.backgammon.cubeful import EQUITY, EVALUATION_SIZE, Evaluation, Stakes
from rollwright_core.ai.backgammon.evaluator import (
    LOSE,
    LOSE_BACKGAMMON,
    OUTCOMES,
    WIN,
    WIN_BACKGAMMON,
)
from rollwright_core.ai.backgammon.gammon_prices import PRICE_BYTE
from rollwright_core.ai.backgammon.stakes import cubeless_payoffs, gammon_prices
from rollwright_core.ai.backgammon.variants import set_mark
from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.state import State, Variant
from rollwright_core.questions import Candidate

DRAW = [LOSE_BACKGAMMON, WIN_BACKGAMMON]
"""The outcomes that share the chance of a draw, in a game that has draws."""


def board_for(state: State, player: int) -> Board:
    """With `player` about to roll, and with the game's mark and the gammon prices of its stakes."""
    board = board_of(state.sides[player], state.sides[1 - player])
    set_mark(board, state.playing)
    prices = gammon_prices(state)
    board[PRICE_BYTE], board[OPPONENT + PRICE_BYTE] = prices[player], prices[1 - player]
    return board


def without_draws(state: State, evaluation: Evaluation) -> tuple[Evaluation, float]:
    """The evaluation with only wins and losses among its chances, and the chance of either."""
    if state.playing is not Variant.PLAKOTO:
        return evaluation, 1.0
    decided = evaluation.copy()
    decided[DRAW] = 0
    return decided, float(decided[:OUTCOMES].sum())


def candidate(notation: str, state: State, evaluation: Evaluation, depth: int) -> Candidate:
    """A move by the player to act, from their evaluation of it."""
    player, (outcomes, decided) = state.player, without_draws(state, evaluation)
    figures = outcomes.tolist()
    mine, theirs = figures[WIN : WIN + 3], figures[LOSE::-1]
    first, second = (theirs, mine) if player else (mine, theirs)
    wins = min(sum(first), decided, 1.0)
    losses = min(decided, 1.0) - wins
    gammons = min(first[1] + first[2], wins), min(second[1] + second[2], losses)
    backgammons = min(first[2], gammons[0]), min(second[2], gammons[1])
    cubeless = float(cubeless_payoffs(state)[player].dot(evaluation[:OUTCOMES]))
    chances = wins, losses
    return Candidate(notation, chances, figures[EQUITY], depth, gammons, backgammons, cubeless)


def ended(stakes: Stakes, player: int, winner: int | None, size: int) -> Evaluation:
    """The player's evaluation of a game that is over, at the present cube."""
    outcomes = DRAW if winner is None else [LOSE + size if winner == player else WIN - size]
    evaluation = np.zeros(EVALUATION_SIZE)
    evaluation[outcomes] = 1 / len(outcomes)
    evaluation[EQUITY] = stakes.payoffs[player, 0, outcomes[0]]
    return evaluation

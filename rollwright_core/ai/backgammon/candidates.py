"""Between the kernels' boards and evaluations, and the states and candidates of a job."""

import numpy as np

from rollwright_core.ai.backgammon.cubeful import EQUITY, EVALUATION_SIZE, Evaluation, Stakes
from rollwright_core.ai.backgammon.evaluator import LOSE, WIN
from rollwright_core.ai.backgammon.gammon_prices import PRICE_BYTE
from rollwright_core.ai.backgammon.stakes import gammon_prices
from rollwright_core.ai.backgammon.variants import set_mark
from rollwright_core.games.backgammon import plays
from rollwright_core.games.backgammon.bits import OPPONENT, Board
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import State
from rollwright_core.questions import Candidate


def board_for(state: State, player: int) -> Board:
    """With `player` about to roll, and with the game's mark and the gammon prices of its stakes."""
    board = board_of(state.sides[player], state.sides[1 - player])
    set_mark(board, state.playing)
    prices = gammon_prices(state)
    board[PRICE_BYTE], board[OPPONENT + PRICE_BYTE] = prices[player], prices[1 - player]
    return board


def candidate(notation: str, player: int, evaluation: Evaluation, depth: int) -> Candidate:
    """A move by `player`, from their evaluation of it."""
    figures = evaluation.tolist()
    mine, theirs = figures[WIN : WIN + 3], figures[LOSE::-1]
    first, second = (theirs, mine) if player else (mine, theirs)
    wins = min(sum(first), 1.0)
    gammons = min(first[1] + first[2], wins), min(second[1] + second[2], 1 - wins)
    backgammons = min(first[2], gammons[0]), min(second[2], gammons[1])
    return Candidate(notation, (wins, 1 - wins), figures[EQUITY], depth, gammons, backgammons)


def ended(stakes: Stakes, player: int, winner: int | None, size: int) -> Evaluation:
    """The player's evaluation of a game that is over, at the present cube."""
    outcome = LOSE + size if winner == player else WIN - size
    evaluation = np.zeros(EVALUATION_SIZE)
    evaluation[outcome] = 1
    evaluation[EQUITY] = stakes.payoffs[player, 0, outcome]
    return evaluation


def notation_of(state: State, play: int) -> str:
    """Spell out one of the kernels' packed plays."""
    opponent = bytearray(state.sides[1 - state.on_roll])
    steps = []
    while play:
        start, die = play & 31, play >> 5 & 7
        hit = start > die and opponent[BAR - start + die] == 1
        if hit:
            opponent[BAR - start + die] = 0
        steps.append(plays.STEPS[start, die, hit])
        play >>= 8
    return (plays.play_of(state, tuple(steps)) if steps else plays.passing(state)).notation

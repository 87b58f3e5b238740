"""Measures, from self-play, the constants of the match equity table. Takes about three minutes.

The same cubeless games are replayed at each score with our cube decisions laid over them. Between
doubles the evaluator's chances are a fair bet, so a result is taken as its value at the start
plus what each double changed, which leaves out most of the luck.
"""

import argparse
import math
from random import Random

import numpy as np

from benchmarks.report import print_table
from harness.backgammon_games import play
from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.cubeful import (
    CENTRED,
    DOUBLES_AHEAD,
    EQUITY,
    EVALUATION_SIZE,
    fill_equities,
    plain_terms,
    slot,
)
from rollwright_core.ai.backgammon.evaluator import OUTCOMES, WIN
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import judge_boards, new_workspace
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.search import Search
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import RollOut

LENGTH = 7


def positions_of(player, random):
    """The turned boards of one game before each roll but the first."""
    turns = play(player, GAME.new(Options(gammons=True)), (5, 5), random)
    return np.array([board_for(state, state.on_roll) for state, *_ in turns][1:])


def gain_from_doubling(stakes, evaluations, player):
    """Player 0's gain over a dead cube, in a game in which `player` has the first of the turns."""
    gain, level, owner = 0.0, 0, CENTRED
    for turn in range(len(evaluations[0])):
        evaluation, payoffs = evaluations[player][turn].tolist(), stakes.payoffs[player]
        if level < DOUBLES_AHEAD and owner != 1 - player and stakes.may_double[player, level]:
            taken, cashed = evaluation[slot(level + 1, 1 - player)], payoffs[level, WIN]
            if min(taken, cashed) > evaluation[slot(level, player)]:
                before, after = payoffs[level : level + 2] @ evaluation[:OUTCOMES]
                gain += (1 - 2 * player) * ((cashed if taken > cashed else after) - before)
                if taken > cashed:
                    break
                level, owner = level + 1, 1 - player
        player = 1 - player
    return gain


def efficiency(workspace, games, start):
    """The share of a perfect cube's worth that fits the games best, over all uneven scores."""
    found, perfect = [], []
    for ahead in range(1, LENGTH - 1):
        for behind in range(ahead):
            stakes = stakes_of(GAME.new(Options(match_length=LENGTH, scores=(behind, ahead))))
            gains = []
            for boards in games:
                evaluations = np.zeros((2, len(boards), EVALUATION_SIZE))
                for player in 0, 1:
                    judge_boards(workspace, stakes, player, boards, evaluations[player])
                gains += [gain_from_doubling(stakes, evaluations, player) for player in (0, 1)]
            dead, live = start.copy(), start.copy()
            fill_equities(stakes, 0, plain_terms(0), dead)
            fill_equities(stakes, 0, plain_terms(1), live)
            found.append(np.mean(gains))
            perfect.append(live[EQUITY] - dead[EQUITY])
    return np.dot(found, perfect) / np.dot(perfect, perfect)


def free_drop(workspace, stakes, games):
    """The trailer doubles at the first chance, and the leader drops whenever behind in the game."""
    evaluations = np.zeros((len(games), 2, EVALUATION_SIZE))
    for boards, evaluation in zip(games, evaluations, strict=True):
        judge_boards(workspace, stakes, 0, boards[:2], evaluation)
    return 1 - 2 * np.minimum(evaluations[..., WIN:OUTCOMES].sum(axis=-1), 0.5).mean()


def gammon_go_rate(player, trials, seed):
    """The gammon rate of an even game that is worth as much as the Crawford game at 2-away."""
    # A single win is worth 1 and a gammon 3, so that game's equity is its gammon rate.
    state = GAME.new(Options(match_length=3, scores=(1, 2)))._replace(crawford_game=True)
    question = RollOut(GAME.name, GAME.pack(state), 5, moves=("roll",), seed=seed, count=trials)
    return np.mean([trial.value for trial in player.roll_out(question, math.inf).by_move[0]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--trials", type=int, default=1296)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    player, workspace, random = Player(), new_workspace(load_evaluator()), Random(options.seed)
    games = [positions_of(player, random) for _ in range(options.games)]

    opening = GAME.new(Options(gammons=True))
    stakes = stakes_of(opening)
    start = Search(workspace, stakes, math.inf).before_roll(board_for(opening, 0), 0, 3)
    start[:OUTCOMES] = (start[:OUTCOMES] + start[OUTCOMES - 1 :: -1]) / 2
    constants = {
        "GAMMON_RATE": 2 * start[WIN + 1 : OUTCOMES].sum(),
        "BACKGAMMON_RATE": 2 * start[WIN + 2],
        "GAMMON_GO_RATE": gammon_go_rate(player, options.trials, options.seed),
        "EFFICIENCY": efficiency(workspace, games, start),
        "FREE_DROP": free_drop(workspace, stakes, games),
    }
    print_table(["Constant", "Measured"], [[name, f"{x:.3f}"] for name, x in constants.items()])


if __name__ == "__main__":
    main()

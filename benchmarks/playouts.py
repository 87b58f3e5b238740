"""Random backgammon games in the compiled rules, beside OpenSpiel's. Takes about 15 seconds.

Both list every legal play of a turn and make one at random. OpenSpiel splits a double into two
actions and rolls with a third, so what is counted for both is whole turns.
"""

import argparse
import time
from random import Random

import numba
import numpy as np
import pyspiel

from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright_core.games.backgammon.bits import OPPONENT, turn_board
from rollwright_core.games.backgammon.board import STARTS
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.kernels import MAX_PLAYS, generate, make_play, win_size
from rollwright_core.games.backgammon.state import Variant


@numba.njit
def our_games(start, games, random):
    plays = np.empty(MAX_PLAYS, np.int64)
    turns = 0
    for _ in range(games):
        board = start.copy()
        while not win_size(board, OPPONENT):
            roll = int(36 * random.random())
            count = generate(board, 1 + roll // 6, 1 + roll % 6, plays)
            make_play(board, plays[int(count * random.random())], board)
            turn_board(board, board)
            turns += 1
    return turns


def their_games(game, games, random):
    turns = 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                actions, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(random.choices(actions, chances)[0])
                turns += 1
            else:
                state.apply_action(random.choice(state.legal_actions()))
    return turns


def their_games_in_cpp(game, games, seed):
    """With OpenSpiel's own random bots and game loop, so that Python is not what is timed."""
    bots = [pyspiel.make_uniform_random_bot(player, seed + player) for player in (0, 1)]
    turns = 0
    for number in range(games):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed + number)
        turns += sum(step.player == pyspiel.PlayerId.CHANCE for step in state.full_history())
    return turns


def timed(games, play, subject, random):
    """Turns per second of CPU, and turns per game."""
    play(subject, 1, random)
    start = time.process_time()
    turns = play(subject, games, random)
    return turns / (time.process_time() - start), turns / games


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="OpenSpiel's; we play 100 for each")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    start = board_of(*[STARTS[Variant.STANDARD]] * 2)
    game = pyspiel.load_game("backgammon")
    ours = timed(100 * options.games, our_games, start, np.random.default_rng(options.seed))
    theirs = {
        "OpenSpiel, from Python": timed(options.games, their_games, game, Random(options.seed)),
        "OpenSpiel, its C++ loop": timed(options.games, their_games_in_cpp, game, options.seed),
    }
    rows = [["Rollwright", f"{ours[0]:,.0f}", f"{ours[1]:.0f}", "", ""]]
    for name, (rate, length) in theirs.items():
        ratio = ours[0] / rate
        target = verdict(10, ratio >= 10)
        rows.append([name, f"{rate:,.0f}", f"{length:.0f}", f"{ratio:.0f}", target])
    print_table(["Rules", "Turns a second", "Turns a game", "Our speed-up", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

"""Random backgammon games through the library, beside OpenSpiel's. Takes about 20 seconds.

Each is driven from Python by its public API: list the legal moves, and play one at random.
OpenSpiel splits a double into two actions and rolls with a third, so whole turns are counted.
"""

import argparse
import statistics
import time
from random import Random

import pyspiel

import rollwright_core as rw
from benchmarks.report import exit_by_targets, print_table, verdict

THEIRS = pyspiel.load_game("backgammon")


def our_game(random, listed=lambda moves: moves):
    game = rw.new_game("backgammon", seed=random.getrandbits(32))
    while not game.over:
        game = game.play(random.choice(listed(game.legal_moves())))
    return game.turn


def our_game_reading_every_move(random):
    return our_game(random, list)


def their_game(random):
    state, turns = THEIRS.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            actions, chances = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(random.choices(actions, chances)[0])
            turns += 1
        else:
            state.apply_action(random.choice(state.legal_actions()))
    return turns


def turns_a_second(play, games, random):
    start = time.process_time()
    turns = sum(play(random) for _ in range(games))
    return turns / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each, in each round")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random = Random(options.seed)
    players = {
        "OpenSpiel": their_game,
        "Rollwright": our_game,
        "Rollwright, reading every legal move": our_game_reading_every_move,
    }
    for play in players.values():
        play(random)  # Loads the kernels.
    rounds = [
        [turns_a_second(play, options.games, random) for play in players.values()]
        for _ in range(options.rounds)
    ]
    rows = []
    for at, name in enumerate(players):
        rate = statistics.median(rates[at] for rates in rounds)
        ratio = statistics.median(rates[at] / rates[0] for rates in rounds)
        target = verdict(0.5, ratio >= 0.5) if name == "Rollwright" else ""
        rows.append([name, f"{rate:,.0f}", f"{ratio:.2f}", target])
    print_table(["From Python", "Turns a CPU second", "Against OpenSpiel", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

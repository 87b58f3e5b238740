"""The learned cube beside a fixed efficiency of 0.68, as 0.2 had, on the same cubeless nets.

Equities for no double and double/take are compared with rollouts to the end, on close cube
decisions from self-play. The fixed column is 0.2's level 7, which only searched. So is the next,
with the learned cube, and the last adds level 7's short rollouts. An error is a root mean square,
less the rollouts' own noise. The default size takes about 10 minutes.
"""

import argparse
import math
from random import Random

import numpy as np

from benchmarks.report import exit_by_targets, print_table, verdict
from harness.backgammon_games import play
from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.cube_net import PLAIN, load_cube_net
from rollwright_core.ai.backgammon.cubeful import EQUITY, slot
from rollwright_core.ai.backgammon.decision import Decision
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import new_workspace
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.rollout import roll_out
from rollwright_core.ai.backgammon.search import Search
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.ai.nets.net import build_net, matrices
from rollwright_core.games.backgammon import cube
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.points import OFF
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import Choose, RollOut

CLOSE = 0.08


def fixed_efficiency():
    net = build_net(load_cube_net().widths[:-1].tolist(), 1)
    matrices(net)[-1][-1] = PLAIN
    return net


def equities(workspace, state, level):
    question = Choose(GAME.name, GAME.pack(state), level)
    found = Decision(workspace, question, state, math.inf).choice().cube
    return found.no_double, found.double_take


def searched(workspace, state):
    search, doubler = Search(workspace, stakes_of(state), math.inf), state.on_roll
    return search.before_roll(board_for(state, doubler), doubler, 2)[[EQUITY, slot(1, 1 - doubler)]]


def trials(workspace, state, moves, count, seed):
    question = RollOut(GAME.name, GAME.pack(state), 5, moves=moves, seed=seed, count=count)
    by_move = roll_out(workspace, question, math.inf).by_move
    return np.array([[trial.value for trial in each] for each in by_move])


def is_close(workspace, state):
    """Short bear-offs are exact, and are left out."""
    if state.result or state.doubled or not cube.may_double(state):
        return False
    rolled, taken = equities(workspace, state, 5)
    gap = min(abs(rolled - min(taken, 1)), abs(taken - 1))
    short = min(side[OFF] for side in state.sides) >= 9
    return gap < CLOSE and rolled > 0.2 and taken < 1.5 and not short


def close_decision(player, workspace, length, random):
    """One from a game, so that no two are alike."""
    while True:
        scores = (random.randrange(length - 1), random.randrange(length - 1)) if length else None
        state = GAME.new(Options(cube=True, match_length=length or None, scores=scores))
        states = []
        for *_, after in play(player, state, (5, 5), random):
            if after.result:
                break
            states += [after] * is_close(workspace, after)
        if states:
            return random.choice(states)


def errors(player, workspaces, length, options):
    random, squares = Random(options.seed), []
    for number in range(options.positions):
        state = close_decision(player, workspaces[0], length, random)
        values = trials(workspaces[1], state, ("roll", "take"), options.trials, number + 1)
        noise = values.var(axis=1, ddof=1) / options.trials
        found = [*(searched(each, state) for each in workspaces), equities(workspaces[1], state, 7)]
        gaps = np.array(found) - values.mean(axis=1)
        squares.append((np.square(gaps) - noise).mean(axis=1))
    return np.sqrt(np.mean(squares, axis=0).clip(min=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--positions", type=int, default=60, help="for money, and as many at scores"
    )
    parser.add_argument("--trials", type=int, default=432)
    parser.add_argument("--opening-trials", type=int, default=1296)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    player, evaluator, rows = Player(), load_evaluator(), []
    workspaces = [new_workspace(evaluator, net) for net in (fixed_efficiency(), load_cube_net())]
    for name, length in [("for money", 0), ("in matches to 7", 7)] * bool(options.positions):
        found = errors(player, workspaces, length, options)
        target = verdict("two thirds", 0 < found[-1] <= found[0] * 2 / 3)
        rows.append([f"Error {name}", *(f"{error:.4f}" for error in found), target])
    # With the starter named, a trial is one game.
    opening = GAME.new(Options(cube=True), first_player=0)
    fixed, learned = (
        trials(each, opening, ("roll",), options.opening_trials, options.seed).std()
        for each in workspaces
    )
    target = verdict("0.2", learned <= 0.2)
    rows.append(["Spread of a trial at the opening", f"{fixed:.3f}", f"{learned:.3f}", "", target])
    print_table(["Measure", "Fixed efficiency", "Learned", "Level 7", "Target"], rows)
    exit_by_targets()


if __name__ == "__main__":
    main()

"""Learns the cube net from self-play: `python -m rollwright_core.training.backgammon.cube`.

Games are played to the end with no doubles, at scores drawn at random. At each turn the model
should give what a turn of lookahead does, in every state of the cube at once. It is given the
lookahead's own chances, so it learns the cube and not the errors of the cubeless nets.
"""

import argparse
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.cube_net import (
    HIDDEN,
    INPUTS,
    PLAIN,
    WEIGHTS,
    find_terms,
    save_cube_net,
    write_row,
)
from rollwright_core.ai.backgammon.cubeful import (
    EQUITY,
    EVALUATION_SIZE,
    TERMS,
    Evaluation,
    Stakes,
    fill_equities,
)
from rollwright_core.ai.backgammon.evaluator import CONTACT, FINISHED, LOSE, OUTCOMES, WIN, stage_of
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import (
    Workspace,
    average_rolls,
    back_up,
    judge_rolls,
    new_workspace,
)
from rollwright_core.ai.backgammon.replies import new_boards
from rollwright_core.ai.backgammon.rolls import ROLL_CHANCES, ROLLS
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.ai.nets.net import Floats, Net, matrices
from rollwright_core.compiling.devices import Cpu
from rollwright_core.compiling.kernels import allocating_kernel
from rollwright_core.games.backgammon.bits import OPPONENT, Board, copy_board
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Options, State, Variant
from rollwright_core.training.backgammon.starts import starting_boards
from rollwright_core.training.learner import follow, pass_back, random_net, signals_through
from rollwright_core.training.optimiser import Optimiser

GAMES_IN_A_ROUND = {Variant.STANDARD: 100, Variant.HYPERGAMMON: 25}
MAX_TURNS = 200
TRACE = 0.8
"""How much of the next turn's correction a target takes over."""
SLOTS = 3
"""The equities that are fitted: with the cube in the middle, and with either player owning it."""
KEPT_POSITIONS = 150_000
BATCH, STEPS_IN_A_ROUND, RATE = 512, 100, 0.003
LARGE_ERROR = 0.03

_NUDGE = 0.1
_SLIGHT = 1e-4
"""So that the model chooses the cube actions. Choosing by noisy targets would flatter them."""


class Lessons(NamedTuple):
    """By position and slot. The model's equities are linear in its terms."""

    inputs: Floats
    slopes: Floats
    """What each term adds to the equity."""
    targets: Floats
    """What all the terms should add, beyond the plain model."""


def _at_random_stakes(variant: Variant, random: Random) -> State:
    if random.random() < 0.5:
        return GAME.new(Options(variant=variant, cube=True, jacoby=random.random() < 0.4))
    length = random.choice([5, 7, 7, 11])
    scores = random.randrange(length - 1), random.randrange(length)
    state = GAME.new(Options(variant=variant, match_length=length, scores=scores))
    return state._replace(crawford_game=False)


@allocating_kernel
def _play(
    workspace: Workspace, stakes: Stakes, rolls: np.ndarray, boards: Board, means: Evaluation
) -> int:
    """From the first board, list each turn's board and its average over the rolls. Count them."""
    for turn in range(len(rolls)):
        line = judge_rolls(workspace, stakes, turn & 1, boards[turn])
        average_rolls(workspace.evaluations[line], means[turn])
        copy_board(workspace.replies[line, rolls[turn]], boards[turn + 1])
        stage, wins = stage_of(boards[turn + 1]), means[turn, WIN] + means[turn, WIN + 1]
        if stage == FINISHED or (stage != CONTACT and not 0.002 < wins < 0.998):
            return turn + 1
    return len(rolls)


@allocating_kernel
def _teach(
    workspace: Workspace, stakes: Stakes, boards: Board, means: Evaluation, lessons: Lessons
) -> float:
    """Fill a lesson for each turn, from the last. Return the sum of the squared errors."""
    cube, terms = workspace.cube, np.empty(TERMS, np.float32)
    # The model's evaluation, and that moved slightly towards its target: of this turn and the next.
    both, later = np.zeros((2, EVALUATION_SIZE)), np.zeros((2, EVALUATION_SIZE))
    plain, nudged = np.zeros(EVALUATION_SIZE), np.zeros(EVALUATION_SIZE)
    target = np.zeros(EVALUATION_SIZE)
    errors = 0.0
    for turn in range(len(means) - 1, -1, -1):
        player, mean = turn & 1, means[turn]
        for at in range(OUTCOMES):
            both[0, at] = plain[at] = nudged[at] = mean[at]
        write_row(workspace.evaluator, boards[turn], mean, lessons.inputs[turn])
        find_terms(cube, workspace.evaluator, boards[turn : turn + 1], both)
        fill_equities(stakes, player, cube.terms[0], both[0])
        fill_equities(stakes, player, PLAIN.copy(), plain)
        for at in range(EQUITY, EVALUATION_SIZE):
            target[at] = mean[at] + TRACE * (later[1, at] - later[0, at]) / _SLIGHT
            both[1, at] = both[0, at] + _SLIGHT * (target[at] - both[0, at])
        doubled = (stakes.payoffs[player, 1, WIN] - stakes.payoffs[player, 1, LOSE]) / 2
        for term in range(TERMS):
            for other in range(TERMS):
                terms[other] = PLAIN[other] + _NUDGE * (other == term)
            fill_equities(stakes, player, terms, nudged)
            for slot in range(SLOTS):
                at, scale = EQUITY + slot, doubled if slot else 1.0
                lessons.slopes[turn, slot, term] = (nudged[at] - plain[at]) / _NUDGE / scale
                lessons.targets[turn, slot] = (target[at] - plain[at]) / scale
        errors += (mean[EQUITY] - both[0, EQUITY]) ** 2
        back_up(stakes, player, both)
        both, later = later, both
    return errors


def self_play(
    workspace: Workspace, variant: Variant, games: int, seed: int
) -> tuple[list[Lessons], float]:
    """Each game's lessons, and the sum of the squares of what lookahead corrected."""
    random, dice = Random(seed), np.random.default_rng(seed)
    boards, means = new_boards(MAX_TURNS + 1), np.empty((MAX_TURNS, EVALUATION_SIZE))
    # The net has changed since these were cached.
    workspace.roll_keys[:] = 0
    taught, errors = [], 0.0
    for start in starting_boards(variant, games, seed):
        state = _at_random_stakes(variant, random)
        boards[0], stakes = board_for(state, 0), stakes_of(state)
        for side in 0, OPPONENT:
            boards[0, side : side + BAR + 1] = start[side : side + BAR + 1]
        rolls = dice.choice(ROLLS, MAX_TURNS, p=ROLL_CHANCES)
        turns = _play(workspace, stakes, rolls, boards, means)
        shapes = (turns, INPUTS), (turns, SLOTS, TERMS), (turns, SLOTS)
        taught.append(Lessons(*(np.zeros(shape, np.float32) for shape in shapes)))
        errors += _teach(workspace, stakes, boards, means[:turns], taught[-1])
    return taught, errors


def train(rounds: int, seed: int) -> Net:
    device, random = Cpu(), np.random.default_rng(seed)
    latest = random_net([INPUTS, HIDDEN, HIDDEN], 1, random)._replace(squared=False)
    layers = matrices(latest)
    layers[-1][-1] = PLAIN
    net = latest._replace(weights=latest.weights.copy())
    optimisers = [Optimiser(device, layer) for layer in layers]
    workspaces = {each: new_workspace(load_evaluator(None, each), net) for each in GAMES_IN_A_ROUND}
    shapes = (INPUTS,), (SLOTS, TERMS), (SLOTS,)
    kept = Lessons(*(np.zeros((KEPT_POSITIONS, *shape), np.float32) for shape in shapes))
    seen = 0
    for done in range(rounds):
        before, errors = seen, 0.0
        for variant, games in GAMES_IN_A_ROUND.items():
            taught, error = self_play(workspaces[variant], variant, games, seed * rounds + done)
            errors += error
            for lessons in taught:
                rows = (seen + np.arange(len(lessons.inputs))) % KEPT_POSITIONS
                seen += len(rows)
                for store, new in zip(kept, lessons, strict=True):
                    store[rows] = new
        # The first targets come from the plain model, and are soon out of date.
        recent = min(seen // 2 + (seen - before) // 2, KEPT_POSITIONS)
        for _ in range(STEPS_IN_A_ROUND):
            rows = (seen - 1 - random.integers(recent, size=BATCH)) % KEPT_POSITIONS
            inputs, slopes, targets = (store[rows] for store in kept)
            signals = signals_through(device, layers, inputs)
            gaps = np.einsum("bst,bt->bs", slopes, signals[-1] - PLAIN) - targets
            gaps /= np.sqrt(1 + (gaps / LARGE_ERROR) ** 2)
            error_by_term = np.einsum("bst,bs->bt", slopes, gaps)
            rate = RATE * min(1, 2 * (1 - done / rounds))
            pass_back(device, optimisers, signals, error_by_term, rate)
            follow(net.weights, latest.weights, int(optimisers[0].steps))
        shift = (errors / (seen - before)) ** 0.5
        print(f"{seen:,} positions: a turn of lookahead moves the cube's worth by {shift:.4f}")
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=70, help="each takes about 2 s")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    save_cube_net(options.out, train(options.rounds, options.seed))


if __name__ == "__main__":
    main()

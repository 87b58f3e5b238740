"""Self-play in any game of the family, which gives a target for every position that it meets."""

from typing import NamedTuple

import numpy as np

from rollwright_core.ai.backgammon.evaluator import OUTCOMES, POINTS_WON, RACE
from rollwright_core.ai.backgammon.rolls import ROLL_CHANCES, roll_index
from rollwright_core.compiling.devices import Device
from rollwright_core.games.backgammon.bits import BOARD_SIZE, Board
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon.batches import stages_of
from rollwright_core.training.backgammon.starts import starting_boards
from rollwright_core.training.backgammon.turns import Turns
from rollwright_core.training.lockstep import TURNS, Indexes, Played, add_corrections

MAX_TURNS = 300

# The nets must also judge what people play, and the bad plays that a search will try. So the
# choice of play has noise of one of these sizes, in equity.
_SLIPS = [0.0] * 21 + [0.04] * 6 + [0.12] * 4 + [0.6]
_BLUNDER = 0.1
"""What follows a play that loses more says nothing of the position before it."""
_THROWS = [roll_index(die, other) for die in range(1, 7) for other in range(1, 7)]


class Games(NamedTuple):
    boards: Board
    turns: Indexes


def new_games(device: Device, variant: Variant, count: int, seed: int) -> Games:
    xp = device.xp
    return Games(xp.asarray(starting_boards(variant, count, seed)), xp.zeros(count, np.int64))


def play(device: Device, players: Turns, games: Games, depth: float, seed: int) -> Played:
    """Go on with each game for some turns. One ends where the bear-off table takes over."""
    xp, (boards, turns), count = device.xp, games, len(games.boards)
    random = xp.random.default_rng(seed)
    starts = xp.asarray(starting_boards(players.variant, count // 16 + 16, seed))
    starts = starts[stages_of(device, starts) >= RACE]
    fresh = starts.take(random.integers(0, len(starts), (TURNS, count)), axis=0)
    rolls = xp.asarray(_THROWS)[random.integers(0, len(_THROWS), (TURNS, count))]
    slips = xp.asarray(_SLIPS, np.float32)[random.integers(0, len(_SLIPS), (TURNS, count))]
    shares = xp.asarray(ROLL_CHANCES, np.float32)[:, None]
    positions = xp.empty((TURNS, count, BOARD_SIZE), np.uint8)
    targets = xp.empty((TURNS, count, OUTCOMES), np.float32)
    traces = xp.zeros((TURNS, count), np.float32)
    ended = 0
    for turn in range(TURNS):
        over = (stages_of(device, boards) < RACE) | (turns >= MAX_TURNS)
        positions[turn] = xp.where(over[:, None], fresh[turn], boards)
        turns = xp.where(over, 0, turns + 1)
        traces[turn - 1] *= ~over
        ended += over.sum()
        by_roll, boards, losses = players.take(positions[turn], rolls[turn], slips[turn], random)
        targets[turn], traces[turn] = (shares * by_roll).sum(axis=1)[:, ::-1], losses < _BLUNDER

    positions = positions.reshape(-1, BOARD_SIZE)
    guesses = players.chances(positions).reshape(targets.shape)
    errors = abs(((targets - guesses) * xp.asarray(POINTS_WON)).sum(axis=2)).mean(axis=0)
    # A deeper target is truer but noisier, so it pays in the games that the nets judge worst.
    depths = depth * xp.clip(errors / (errors.mean() + 1e-9), 0.75, 3)
    traces *= xp.maximum(1 - 1 / depths, 0)
    add_corrections(targets, guesses, traces, slice(None, None, -1))
    targets = targets.reshape(-1, OUTCOMES)
    return Played(Games(boards, turns), positions, targets, float(errors.mean()), int(ended))

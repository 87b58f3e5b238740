"""Tandem self-play, which gives a target for every position that it meets."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rollwright_core.ai.nets.net import Floats
from rollwright_core.ai.tandem.chances import DRAW, Numbers, plain_strength
from rollwright_core.ai.tandem.choices import HASTE, merit
from rollwright_core.ai.tandem.evaluator import PASS, Judged
from rollwright_core.ai.tandem.weights import Weights
from rollwright_core.compiling.devices import Device
from rollwright_core.compiling.kernels import kernel
from rollwright_core.games.tandem.board import fence_numbers, starting_fences
from rollwright_core.games.tandem.kernels import (
    MAX_PLAYS,
    SLOTS,
    Plays,
    fence_after,
    list_plays,
    next_player,
    slot_of,
)
from rollwright_core.training.lockstep import (
    TURNS,
    Indexes,
    Played,
    add_corrections,
    best_plays,
    group_plays,
)
from rollwright_core.training.tandem.batches import (
    PLAYER,
    POSITION_SIZE,
    TURNS_LEFT,
    Judge,
    Positions,
    local_board,
    lone_on,
    set_up,
)

NO_LIMIT = 30_000

# Noise on a move's log-odds. A little shows the net the moves that it almost makes; a careless
# seat shows it the lopsided games and cramped finish lines that come of playing people.
_CURIOUS, _CARELESS = 0.02, 0.3
_CARELESS_SHARE = 0.1
_BLUNDER = 0.3
"""What follows a move that loses more says nothing of the position before it."""
_RESIGNATIONS_PER_TURN = 0.002
# Where both sides wait, no result ever corrects the net, and what it comes to believe there keeps
# them waiting. So a game that falls behind this pace, in turns saved a move, is hurried on; and one
# that still stands is broken off.
_PACE, _GRACE, _URGING, _DEADLOCK = 0.4, 15.0, 0.03, 60.0
_LIMITED_SHARE = 0.2
_SHORTEST_LIMIT, _LONGEST_LIMIT = 0.65, 1.7
"""As multiples of the turns that all the fences would take alone."""


class Games(NamedTuple):
    positions: Positions
    noise: Numbers
    """By seat."""
    delay: Numbers
    """How many turns each is behind the pace."""
    over: NDArray[np.bool_]


def finished_games(device: Device, count: int) -> Games:
    """Games that start anew at their first turn."""
    zeros = device.xp.zeros
    positions = zeros((count, POSITION_SIZE), np.int16)
    return Games(positions, zeros((count, 4)), zeros(count), ~zeros(count, np.bool_))


@kernel
def _list_plays(
    start: int, stop: int, players: int, positions: Positions, plays: Plays, counts: Indexes
) -> None:
    board = local_board()
    for group in range(start, stop):
        player = set_up(positions[group % len(positions)], board)[0]
        plays[group, 0] = PASS
        die = 1 + group // len(positions)
        counts[group] = max(1, list_plays(board, players, player, die, plays[group]))


@kernel
def _make_plays(
    start: int,
    stop: int,
    players: int,
    plays: Plays,
    bounds: Indexes,
    groups: Indexes,
    after: Positions,
) -> None:
    """`after` holds the positions before."""
    for index in range(start, stop):
        position, play = after[index], plays[groups[index], index - bounds[groups[index]]]
        if play != PASS:
            position[slot_of(play)] = fence_after(play)
        position[PLAYER] = next_player(position, players, np.int64(position[PLAYER]).item())
        position[TURNS_LEFT] -= 1


@kernel
def _score(
    start: int,
    stop: int,
    judged: Judged,
    groups: Indexes,
    movers: Indexes,
    haste: Numbers,
    scores: Numbers,
) -> None:
    for index in range(start, stop):
        game = groups[index] % len(movers)
        hurry = haste[game] * plain_strength(judged.races[index, movers[game]])
        scores[index] = merit(judged.evaluations[index], movers[game]) + hurry


class _Actor:
    def __init__(self, device: Device, weights: Weights, players: int, seed: int) -> None:
        self._device, self._lone, self._players = device, lone_on(device), players
        self._random: Any = device.xp.random.default_rng(seed)
        self._start = device.xp.asarray(fence_numbers(starting_fences(players)), np.int16)
        self.judge = Judge(device, weights, players)

    def _races(self, positions: Positions) -> Floats:
        """The lone-fence turns of all the fences together."""
        colours = self._device.xp.arange(SLOTS) >> 2
        races: Floats = self._lone[colours, positions[:, :SLOTS]].sum(axis=1)
        return races

    def restart(self, games: Games) -> Games:
        """Start anew each game that is over."""
        xp, random, (positions, noise, delay, over) = self._device.xp, self._random, games
        count = len(over)
        fresh = xp.empty_like(positions)
        fresh[:, :SLOTS], fresh[:, PLAYER] = self._start, random.integers(0, self._players, count)
        span = _SHORTEST_LIMIT + (_LONGEST_LIMIT - _SHORTEST_LIMIT) * random.random(count)
        limited = random.random(count) < _LIMITED_SHARE
        fresh[:, TURNS_LEFT] = xp.where(limited, span * self._races(fresh), NO_LIMIT)
        careless = random.random((count, 4)) < _CARELESS_SHARE
        new_noise = xp.where(careless, _CARELESS * random.random((count, 4)), _CURIOUS)
        return Games(
            xp.where(over[:, None], fresh, positions),
            xp.where(over[:, None], new_noise, noise),
            delay * ~over,
            over,
        )

    def resign(self, positions: Positions) -> NDArray[np.bool_]:
        """Now and then take a waiting seat's fences off the board, and say in which games."""
        xp, count = self._device.xp, len(positions)
        leaver = self._random.integers(0, self._players, count)
        seats = (positions[:, :SLOTS:4] != 0).sum(axis=1)
        leaving: NDArray[np.bool_] = self._random.random(count) < _RESIGNATIONS_PER_TURN
        leaving &= (xp.minimum(seats, self._players) > 2) & (leaver != positions[:, PLAYER])
        positions[:, :SLOTS] *= ~(leaving[:, None] & (xp.arange(SLOTS) >> 2 == leaver[:, None]))
        return leaving

    def take_turn(self, games: Games) -> tuple[Numbers, Games, NDArray[np.bool_]]:
        """The chances averaged over the best play of every roll; the games after; no blunder."""
        device, random, players = self._device, self._random, self._players
        xp, positions, count = device.xp, games.positions, len(games.positions)
        plays, counts = xp.empty((6 * count, MAX_PLAYS), np.int64), xp.empty(6 * count, np.int64)
        device.run(_list_plays, len(counts), players, positions, plays, counts)
        bounds, groups = group_plays(device, counts)
        after = positions.take(groups % count, axis=0)
        device.run(_make_plays, len(after), players, plays, bounds, groups, after)

        judged, scores = self.judge.plays(positions, plays, bounds, after), xp.empty(len(after))
        movers = positions[:, PLAYER].astype(np.int64)
        # With haste a net never finds out what patience is worth; but against a limit it must learn
        # the pace at which it will really play.
        haste = HASTE * (positions[:, TURNS_LEFT] < NO_LIMIT // 2)
        haste += _URGING * xp.maximum(games.delay - _GRACE, 0)
        device.run(_score, len(after), judged, groups, movers, haste, scores)
        best = best_plays(device, bounds, scores)
        means = judged.evaluations.take(best, axis=0)[:, :DRAW].reshape(6, count, DRAW).mean(axis=0)

        rolled = random.integers(0, 6, count) * count + xp.arange(count)
        noise = games.noise[xp.arange(count), movers][groups % count]
        noisy = scores + noise * random.standard_normal(len(after))
        chosen = best_plays(device, bounds, noisy)[rolled]
        reached = after.take(chosen, axis=0)
        delay = xp.maximum(games.delay + _PACE + self._races(reached) - self._races(positions), 0)
        over = judged.final[chosen] | (delay > _DEADLOCK)
        sound = scores[best[rolled]] - scores[chosen] < _BLUNDER
        return means, Games(reached, games.noise, delay, over), sound & ~over


def play(
    device: Device,
    weights: Weights,
    players: int,
    games: Games,
    td_lambda: float,
    seed: int,
) -> Played:
    """Go on with each game for some turns."""
    xp, count = device.xp, len(games.over)
    actor = _Actor(device, weights, players, seed)
    positions = xp.empty((TURNS, count, POSITION_SIZE), np.int16)
    targets = xp.empty((TURNS, count, DRAW), np.float32)
    traces = xp.zeros((TURNS, count), np.float32)
    ended = 0
    for turn in range(TURNS):
        games = actor.restart(games)
        traces[turn - 1] *= ~actor.resign(games.positions)
        positions[turn] = games.positions
        targets[turn], games, sound = actor.take_turn(games)
        traces[turn] = td_lambda * sound
        ended += games.over.sum()

    positions = positions.reshape(-1, POSITION_SIZE)
    guesses = actor.judge(positions).evaluations[:, :DRAW].reshape(targets.shape)
    error = abs(targets - guesses)[:, :, :players].mean()
    add_corrections(targets, guesses, traces, slice(None))
    return Played(games, positions, targets.reshape(-1, DRAW), float(error), int(ended))

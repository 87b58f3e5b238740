"""Trains the Tandem evaluator for 2, 3 and 4 players at once, on the games that it plays."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from rollwright_core.ai.nets.files import Arrays
from rollwright_core.ai.tandem.weights import Weights, load_weights, save_weights
from rollwright_core.compiling.devices import Device
from rollwright_core.training.lockstep import Played
from rollwright_core.training.replay_buffer import ReplayBuffer
from rollwright_core.training.schedule import Sizes, rate_at, window_at
from rollwright_core.training.tandem.actor import Games, finished_games, play
from rollwright_core.training.tandem.calibration import calibrated_output
from rollwright_core.training.tandem.learner import TandemLearner, random_weights

PLAYERS = (2, 3, 2, 4)
"""They take turns at the actors and the learner. Two players' games have the most to learn."""
CPU_SIZES = Sizes(8, games=16, batch=1024, window=200_000, reuse=4, depth=5, tuning_rate=4e-4)
GPU_SIZES = Sizes(4, games=2048, batch=8192, window=800_000, reuse=6, depth=8, tuning_rate=8e-4)
CALIBRATION_GAMES = 10_000
"""For each number of players. With a fifth as many, stated chances can be 5 points out."""


class TandemTrainer:
    """See `rollwright_core.training.run.Trainer`."""

    def __init__(self, device: Device, start: Path | None, random: np.random.Generator) -> None:
        weights = random_weights(random)
        if start:
            # A lane that is zero in every row, as after a migration, would never learn.
            weights, fresh = load_weights(start), weights
            weights.table[:] += fresh.table * ~weights.table.any(axis=0)
        self._device, self._random = device, random
        self._sizes = sizes = GPU_SIZES if device.is_gpu else CPU_SIZES
        self._tuning = np.array(start is not None)
        self._learner = TandemLearner(device, weights)
        self._buffers = {n: ReplayBuffer(device.xp, sizes.window, self._seed()) for n in (2, 3, 4)}

    def _seed(self) -> int:
        return int(self._random.integers(2**62))

    def new_games(self) -> Sequence[Games]:
        return [finished_games(self._device, self._sizes.games) for _ in range(self._sizes.actors)]

    def actors(self, games: Sequence[Games]) -> Sequence[Callable[[], Played]]:
        weights = Weights(*(part.copy() for part in self._learner.weights))
        td_lambda = 1 - 1 / self._sizes.depth
        return [
            partial(play, self._device, weights, players, each, td_lambda, self._seed())
            for players, each in zip(cycle(PLAYERS), games)
        ]

    def remember(self, played: Sequence[Played]) -> None:
        for players, each in zip(cycle(PLAYERS), played):
            self._buffers[players].add(each.positions, each.targets)

    def learn(self, positions: int, progress: float) -> None:
        sizes, tuning = self._sizes, bool(self._tuning)
        for players in islice(cycle(PLAYERS), sizes.steps):
            buffer = self._buffers[players]
            if window := window_at(sizes, buffer, positions // len(PLAYERS), tuning):
                sample = buffer.sample(sizes.batch, window)
                self._learner.step(players, *sample, rate_at(sizes, progress, tuning))
        if progress == 1:
            for players in 2, 3, 4:
                output = calibrated_output(
                    self._on_host(), players, CALIBRATION_GAMES, self._random
                )
                self._learner.weights.output[players - 2] = self._device.xp.asarray(output)

    def state(self) -> Arrays:
        return {"tuning": self._tuning} | self._learner.state()

    def save(self, path: Path) -> None:
        save_weights(path, self._on_host())

    def _on_host(self) -> Weights:
        return Weights(*map(self._device.to_host, self._learner.weights))

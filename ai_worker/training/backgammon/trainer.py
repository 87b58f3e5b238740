"""Trains the four backgammon nets together, on the games that the large one and the scout play."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ai_worker.backgammon.bearoff import load_tables
from ai_worker.backgammon.evaluator import CONTACT, OUTCOMES
from ai_worker.backgammon.inputs import ALL_INPUTS
from ai_worker.backgammon.weights import INPUTS, load_nets, save_nets
from ai_worker.nets.files import Arrays
from ai_worker.nets.net import Net
from ai_worker.training.backgammon.actor import Player, new_games, play
from ai_worker.training.backgammon.batches import inputs_of, stages_of
from ai_worker.training.learner import NetLearner, random_net
from ai_worker.training.lockstep import TURNS, Played
from ai_worker.training.replay_buffer import ReplayBuffer
from ai_worker.training.schedule import REUSE, Sizes, rate_at, window_at
from engine_service.compiling.devices import Device

HIDDEN_LAYERS = {
    "large": (768, 384, 192, 64),
    "contact": (384, 192, 64),
    "scout": (64, 32),
    "race": (128, 64),
}
CPU_SIZES = Sizes(actors=16, games=16, batch=2048, window=400_000)
GPU_SIZES = Sizes(actors=1, games=16_384, batch=16_384, window=2_500_000)
TD_LAMBDA = 0.7
EARLY_TD_LAMBDA = 0.9
"""It spreads news of the results fast, but later on it would only add noise."""


class BackgammonTrainer:
    """See `ai_worker.training.run.Trainer`."""

    def __init__(self, device: Device, start: Path | None, random: np.random.Generator) -> None:
        nets = load_nets(start) if start else _random_nets(random)
        self._device, self._random = device, random
        self._sizes = sizes = GPU_SIZES if device.is_gpu else CPU_SIZES
        self._tuning = np.array(start is not None)
        self._learners = {name: NetLearner(device, net) for name, net in nets.items()}
        self._bearoff = device.xp.asarray(load_tables()["bearoff"])
        self._buffer = ReplayBuffer(device.xp, sizes.window, self._seed())
        self._games = [new_games(device, sizes.games, self._seed()) for _ in range(sizes.actors)]

    def _seed(self) -> int:
        return int(self._random.integers(2**62))

    def _copy(self, name: str) -> Net:
        net = self._learners[name].net
        return net._replace(weights=net.weights.copy())

    def actors(self, positions: int) -> Sequence[Callable[[], Played]]:
        player = Player(self._copy("scout"), self._copy("large"), self._bearoff)
        early = not self._tuning and positions < 4 * self._sizes.window
        td_lambda = EARLY_TD_LAMBDA if early else TD_LAMBDA
        return [
            partial(play, self._device, player, games, td_lambda, self._seed())
            for games in self._games
        ]

    def remember(self, played: Sequence[Played]) -> None:
        self._games = [each.games for each in played]
        for each in played:
            self._buffer.add(each.positions, each.targets)

    def learn(self, positions: int, progress: float) -> None:
        sizes, tuning = self._sizes, bool(self._tuning)
        window, rate = window_at(self._buffer, positions, tuning), rate_at(progress, tuning)
        for _ in range(REUSE * TURNS * sizes.actors * sizes.games // sizes.batch if window else 0):
            boards, targets = self._buffer.sample(sizes.batch, window)
            inputs = inputs_of(self._device, boards, ALL_INPUTS)
            contact = (stages_of(self._device, boards) == CONTACT).astype(np.float32)[:, None]
            # In training the large net and the scout play the races too.
            weights = {"contact": contact, "race": 1 - contact}
            for name, learner in self._learners.items():
                learner.step(inputs, targets, weights.get(name, 1.0), rate)

    def state(self) -> Arrays:
        return {"tuning": self._tuning} | {
            f"{name}.{key}": array
            for name, learner in self._learners.items()
            for key, array in learner.state().items()
        }

    def save(self, path: Path) -> None:
        nets = {name: learner.net for name, learner in self._learners.items()}
        to_host = self._device.to_host
        save_nets(path, {name: n._replace(weights=to_host(n.weights)) for name, n in nets.items()})


def _random_nets(random: np.random.Generator) -> dict[str, Net]:
    return {
        name: random_net([len(INPUTS[name]), *hidden], OUTCOMES, random)
        for name, hidden in HIDDEN_LAYERS.items()
    }

"""Trains a game's three nets together, on the games that they play."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from rollwright_core.ai.backgammon.evaluator import CONTACT, OUTCOMES
from rollwright_core.ai.backgammon.marks import NO_TRIPLES, PINS
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.backgammon.weights import inputs_by_net, load_nets, save_nets
from rollwright_core.ai.nets.files import Arrays
from rollwright_core.ai.nets.net import Net
from rollwright_core.compiling.devices import Device
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon.actor import Games, new_games, play
from rollwright_core.training.backgammon.batches import inputs_of, stages_of
from rollwright_core.training.backgammon.gpu_turns import GpuTurns
from rollwright_core.training.backgammon.turns import ProcessorTurns
from rollwright_core.training.learner import NetLearner, random_net
from rollwright_core.training.lockstep import Played
from rollwright_core.training.replay_buffer import ReplayBuffer
from rollwright_core.training.schedule import Sizes, rate_at, window_at

HIDDEN_LAYERS = {"contact": (512, 128, 32), "scout": (128, 32), "race": (128, 32)}
CPU_SIZES = Sizes(16, games=16, batch=1024, window=4_000_000, reuse=4, depth=2.2, tuning_rate=4e-4)
GPU_SIZES = Sizes(1, games=4096, batch=8192, window=2_500_000, reuse=6, depth=3.2, tuning_rate=8e-4)
REFINING_SIZES = CPU_SIZES._replace(games=64, batch=4096, reuse=8, tuning_rate=2.4e-4)
"""For backgammon's trained nets on a processor, which the noise of small batches makes worse."""
RATE_FACTOR = 2.5
HITLESS_DEPTH_FACTOR = 1.6
"""Those games are twice as long, and in them a pin or a prime pays only tens of turns later."""
_STEPS_PER_SCOUT_STEP, _STEPS_PER_RACE_STEP = 2, 4

_PAYOFFS: list[list[float]] = [
    [-3, -2, -1, 1, 2, 3],
    [-0.5, -0.5, -0.5, 0.5, 1.5, 1.5],
    [-1.5, -1.5, -0.5, 0.5, 0.5, 0.5],
]
"""For money, and at half the weight for a match in which either side needs a gammon."""


class BackgammonTrainer:
    """See `rollwright_core.training.run.Trainer`."""

    def __init__(
        self,
        device: Device,
        start: Path | None,
        random: np.random.Generator,
        variant: Variant = Variant.STANDARD,
    ) -> None:
        nets = load_nets(start, variant) if start else _random_nets(variant, random)
        self._variant, payoffs = variant, _payoffs(variant)
        self._device, self._random = device, random
        self._refining = start is not None and variant in (Variant.STANDARD, Variant.PORTES)
        on_processor = REFINING_SIZES if self._refining else CPU_SIZES
        self._sizes = sizes = GPU_SIZES if device.is_gpu else on_processor
        self._tuning = np.array(start is not None)
        self._learners = {name: NetLearner(device, net, payoffs) for name, net in nets.items()}
        self._contact = ReplayBuffer(device.xp, sizes.window, self._seed())
        self._races = ReplayBuffer(device.xp, sizes.window // _STEPS_PER_RACE_STEP, self._seed())
        self._progress = 0.0

    def _seed(self) -> int:
        return int(self._random.integers(2**62))

    def new_games(self) -> Sequence[Games]:
        sizes = self._sizes
        return [
            new_games(self._device, self._variant, sizes.games, self._seed())
            for _ in range(sizes.actors)
        ]

    def actors(self, games: Sequence[Games]) -> Sequence[Callable[[], Played]]:
        nets = {name: learner.net for name, learner in self._learners.items()}
        device, variant = self._device, self._variant
        turns = GpuTurns(device, nets, variant) if device.is_gpu else ProcessorTurns(nets, variant)
        depth = self._sizes.depth * (1 if variant.hits else HITLESS_DEPTH_FACTOR)
        depth *= 2 - self._progress
        return [partial(play, device, turns, each, depth, self._seed()) for each in games]

    def remember(self, played: Sequence[Played]) -> None:
        for each in played:
            contact = stages_of(self._device, each.positions) == CONTACT
            for buffer, rows in (self._contact, contact), (self._races, ~contact):
                buffer.add(each.positions[rows], each.targets[rows])

    def learn(self, positions: int, progress: float) -> None:
        self._progress, tuning = progress, bool(self._tuning)
        window = window_at(self._sizes, self._contact, positions, tuning)
        rate = RATE_FACTOR * rate_at(self._sizes, progress, tuning)
        if self._refining:
            # At the full rate, the nets would learn the window's first few games by heart.
            rate *= min(1.0, 2 * self._contact.added / self._sizes.window)
        for step in range(self._sizes.steps if window else 0):
            scouting = step % _STEPS_PER_SCOUT_STEP == 0
            self._step(["contact", "scout"][: 1 + scouting], self._contact, window, rate)
            if step % _STEPS_PER_RACE_STEP == 1 and self._races.added >= self._sizes.batch:
                self._step(["race"], self._races, window // _STEPS_PER_RACE_STEP, rate)

    def _step(self, names: Sequence[str], buffer: ReplayBuffer, window: int, rate: float) -> None:
        """The first net has the most inputs, and they begin with the others'."""
        learners = [self._learners[name] for name in names]
        widths = [int(learner.net.widths[0]) for learner in learners]
        boards, targets = buffer.sample(self._sizes.batch, window)
        inputs = inputs_of(self._device, self._variant, boards, widths[0])
        for learner, width in zip(learners, widths, strict=True):
            learner.step(inputs[:, :width], targets, rate)

    def state(self) -> Arrays:
        return {"tuning": self._tuning} | {
            f"{name}.{key}": array
            for name, learner in self._learners.items()
            for key, array in learner.state().items()
        }

    def save(self, path: Path) -> None:
        nets = {name: learner.net for name, learner in self._learners.items()}
        to_host = self._device.to_host
        nets = {name: net._replace(weights=to_host(net.weights)) for name, net in nets.items()}
        save_nets(path, nets, self._variant)


def _payoffs(variant: Variant) -> list[list[float]]:
    """With the outer outcomes worth what the evaluator makes of them in this game."""
    ending = PARTS[variant].ending
    if ending & PINS:
        return [*([0, *row[1:-1], 0] for row in _PAYOFFS), [0.5, 0, 0, 0, 0, 0.5]]
    return [[row[1], *row[1:-1], row[-2]] if ending & NO_TRIPLES else row for row in _PAYOFFS]


def _random_nets(variant: Variant, random: np.random.Generator) -> dict[str, Net]:
    return {
        name: random_net([len(inputs_by_net(variant)[name]), *hidden], OUTCOMES, random)
        for name, hidden in HIDDEN_LAYERS.items()
    }

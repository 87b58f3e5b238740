"""Trains the Tandem evaluator for 2, 3 and 4 players at once, on the games that it plays."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ai_worker.nets.files import Arrays
from ai_worker.tandem.evaluator import DRAW, WEIGHTS, build_evaluator, load_weights, save_weights
from ai_worker.training.course import Part
from ai_worker.training.replay import Replay
from ai_worker.training.tandem_games import POSITION_SIZE, SelfPlay
from ai_worker.training.tandem_learner import Learner, random_weights

__all__ = ["WEIGHTS", "Trainer"]

ROUND = (2, 3, 2, 4)
"""The numbers of players that take a step each. Two players' games have the most to learn."""
BATCH = 1024
REUSE = 3
"""How many times a target is learned from, on average."""
PEAK_RATE = 2e-3
TUNING_RATE = 7e-4
"""The peak when starting from trained weights."""


class Trainer:
    def __init__(self, start: Path | None, random: np.random.Generator) -> None:
        self._weights = load_weights(start) if start else random_weights(random)
        self._tuning = np.array(start is not None)
        self._random = random
        self._self_play = SelfPlay(build_evaluator(self._weights), random)
        self._learner = Learner(self._weights)
        self._replays = {players: Replay(500_000, 2 * POSITION_SIZE, DRAW) for players in (2, 3, 4)}
        self._games: Counter[int] = Counter()
        self._turns: Counter[int] = Counter()
        self._surprise = 0.0

    def parts(self) -> Mapping[str, Part]:
        replays = {f"{players} players": replay for players, replay in self._replays.items()}
        return {"trainer": self, "learner": self._learner, **replays}

    def state(self) -> Arrays:
        return {"tuning": self._tuning}

    def save(self, path: Path) -> None:
        save_weights(path, self._weights)

    def advance(self, progress: float) -> None:
        rate = (TUNING_RATE if self._tuning else PEAK_RATE) * (1.01 - progress)
        for players in ROUND:
            replay = self._replays[players]
            self._play(players, BATCH, carry=0.7 - 0.1 * progress)
            # A young net changes fast, and soon outgrows its old targets.
            window = replay.added if self._tuning else 20_000 + replay.added // 8
            for _ in range(REUSE if replay.added > 20_000 else 0):
                positions, targets = replay.sample(BATCH, window, self._random)
                self._learner.step(players, positions.view(np.int16), targets, rate)

    def _play(self, players: int, positions: int, carry: float) -> None:
        while positions > 0:
            lesson = self._self_play.game(players, carry)
            self._replays[players].add(
                lesson.positions.view(np.uint8), lesson.targets.astype(np.float32)
            )
            positions -= len(lesson.positions)
            self._games[players] += 1
            self._turns[players] += len(lesson.positions) + 1
            self._surprise += lesson.surprise

    def report(self) -> str:
        positions = sum(replay.added for replay in self._replays.values())
        lengths = ", ".join(f"{self._turns[n] / self._games[n]:.0f}" for n in sorted(self._games))
        error = (self._surprise / max(self._turns.total(), 1)) ** 0.5
        self._games, self._turns, self._surprise = Counter(), Counter(), 0.0
        return (
            f"{positions:>11,} positions  error in win chances {error:.4f}  "
            f"turns a game with 2, 3 and 4 players: {lengths}"
        )

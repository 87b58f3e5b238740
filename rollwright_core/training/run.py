"""A training run of any game: actors play ahead while the learner learns from their last round."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from rollwright_core.ai.nets.files import Arrays, WeightsError, load_arrays, save_arrays
from rollwright_core.compiling.devices import Device
from rollwright_core.training.lockstep import Played
from rollwright_core.training.schedule import STEADY_SHARE

REPORT_SECONDS = 30
CHECKPOINT_SECONDS = 180
TAUGHT_SHARE = 0.5
"""Of a run with a teacher, the part in which the teacher plays the games."""
ROUNDS_AHEAD = 2
"""The actors always have another round to go on with. A fixed lead keeps a run repeatable."""


class Length(NamedTuple):
    """One of the two is set."""

    positions: int | None = None
    """In the whole run."""
    seconds: float | None = None
    """For what is left of the run."""


class Files(NamedTuple):
    weights: Path
    checkpoint: Path
    """Of a run under way."""
    steady: Path
    """The checkpoint from just before the rate fell, from which a finished run is extended."""


class Trainer(Protocol):
    def new_games(self) -> Sequence[Any]:
        """What each actor of a round begins with."""

    def actors(self, games: Sequence[Any]) -> Sequence[Callable[[], Played]]:
        """A round's work, each part with its own seed and a copy of the weights as they are."""

    def remember(self, played: Sequence[Played]) -> None: ...

    def learn(self, positions: int, progress: float) -> None:
        """Take a round's steps. `progress` runs from 0 to 1 over the run."""

    def state(self) -> Arrays:
        """What a checkpoint keeps, as live arrays: writing into them restores it."""

    def save(self, path: Path) -> None:
        """Write the weights file."""


class Run:
    def __init__(
        self, device: Device, trainer: Trainer, files: Files, teacher: Trainer | None = None
    ) -> None:
        self._device, self._trainer, self._files, self._teacher = device, trainer, files, teacher
        self._positions, self._progress = np.zeros((), np.int64), np.zeros(())
        self._earlier = np.zeros((), np.int64)
        """The positions of the runs that this one extends."""
        self._state = {"positions": self._positions, "progress": self._progress} | trainer.state()

    def extend(self) -> None:
        """Begin where the last run's rate began to fall."""
        self._restore(self._files.steady)
        self._earlier += self._positions
        self._positions[...] = self._progress[...] = 0

    def train(
        self,
        length: Length,
        actors: Executor,
        say: Callable[[str], None],
        stopped: Callable[[], bool],
    ) -> bool:
        """False if it was stopped first."""
        if self._files.checkpoint.exists():
            self._restore(self._files.checkpoint)
            say(f"Resuming at {float(self._progress):.1%} of the run")
        trainer, before = self._trainer, float(self._progress)
        started = reported = saved = time.monotonic()
        rounds = deque(self._play(actors, trainer.new_games()) for _ in range(ROUNDS_AHEAD))
        while self._progress < 1 and not stopped():
            played = [each.result() for each in rounds.popleft()]
            trainer.remember(played)
            self._positions += sum(len(each.positions) for each in played)
            now = time.monotonic()
            if length.seconds:
                progress = before + (1 - before) * (now - started) / length.seconds
            else:
                progress = int(self._positions) / (length.positions or 1)
            if self._progress <= STEADY_SHARE < progress:
                self._save_state(self._files.steady)
            self._progress[...] = min(1.0, progress)
            if progress < 1:
                rounds.append(self._play(actors, [each.games for each in played]))
            trainer.learn(int(self._earlier + self._positions), float(self._progress))
            if now - reported > REPORT_SECONDS or progress >= 1:
                say(self._report(played))
                reported = now
            if now - saved > CHECKPOINT_SECONDS:
                self._save()
                saved = now
        self._save()
        if self._progress == 1:
            self._files.checkpoint.unlink()
        return bool(self._progress == 1)

    def _play(self, actors: Executor, games: Sequence[Any]) -> list[Future[Played]]:
        taught = self._teacher if self._progress < TAUGHT_SHARE else None
        work = (taught or self._trainer).actors(games)
        self._device.wait()
        return [actors.submit(_finished, self._device, actor) for actor in work]

    def _report(self, played: Sequence[Played]) -> str:
        sizes = [len(each.positions) for each in played]
        error = np.average([each.error for each in played], weights=sizes)
        ended = sum(each.ended for each in played)
        return (
            f"{float(self._progress):6.1%}  {int(self._earlier + self._positions):>13,} positions  "
            f"mean error {error:.4f}  {sum(sizes) / max(ended, 1):.0f} turns a game"
        )

    def _save(self) -> None:
        self._save_state(self._files.checkpoint)
        self._trainer.save(self._files.weights)

    def _save_state(self, path: Path) -> None:
        arrays = {key: self._device.to_host(array) for key, array in self._state.items()}
        save_arrays(path, arrays | {"earlier": self._earlier})

    def _restore(self, path: Path) -> None:
        saved, state = load_arrays(path), self._state
        if any(key not in saved or saved[key].shape != state[key].shape for key in state):
            raise WeightsError(
                f"{path} is from another game or version: "
                f"move it away, and go on with --start {self._files.weights}"
            )
        self._earlier[...] = saved.get("earlier", 0)
        for key, array in state.items():
            xp = np if isinstance(array, np.ndarray) else self._device.xp
            array[...] = xp.asarray(saved[key])


def _finished(device: Device, actor: Callable[[], Played]) -> Played:
    played = actor()
    device.wait()
    return played

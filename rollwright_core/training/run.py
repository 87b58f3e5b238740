"""A training run of any game: actors play the next round while the learner learns from the last."""

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from engine_service.jobs.processes import when_orphaned
from rollwright_core.ai.nets.files import Arrays, WeightsError, load_arrays, save_arrays
from rollwright_core.compiling.devices import Device
from rollwright_core.training.lockstep import Played

REPORT_SECONDS = 30
CHECKPOINT_SECONDS = 180
TAUGHT_SHARE = 0.5
"""Of a run with a teacher, the part in which the teacher plays the games."""

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class Length(NamedTuple):
    """One of the two is set."""

    positions: int | None = None
    """In the whole run."""
    seconds: float | None = None
    """For what is left of the run."""


class Trainer(Protocol):
    def __init__(self, device: Device, start: Path | None, random: np.random.Generator) -> None:
        """Begin from the weights in `start`, or from nothing."""

    def actors(self, positions: int) -> Sequence[Callable[[], Played]]:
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
        self,
        device: Device,
        trainer: Trainer,
        weights: Path,
        checkpoint: Path,
        teacher: Trainer | None = None,
    ) -> None:
        self._device, self._trainer, self._teacher = device, trainer, teacher
        self._weights, self._checkpoint = weights, checkpoint
        self._positions, self._progress = np.zeros((), np.int64), np.zeros(())
        self._state = {"positions": self._positions, "progress": self._progress} | trainer.state()

    def train(self, length: Length, cores: int, say: Callable[[str], None]) -> bool:
        """False if a signal stopped it first."""
        if self._checkpoint.exists():
            self._restore()
            say(f"Resuming at {float(self._progress):.1%} of the run")
        before = float(self._progress)
        started = reported = saved = time.monotonic()
        with _held_signals() as signals, _actors(self._device, cores) as actors:
            while self._progress < 1 and not signals:
                played = self._round(actors)
                now = time.monotonic()
                if length.seconds:
                    progress = before + (1 - before) * (now - started) / length.seconds
                else:
                    progress = int(self._positions) / (length.positions or 1)
                self._progress[...] = min(1.0, progress)
                if now - reported > REPORT_SECONDS or self._progress == 1:
                    say(self._report(played))
                    reported = now
                if now - saved > CHECKPOINT_SECONDS:
                    self._save()
                    saved = now
            if self._progress == 1:
                self._trainer.learn(int(self._positions), 1.0)
            self._save()
        if self._progress == 1:
            self._checkpoint.unlink()
        return bool(self._progress == 1)

    def _round(self, actors: Executor) -> list[Played]:
        trainer, positions = self._trainer, int(self._positions)
        if self._progress >= TAUGHT_SHARE:
            self._teacher = None
        work = (self._teacher or trainer).actors(positions)
        self._device.wait()
        playing = [actors.submit(actor) for actor in work]
        trainer.learn(positions, float(self._progress))
        played = [each.result() for each in playing]
        self._device.wait()
        trainer.remember(played)
        if self._teacher:
            self._teacher.remember(played)
        self._positions += sum(len(each.positions) for each in played)
        return played

    def _report(self, played: Sequence[Played]) -> str:
        sizes = [len(each.positions) for each in played]
        error = np.average([each.error for each in played], weights=sizes)
        ended = sum(each.ended for each in played)
        return (
            f"{float(self._progress):6.1%}  {int(self._positions):>13,} positions  "
            f"mean error {error:.4f}  {sum(sizes) / max(ended, 1):.0f} turns a game"
        )

    def _save(self) -> None:
        arrays = {key: self._device.to_host(array) for key, array in self._state.items()}
        save_arrays(self._checkpoint, arrays)
        self._trainer.save(self._weights)

    def _restore(self) -> None:
        saved, state = load_arrays(self._checkpoint), self._state
        if any(key not in saved or saved[key].shape != state[key].shape for key in state):
            raise WeightsError(
                f"{self._checkpoint} is from another game or version: "
                f"move it away, and go on with --start {self._weights}"
            )
        for key, array in state.items():
            xp = np if isinstance(array, np.ndarray) else self._device.xp
            array[...] = xp.asarray(saved[key])


def _actors(device: Device, cores: int) -> Executor:
    if device.is_gpu or cores == 1:
        return ThreadPoolExecutor(1)
    return ProcessPoolExecutor(cores, get_context("spawn"), _start_actor, (os.getpid(),))


def _start_actor(learner: int) -> None:
    when_orphaned(learner, lambda: os._exit(0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _held_signals() -> Iterator[list[int]]:
    """A signal waits for the end of the round, so that what is saved is whole."""
    signals: list[int] = []
    handlers = [
        signal.signal(number, lambda number, _frame: signals.append(number))
        for number in _STOP_SIGNALS
    ]
    try:
        yield signals
    finally:
        for number, handler in zip(_STOP_SIGNALS, handlers, strict=True):
            signal.signal(number, handler)

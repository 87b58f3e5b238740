"""Runs any game's training against the clock, with checkpoints."""

import signal
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from ai_worker.nets.files import Arrays, WeightsError, load_arrays, save_arrays

REPORT_SECONDS = 30
CHECKPOINT_SECONDS = 180


class Part(Protocol):
    """A `Learner`, a `Replay`, or anything else that a checkpoint must keep."""

    def state(self) -> Arrays:
        """Live arrays: writing into them restores it."""


class Trainer(Protocol):
    """The class `Trainer` of `ai_worker.training.<game>`."""

    def __init__(self, start: Path | None, random: np.random.Generator) -> None:
        """Begin from the weights in `start`, or from nothing."""

    def parts(self) -> Mapping[str, Part]: ...

    def advance(self, progress: float) -> None:
        """Play and learn for a second or less. `progress` runs from 0 to 1 over the course."""

    def save(self, path: Path) -> None:
        """Write the weights file."""

    def report(self) -> str:
        """One line on how it has gone since the last."""


def run_course(
    trainer: Trainer, weights: Path, checkpoint: Path, seconds: float, say: Callable[[str], None]
) -> bool:
    """Spread what is left of the course over `seconds`. False if a signal stopped it first."""
    progress = np.zeros(())
    state = {"progress": progress} | {
        f"{name}.{key}": array
        for name, part in trainer.parts().items()
        for key, array in part.state().items()
    }
    if checkpoint.exists():
        _restore(state, checkpoint)
        say(f"Resuming at {float(progress):.1%} of the course")

    def save() -> None:
        save_arrays(checkpoint, state)
        trainer.save(weights)

    # A signal waits for the end of the round, so that what is saved is whole.
    signals: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _frame: signals.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        before = float(progress)
        started = reported = saved = time.monotonic()
        while progress < 1 and not signals:
            trainer.advance(float(progress))
            now = time.monotonic()
            progress[...] = min(1.0, before + (1 - before) * (now - started) / seconds)
            if now - reported > REPORT_SECONDS or progress == 1:
                say(f"{float(progress):6.1%}  {trainer.report()}")
                reported = now
            if now - saved > CHECKPOINT_SECONDS:
                save()
                saved = now
        save()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if progress == 1:
        checkpoint.unlink()
    return bool(progress == 1)


def _restore(state: Arrays, checkpoint: Path) -> None:
    saved = load_arrays(checkpoint)
    if any(key not in saved or saved[key].shape != array.shape for key, array in state.items()):
        raise WeightsError(f"{checkpoint} is from another game or version: move it away")
    for key, array in state.items():
        array[...] = saved[key]

"""The trainer of each game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.tandem import weights as tandem
from rollwright_core.training.backgammon.trainer import BackgammonTrainer
from rollwright_core.training.run import Trainer
from rollwright_core.training.tandem.trainer import TandemTrainer

TRAINERS: dict[str, tuple[Callable[..., Trainer], Path]] = {
    **{
        parts.name: (partial(BackgammonTrainer, variant=variant), parts.weights)
        for variant, parts in PARTS.items()
    },
    "tandem": (TandemTrainer, tandem.WEIGHTS),
}
"""With the shipped weights."""

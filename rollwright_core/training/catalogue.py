"""The trainer of each game."""

from pathlib import Path

from rollwright_core.ai.backgammon import weights as backgammon
from rollwright_core.ai.tandem import weights as tandem
from rollwright_core.training.backgammon.trainer import BackgammonTrainer
from rollwright_core.training.run import Trainer
from rollwright_core.training.tandem.trainer import TandemTrainer

TRAINERS: dict[str, tuple[type[Trainer], Path]] = {
    "backgammon": (BackgammonTrainer, backgammon.WEIGHTS),
    "tandem": (TandemTrainer, tandem.WEIGHTS),
}
"""With the shipped weights."""

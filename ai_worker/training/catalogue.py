"""The trainer of each game."""

from pathlib import Path

from ai_worker.backgammon import weights as backgammon
from ai_worker.tandem import weights as tandem
from ai_worker.training.backgammon.trainer import BackgammonTrainer
from ai_worker.training.run import Trainer
from ai_worker.training.tandem.trainer import TandemTrainer

TRAINERS: dict[str, tuple[type[Trainer], Path]] = {
    "backgammon": (BackgammonTrainer, backgammon.WEIGHTS),
    "tandem": (TandemTrainer, tandem.WEIGHTS),
}
"""With the shipped weights."""

"""The backgammon AI, as a worker uses it."""

import math
from pathlib import Path

from ai_worker.backgammon.decision import GAME, Decision
from ai_worker.backgammon.evaluator import WEIGHTS, load_evaluator
from ai_worker.backgammon.lookahead import new_desk
from engine_service.jobs.contract import Answer, Question

# Between them these run every kernel: a settled race, reviewed, and a cube in a match.
_WARM_UPS = (
    ("XGID=---AB--------------ccc----:0:0:1:21:0:0:0:0:0", "4/2 3/2"),
    ("XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:0:3:4", "take"),
)


class Player:
    """See `ai_worker.player.Player`."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._desk = new_desk(load_evaluator(weights))
        for position, played in _WARM_UPS:
            packed = GAME.pack(GAME.parse_position(position))
            self.answer(Question(GAME.name, packed, played=played), math.inf)

    def answer(self, question: Question, deadline: float) -> Answer:
        return Decision(self._desk, question, deadline).answer()

"""The backgammon AI, as a worker uses it."""

import math
from pathlib import Path

from rollwright_core.ai.backgammon.decision import GAME, Decision
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import new_workspace
from rollwright_core.ai.backgammon.rollout import roll_out
from rollwright_core.ai.backgammon.weights import WEIGHTS
from rollwright_core.questions import Analyse, Analysis, Choice, Choose, RollOut, Trials

# Between them these run every kernel: a settled race, reviewed, and a cube in a match.
_WARM_UPS = (
    ("XGID=---AB--------------ccc----:0:0:1:21:0:0:0:0:0", "4/2 3/2"),
    ("XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:0:3:4", "take"),
)


class Player:
    """See `rollwright_core.ai.player.Player`."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._workspace = new_workspace(load_evaluator(weights))
        for position, played in _WARM_UPS:
            packed = GAME.pack(GAME.parse_position(position))
            self.analyse(Analyse(GAME.name, packed, moves=(played,), luck=True), math.inf)
        self.roll_out(RollOut(GAME.name, packed, moves=(played,), truncate=1), math.inf)

    def choose(self, question: Choose, deadline: float) -> Choice:
        return Decision(self._workspace, question, deadline).choice()

    def analyse(self, question: Analyse, deadline: float) -> Analysis:
        return Decision(self._workspace, question, deadline).analysis(question.moves, question.luck)

    def roll_out(self, question: RollOut, deadline: float) -> Trials:
        return roll_out(self._workspace, question, deadline)

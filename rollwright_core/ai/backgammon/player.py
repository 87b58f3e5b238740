"""The backgammon AI, as a worker uses it."""

import math
from pathlib import Path

from msgspec import structs

from rollwright_core.ai.backgammon.cube_outlook import cube_outlook
from rollwright_core.ai.backgammon.decision import GAME, Decision
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import new_workspace
from rollwright_core.ai.backgammon.rollout import roll_out
from rollwright_core.ai.backgammon.weights import WEIGHTS
from rollwright_core.ai.people import resigning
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
            self.choose(Choose(GAME.name, packed, level=1), math.inf)
        self.roll_out(RollOut(GAME.name, packed, moves=(played,), truncate=1), math.inf)

    def choose(self, question: Choose, deadline: float) -> Choice:
        choice = Decision(self._workspace, question, deadline).choice()
        if question.may_resign:
            return resigning.backgammon(GAME.unpack(question.position), choice)
        return choice

    def analyse(self, question: Analyse, deadline: float) -> Analysis:
        most = question.max_candidates
        asked = structs.replace(question, max_candidates=max(most, 2 if question.explain else 1))
        found = Decision(self._workspace, asked, deadline).analysis(question.moves, question.luck)
        if not question.explain or len(found.candidates) == 1:
            return found
        outlook = cube_outlook(self._workspace, GAME.unpack(question.position), found)
        return structs.replace(
            found,
            candidates=found.candidates[:most],
            runner_up=found.candidates[1],
            outlook=outlook,
        )

    def roll_out(self, question: RollOut, deadline: float) -> Trials:
        return roll_out(self._workspace, question, deadline)

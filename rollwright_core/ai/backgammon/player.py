"""The AI of the backgammon family, as a worker uses it."""

import math
import time
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from rollwright_core.ai.backgammon.cube_outlook import cube_outlook
from rollwright_core.ai.backgammon.decision import Decision
from rollwright_core.ai.backgammon.loading import build_evaluator
from rollwright_core.ai.backgammon.lookahead import Workspace, new_workspace
from rollwright_core.ai.backgammon.rollout import roll_out
from rollwright_core.ai.backgammon.variants import PARTS, played_as
from rollwright_core.ai.backgammon.weights import load_nets, variant_named
from rollwright_core.ai.nets.files import WeightsError
from rollwright_core.ai.people import resigning
from rollwright_core.compiling.forbidding import NotCompiledError
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import State, Variant
from rollwright_core.questions import Analyse, Analysis, Choice, Choose, RollOut, Trials

# Between them these run every kernel: a settled race, reviewed, and a cube in a match.
_WARM_UPS = (
    ("XGID=---AB-----------------bbb-:0:0:1:21:0:0:0:0:0", "4/2 3/2"),
    ("XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:0:3:4", "take"),
)


class Player:
    """See `Player` and `Family` in `rollwright_core.ai.player`."""

    def __init__(self, *weights: Path) -> None:
        self._files: dict[Variant, Path] = {}
        self._workspaces: dict[Variant, Workspace] = {}
        for file in weights:
            self.add_weights(file)
        self._load(Variant.STANDARD)
        # A worker may start once it can make a first move.
        with suppress(NotCompiledError):
            self._warm_up()

    def _warm_up(self) -> None:
        for position, played in _WARM_UPS:
            packed = GAME.pack(GAME.parse_position(position))
            self.analyse(Analyse(GAME.name, packed, moves=(played,), luck=True), math.inf)
            self.choose(Choose(GAME.name, packed, level=1), math.inf)
        self.roll_out(RollOut(GAME.name, packed, moves=(played,), truncate=1), math.inf)

    def add_weights(self, file: Path) -> None:
        variant = variant_named(file)
        load_nets(file, variant)
        if variant in self._files:
            name = PARTS[variant].name
            raise WeightsError(f"{self._files[variant]} and {file} are both for {name}")
        self._files[variant] = file
        if variant in self._workspaces:
            # The caches hold what the old weights found.
            self._workspaces.clear()
            self._load(Variant.STANDARD)

    def _load(self, variant: Variant) -> None:
        evaluator = build_evaluator(load_nets(self._files.get(variant), variant), variant)
        # Marks keep the games' boards apart, so they all use the first one's buffers and caches.
        shared = next(iter(self._workspaces.values()), None) or new_workspace(evaluator)
        self._workspaces[variant] = shared._replace(evaluator=evaluator)

    def _ready_for(self, state: State, deadline: float) -> tuple[Workspace, float]:
        """The game's workspace, and the deadline put off by any time that it took to load."""
        variant = played_as(state.playing)
        if variant not in self._workspaces:
            start = time.monotonic()
            self._load(variant)
            deadline += time.monotonic() - start
        return self._workspaces[variant], deadline

    def choose(self, question: Choose, deadline: float) -> Choice:
        state = GAME.unpack(question.position)
        workspace, deadline = self._ready_for(state, deadline)
        choice = Decision(workspace, question, state, deadline).choice()
        return resigning.backgammon(state, choice) if question.may_resign else choice

    def analyse(self, question: Analyse, deadline: float) -> Analysis:
        state = GAME.unpack(question.position)
        workspace, deadline = self._ready_for(state, deadline)
        most = question.max_candidates
        asked = structs.replace(question, max_candidates=max(most, 2 if question.explain else 1))
        found = Decision(workspace, asked, state, deadline).analysis(question.moves, question.luck)
        if not question.explain or len(found.candidates) == 1:
            return found
        outlook = cube_outlook(workspace, state, found)
        return structs.replace(
            found,
            candidates=found.candidates[:most],
            runner_up=found.candidates[1],
            outlook=outlook,
        )

    def roll_out(self, question: RollOut, deadline: float) -> Trials:
        workspace, deadline = self._ready_for(GAME.unpack(question.position), deadline)
        return roll_out(workspace, question, deadline)

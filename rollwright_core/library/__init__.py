"""What `import rollwright_core as rw` offers. No other name in the package is public."""

from rollwright_core.ai.nets.files import WeightsError
from rollwright_core.analysis.backgammon import PlayFacts
from rollwright_core.analysis.grades import CubeAction, Grade, MoveReason
from rollwright_core.analysis.review import CubeMistake
from rollwright_core.analysis.summary import Losses, Performance
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, Move, MoveKind, Phase, Result, WinType
from rollwright_core.library.engine import Engine
from rollwright_core.library.game import Game, new_game, open_game
from rollwright_core.library.record import Record, read_record, record_game
from rollwright_core.library.results import (
    Analysis,
    Candidate,
    Choice,
    Cube,
    Puzzle,
    Review,
    Rollout,
    RollToCome,
    Verdict,
)
from rollwright_core.records.formats.file import MoveWarning
from rollwright_core.table.clock import Clock, TimeControl

__all__ = [
    "Analysis",
    "Candidate",
    "Choice",
    "Clock",
    "Cube",
    "CubeAction",
    "CubeMistake",
    "Ending",
    "Engine",
    "Game",
    "Grade",
    "Losses",
    "Move",
    "MoveKind",
    "MoveReason",
    "MoveWarning",
    "Performance",
    "Phase",
    "PlayFacts",
    "Puzzle",
    "Reason",
    "Record",
    "Result",
    "Review",
    "RollToCome",
    "Rollout",
    "RuleError",
    "TimeControl",
    "Verdict",
    "WeightsError",
    "WinType",
    "new_game",
    "open_game",
    "read_record",
    "record_game",
]

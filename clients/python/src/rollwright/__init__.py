"""A client for Rollwright, the game engine API for Backgammon and Tandem.

The messages that most programs need are here; all of them are in `rollwright.v1`.
"""

from rollwright._async import AsyncClient
from rollwright._errors import (
    DeadlineError,
    GameOverError,
    InvalidInputError,
    RollwrightError,
    UnavailableError,
)
from rollwright._sync import Client
from rollwright.v1.ai_pb2 import ChooseMoveRequest
from rollwright.v1.backgammon_pb2 import BackgammonOptions, BackgammonVariant
from rollwright.v1.errors_pb2 import ErrorReason
from rollwright.v1.game_pb2 import DiceSource, Ending, Game, Move, MoveKind, Phase
from rollwright.v1.record_pb2 import GameRecord, Record, Turn
from rollwright.v1.tandem_pb2 import TandemOptions

__all__ = [
    "AsyncClient",
    "BackgammonOptions",
    "BackgammonVariant",
    "ChooseMoveRequest",
    "Client",
    "DeadlineError",
    "DiceSource",
    "Ending",
    "ErrorReason",
    "Game",
    "GameOverError",
    "GameRecord",
    "InvalidInputError",
    "Move",
    "MoveKind",
    "Phase",
    "Record",
    "RollwrightError",
    "TandemOptions",
    "Turn",
    "UnavailableError",
]

"""The mapping of each game."""

from engine_service.api.games.backgammon import BackgammonMapping
from engine_service.api.games.mapping import GameMapping
from engine_service.api.games.tandem import TandemMapping

MAPPINGS: dict[str, GameMapping] = {"backgammon": BackgammonMapping(), "tandem": TandemMapping()}

"""The mapping of each game."""

from engine_service.api.games.backgammon import BackgammonMapping
from engine_service.api.games.mapping import Mapping
from engine_service.api.games.tandem import TandemMapping

MAPPINGS: dict[str, Mapping] = {"backgammon": BackgammonMapping(), "tandem": TandemMapping()}

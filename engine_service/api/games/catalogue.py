"""The one place where the service learns of a game's messages."""

from engine_service.api.games.backgammon import BackgammonMapping
from engine_service.api.games.mapping import GameMapping, TextMapping
from engine_service.api.games.tandem import TandemMapping
from rollwright_core.games.catalogue import CATALOGUE

_WITH_MESSAGES: dict[str, GameMapping] = {
    "backgammon": BackgammonMapping(),
    "tandem": TandemMapping(),
}

MAPPINGS: dict[str, GameMapping] = {
    name: _WITH_MESSAGES.get(name) or TextMapping(entry) for name, entry in CATALOGUE.items()
}

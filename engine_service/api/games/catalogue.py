"""The mapping of each game."""

from importlib import import_module

from engine_service.api.games.mapping import Mapping
from engine_service.games.catalogue import GAMES

MAPPINGS: dict[str, Mapping] = {
    name: import_module(f"engine_service.api.games.{name}").MAPPING for name in GAMES
}

"""The games there are: each folder beside this file is one."""

from importlib import import_module
from pkgutil import iter_modules

from engine_service import games
from engine_service.games.protocol import AnyGame

_FOUND: dict[str, AnyGame] = {
    name: import_module(f"engine_service.games.{name}.game").GAME
    for _, name, is_folder in iter_modules(games.__path__)
    if is_folder
}

GAMES = dict(sorted(_FOUND.items(), key=lambda found: found[1].code))
"""In the order in which they were added, so that a new game changes no other's place in a list."""

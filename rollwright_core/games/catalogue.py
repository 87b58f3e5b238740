"""The one place where the library learns of a game."""

from typing import NamedTuple

from rollwright_core.games.backgammon.game import GAME as BACKGAMMON
from rollwright_core.games.protocol import AnyGame
from rollwright_core.games.tandem.game import GAME as TANDEM


class Entry(NamedTuple):
    """A game's rules, and what is built on them.

    Each part is named as `module:name`, and is imported by the layer that uses it, when it does.
    So a server never loads the AI, and the rules depend on nothing above them.
    """

    rules: AnyGame
    player: str
    """A class that follows `ai.player.Player`."""


# A new game goes last, so that no other changes its place in `ListGames`.
_ENTRIES = (
    Entry(BACKGAMMON, player="rollwright_core.ai.backgammon.player:Player"),
    Entry(TANDEM, player="rollwright_core.ai.tandem.player:Player"),
)

CATALOGUE = {entry.rules.name: entry for entry in _ENTRIES}
GAMES = {name: entry.rules for name, entry in CATALOGUE.items()}

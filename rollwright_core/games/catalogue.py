"""The games there are."""

from rollwright_core.games.backgammon.game import GAME as BACKGAMMON
from rollwright_core.games.protocol import AnyGame
from rollwright_core.games.tandem.game import GAME as TANDEM

GAMES: dict[str, AnyGame] = {"backgammon": BACKGAMMON, "tandem": TANDEM}
"""A new game goes last, so that no other changes its place in `ListGames`."""

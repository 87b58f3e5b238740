"""The games there are."""

from engine_service.games.backgammon.game import GAME as BACKGAMMON
from engine_service.games.protocol import AnyGame
from engine_service.games.tandem.game import GAME as TANDEM

GAMES: dict[str, AnyGame] = {"backgammon": BACKGAMMON, "tandem": TANDEM}
"""A new game goes last, so that no other changes its place in `ListGames`."""

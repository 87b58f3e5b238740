"""The games there are."""

from engine_service.games.backgammon.game import Backgammon
from engine_service.games.protocol import AnyGame
from engine_service.games.tandem.game import Tandem

GAMES: dict[str, AnyGame] = {game.name: game for game in (Backgammon(), Tandem())}

"""The view of each game."""

from engine_service.terminal.backgammon import BackgammonView
from engine_service.terminal.screen import Screen
from engine_service.terminal.tandem import TandemView
from engine_service.terminal.view import View
from rollwright import Game

VIEWS: dict[str, View] = {"backgammon": BackgammonView(), "tandem": TandemView()}


def show_position(screen: Screen, game: Game) -> None:
    """The board from the side of the player who must act, if the game has a view, and its text."""
    if view := VIEWS.get(game.WhichOneof("table") or ""):
        screen.draw(view.picture(game, game.player, [""] * len(view.names(game)), []))
    screen.say((game.position, "dim"))

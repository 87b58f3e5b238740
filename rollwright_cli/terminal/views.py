"""The view of each game."""

from rollwright import Game
from rollwright_cli.terminal.backgammon import BackgammonView
from rollwright_cli.terminal.screen import Screen
from rollwright_cli.terminal.tandem import TandemView
from rollwright_cli.terminal.view import View

VIEWS: dict[str, View] = {"backgammon": BackgammonView(), "tandem": TandemView()}


def show_position(screen: Screen, game: Game) -> None:
    """The board from the side of the player who must act, if the game has a view, and its text."""
    if view := VIEWS.get(game.WhichOneof("table") or ""):
        screen.draw(view.picture(game, game.player, [""] * len(view.names(game)), []))
    screen.say((game.position, "dim"))

"""The drawing of each game."""

from collections.abc import Callable

from rollwright import Game, Move
from rollwright_core.drawing import backgammon, tandem

BOARDS: dict[str, Callable[[Game, Move, int | None], str]] = {
    "backgammon": backgammon.board,
    "tandem": tandem.board,
}


def board_svg(game: Game, move: Move | None = None, viewer: int | None = None) -> str:
    """The board from `viewer`'s side, with a legal move as arrows. Empty if it has no drawing."""
    draw = BOARDS.get(game.WhichOneof("table") or "")
    return draw(game, move or Move(), viewer) if draw else ""

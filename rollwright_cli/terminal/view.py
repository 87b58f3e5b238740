"""What the terminal must know of a game, beyond the calls that all games share."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Protocol

from rich.text import Text

from rollwright import Game, Move


class View(Protocol):
    def help(self, game: Game) -> str:
        """How moves are typed, and how the board is read."""

    def names(self, game: Game) -> list[Text]:
        """Indexed by player."""

    def picture(self, game: Game, viewer: int, roles: list[str], recent: list[Move]) -> list[Text]:
        """The table as `viewer` sees it, with the `recent` moves marked."""

    def action(self, game: Game, move: Move) -> str:
        """What a move other than a play or a pass did to leave this game, such as `doubles`."""

    def ending(self, game: Game) -> Text:
        """The result in a sentence."""

    def has_left(self, game: Game, player: int) -> bool:
        """Whether the game goes on without them."""


def side_by_side(board: Sequence[Text], panel: Sequence[Text | str]) -> list[Text]:
    width = max(map(len, board)) + 2
    return [
        Text.assemble(left, " " * (width - len(left)), right) if right else left
        for left, right in zip_longest(board, panel, fillvalue=Text())
    ]


def seat_line(game: Game, player: int, name: Text, role: str) -> Text:
    acts = player == game.player and not game.HasField("result")
    return Text.assemble("▶ " if acts else "  ", name, (f" ({role})" if role else "", "dim"))

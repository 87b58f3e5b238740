"""The drawing of each game."""

import json
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from rollwright_core.bounds import within
from rollwright_core.drawing.svg import Picture, Theme, document, element
from rollwright_core.games.catalogue import parts
from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import AnyGame, Move

THEMES: dict[str, Theme] = json.loads((files(__package__) / "themes.json").read_bytes())
DEFAULT_WIDTH = 600
WIDTHS = range(100, 2001)

BOARDS: dict[str, Callable[[Any, Any, int | None, Theme], Picture]] = parts("drawing")
"""Each draws a state, with any move, from a viewpoint."""


def board_svg(
    game: AnyGame,
    state: Any,
    move: Move | None = None,
    *,
    viewpoint: int | None = None,
    theme: str = "light",
    width: int = DEFAULT_WIDTH,
) -> str:
    """The board from one player's side, with a legal move as arrows.

    With no `viewpoint` it is seen from player 0's side, and numbered for the player to move.
    """
    if game.name not in BOARDS:
        raise RuleError(Reason.INVALID_REQUEST, f"{game.name} has no drawing", game=game.name)
    if theme not in THEMES:
        message = f"theme is {' or '.join(THEMES)}, not {quoted(theme)}"
        raise RuleError(Reason.INVALID_REQUEST, message, field="theme")
    within("viewpoint", viewpoint, range(state.players), 0)
    width = within("width", width, WIDTHS, DEFAULT_WIDTH)
    across, down, shapes = BOARDS[game.name](state, move, viewpoint, THEMES[theme])
    frame = element("rect", width=across, height=down, rx=16, fill=THEMES[theme]["frame"])
    label = "The position" + (f", with the move {move.notation}" if move else "")
    return document(f"board {game.name}", label, across, down, frame, *shapes, scale=width / across)

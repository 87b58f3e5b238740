"""Reviews as HTML pages, which have no script and load nothing."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from rollwright import Game, Move, Verdict
from rollwright_cli.report import plots, words
from rollwright_cli.report.review import Review
from rollwright_cli.report.season import Season
from rollwright_core.drawing.boards import THEMES, board_svg
from rollwright_core.table.tokens import read_state


def picture(shown: Game, move: Move | None = None) -> str:
    game, state, _, _ = read_state(shown.position)
    made = game.parse_move(state, move.notation) if move else None
    # A Tandem board is easier to follow if it does not turn.
    viewpoint = shown.player if shown.HasField("backgammon") else None
    return board_svg(game, state, made, viewpoint=viewpoint)


_TEMPLATES = Environment(
    loader=PackageLoader("rollwright_cli.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals.update(words=words, plots=plots, board_svg=picture, theme=THEMES["light"])


def review_page(review: Review, mistakes: Sequence[Verdict]) -> str:
    listed = {*map(words.anchor, mistakes)}
    return _TEMPLATES.get_template("review.html").render(review=review, listed=listed)


def season_page(seasons: Sequence[Season], notes: Sequence[str]) -> str:
    return _TEMPLATES.get_template("season.html").render(seasons=seasons, notes=notes)

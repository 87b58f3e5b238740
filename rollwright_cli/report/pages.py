"""Reviews as HTML pages, which have no script and load nothing."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from rollwright_cli.report import plots, words
from rollwright_cli.report.review import Review
from rollwright_cli.report.season import Season
from rollwright_core.drawing.boards import board_svg

_TEMPLATES = Environment(
    loader=PackageLoader("rollwright_cli.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals.update(words=words, plots=plots, board_svg=board_svg)


def review_page(review: Review) -> str:
    return _TEMPLATES.get_template("review.html").render(review=review)


def season_page(seasons: Sequence[Season], notes: Sequence[str]) -> str:
    return _TEMPLATES.get_template("season.html").render(seasons=seasons, notes=notes)

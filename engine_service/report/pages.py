"""Reviews as HTML pages, which have no script and load nothing."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine_service.drawing.boards import board_svg
from engine_service.report import plots, words
from engine_service.report.review import Review
from engine_service.report.season import Season

_TEMPLATES = Environment(
    loader=PackageLoader("engine_service.report"),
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

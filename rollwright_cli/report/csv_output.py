"""A season as CSV, for a spreadsheet."""

import csv
import re
from collections.abc import Sequence
from io import StringIO

from rollwright_cli.report.season import SUMS, Season

_FORMULA_STARTS = ("=", "+", "-", "@", "#")
_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?"
)
_PART_OF_A_VALUE = re.compile(rf"{_MONTH}|[ap]m?|e|t", re.IGNORECASE)
"""The words that a date, a time or a number may hold: `May 5`, `3pm`, `1e5`, `2026-01-05T12:00`."""


def season_csv(seasons: Sequence[Season]) -> str:
    """A row for each file."""
    out = StringIO()
    rows = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    about = ("date", "file", "game", "player", "opponents", "score", "opponent_score")
    rows.writerow([*about, "pr", "checker_pr", "cube_pr", *SUMS])
    for season in seasons:
        for row in season.entries:
            summary = row.summary
            words = map(_as_text, (row.file, row.game, season.player, row.opponents))
            ratings = (
                round(summary.pr, 2) if summary.decisions else None,
                round(summary.checker_pr, 2) if summary.checker_decisions else None,
                round(summary.cube_pr, 2) if summary.cube_decisions else None,
            )
            sums = (round(getattr(summary, name), 4) for name in SUMS)
            rows.writerow([row.day, *words, row.score, row.opponent_score, *ratings, *sums])
    return out.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that looks like a formula, and convert one like a value."""
    is_formula = cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula or _looks_like_a_value(cell) else cell


def _looks_like_a_value(cell: str) -> bool:
    if not any(map(str.isdigit, cell)):
        return cell.strip().lower() in ("true", "false")
    return all(map(_PART_OF_A_VALUE.fullmatch, re.findall(r"[^\W\d_]+", cell)))

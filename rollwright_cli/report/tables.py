"""Tables for the terminal. Every cell is a `Text`, so a name is never read as markup."""

import sys
from collections.abc import Collection, Mapping, Sequence
from io import TextIOWrapper

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

Row = Mapping[str, str | Text]

_GRADE_STYLES = {"doubtful": "yellow", "error": "dark_orange", "blunder": "bold red"}
_FOLDED = ("", "Player", "Played", "Best", "Move", "File", "Against", "Why", "Position", "Reason")
_WORDS = (*_FOLDED, "Roll", "Grade", "Date", "Away")
_UNWRAPPED = 200


def output_console() -> Console:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name may not fit the terminal's encoding.
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = _UNWRAPPED
    return console


def table(rows: Sequence[Row], words: Collection[str] = ()) -> Table:
    """Its headings are the first row's keys. Words are set left, and figures right.

    `words` names more columns of words.
    """
    columns = [
        Column(
            heading,
            justify="left" if heading in (*_WORDS, *words) else "right",
            overflow="fold",
            no_wrap=heading not in (*_FOLDED, *words),
        )
        for heading in rows[0]
    ]
    return _filled(columns, [list(row.values()) for row in rows])


def figures_table(names: Sequence[str], figures: Sequence[Mapping[str, str]]) -> Table:
    """A column for each player."""
    columns = [Column(), *(Column(Text(name), justify="right", overflow="fold") for name in names)]
    return _filled(columns, [[label, *(own[label] for own in figures)] for label in figures[0]])


def graded(grade: str) -> Text:
    return Text(grade, _GRADE_STYLES.get(grade, "dim"))


def _filled(columns: Sequence[Column], rows: Sequence[Sequence[str | Text]]) -> Table:
    made = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        made.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    return made

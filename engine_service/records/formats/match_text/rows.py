"""The lines of a game in match text, taken apart but not yet checked against the rules."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from engine_service.games.errors import quoted
from engine_service.games.protocol import Dice
from engine_service.records.formats.text import Line, Section, is_comment
from engine_service.records.record import Work, located, unsound


class Action(Enum):
    ROLL = auto()
    DOUBLE = auto()
    TAKE = auto()
    DROP = auto()
    BEAVER = auto()
    WIN = auto()
    LOSE = auto()


class Entry(NamedTuple):
    """One column of one row."""

    line_number: int
    player: int | None
    """None if the file has lost its columns, and the entry is alone in its row."""
    action: Action
    dice: Dice = ()
    play: str = ""
    figure: int | None = None
    """The cube's new value, or the points won or lost."""


class Page(NamedTuple):
    """A game's lines."""

    line_number: int
    names: tuple[str, str]
    scores: tuple[int, ...]
    entries: list[Entry]


_WORDS = {
    **dict.fromkeys(("doubles", "redoubles"), Action.DOUBLE),
    **dict.fromkeys(("takes", "accepts"), Action.TAKE),
    **dict.fromkeys(("drops", "passes", "rejects"), Action.DROP),
    **dict.fromkeys(("losses", "loses", "resigns"), Action.LOSE),
    "beavers": Action.BEAVER,
    "wins": Action.WIN,
}
PLAY = re.compile(r"\b[1-6]{2} ?:\s*(?:[0-9]{1,2}|bar|b)(?:/\w{1,3}\*?)+(?![\w/])", re.I)
"""Tells a row from a note above or below the games."""

_NUMBERING = re.compile(r"\s*[0-9]{1,5}\s*\)")
_ENTRY_START = re.compile(rf"(?<![^\s)])(?:[0-9]{{2}} ?:|(?:{'|'.join(_WORDS)})\b)", re.I | re.A)
_FIGURE = re.compile(
    r"(?:=> ?|to )?(-?[0-9]{1,10})?(?: points?)?(?: ?(?:and (?:the )?match|game))?"
)
_FIRST_SCORE = re.compile(r"(\s*):(\s*)([0-9]{1,6})(\s+)")
_LAST_SCORE = re.compile(r"(.*):\s*([0-9]{1,6})")
_WIDE_GAP = re.compile(r"\S\s*( {3}|\t\s|\s\t)\s*\S|^\t\t")

# Before an entry of the left column there is a tab and a space at most.
_RIGHT_COLUMN = 11


def shown_name(name: str, player: int) -> str:
    """A name as it stands above its column, where other programs stumble on a colon."""
    return " ".join(name.replace(":", " ").split())[:30].strip() or f"Player {player + 1}"


def read_pages(sections: Sequence[Section], names: Sequence[str | None]) -> Work[list[Page]]:
    """`names` are the headers', which help to split a line of names and scores."""
    has_columns = False
    for section in sections:
        for line in section.lines:
            has_columns = has_columns or bool(_WIDE_GAP.search(line.text))
            yield
    pages = []
    for number, section in enumerate(sections, 1):
        pages.append((yield from _read_page(number, section, names, has_columns)))
    return pages


def _read_page(
    number: int, section: Section, names: Sequence[str | None], has_columns: bool
) -> Work[Page]:
    page = Page(section.line_number, ("", ""), (), [])
    margin, ended, headed = 0, False, False
    for line in section.lines:
        with located(f"game {number}, line {line.number}"):
            if not (headed or page.entries) and (heading := _read_heading(line, names)):
                # A name may start as a comment does, so such a line stands until a better one.
                page, headed = heading, not is_comment(line)
                margin = _indent(line.text) if heading.names[0] else 0
            elif is_comment(line):
                pass
            elif not page.scores:
                raise unsound(
                    f"{quoted(line.text.strip())} is not a line of names and scores, "
                    "such as 'Ann : 0   Bob : 2'"
                )
            elif not ended or _NUMBERING.match(line.text) or PLAY.search(line.text):
                entries = _read_row(line, margin, has_columns)
                if ended and any(e.action not in (Action.WIN, Action.LOSE) for e in entries):
                    raise unsound("the game goes on after the row that says who wins")
                page.entries.extend(entries)
                ended = ended or any(entry.action is Action.WIN for entry in entries)
        yield
    return page


def _read_heading(line: Line, names: Sequence[str | None]) -> Page | None:
    """A name may hold colons and digits, so weigh every place where the first could end."""
    if not (last := _LAST_SCORE.fullmatch(line.text)):
        return None
    choices = []
    for first in _FIRST_SCORE.finditer(last[1]):
        found = last[1][: first.start()].strip(), last[1][first.end() :].strip()
        as_in_headers = sum(name in names for name in found)
        weight = as_in_headers, len(first[4].expandtabs()) > 1, bool(first[1]) + bool(first[2])
        choices.append((weight, Page(line.number, found, (int(first[3]), int(last[2])), [])))
    return max(choices, key=lambda choice: choice[0])[1] if choices else None


def _read_row(line: Line, margin: int, has_columns: bool) -> list[Entry]:
    text = "".join(" " if letter.isspace() else letter for letter in line.text.expandtabs())
    numbering = _NUMBERING.match(text)
    begins = numbering.end() if numbering else 0
    starts = [found.start() for found in _ENTRY_START.finditer(text, begins)]
    if stray := text[begins : starts[0] if starts else None].strip():
        raise unsound(f"{quoted(stray)} is not a roll and its play, a cube action or a result")
    if len(starts) > 2:
        raise unsound("the row has more than two columns")

    parts = [text[at:to] for at, to in zip(starts, [*starts[1:], None], strict=False)]
    columns: list[int | None] = [0, 1]
    if len(starts) == 1:
        columns = [_lone_column(line.text, margin, has_columns)]
    elif parts and re.fullmatch(r"[0-9]{2}: {7}", parts[0]) and parts[1].startswith("Wins"):
        # So GNU Backgammon writes a resignation that comes after the winner's roll.
        columns = [0, 1 if "\t" in line.text else 0]
    return [_read_entry(line.number, *pair) for pair in zip(columns, parts, strict=False)]


def _lone_column(text: str, margin: int, has_columns: bool) -> int | None:
    """The column of a row's only entry, if the space before it tells."""
    if numbering := _NUMBERING.match(text):
        # A tab may stand for any run of spaces, so the one before the number does not count.
        text, margin = text[numbering.end() :], 0
    indent = _indent(text)
    if indent - margin >= _RIGHT_COLUMN:
        return 1
    return 0 if has_columns and (numbering or indent) else None


def _indent(text: str) -> int:
    return len(text.expandtabs()) - len(text.expandtabs().lstrip())


def _read_entry(line_number: int, player: int | None, text: str) -> Entry:
    if text[0].isdigit():
        dice, _, play = text.partition(":")
        return Entry(line_number, player, Action.ROLL, (int(dice[0]), int(dice[1])), play.strip())
    word, rest = re.split(r"(?<=[a-z])\b", " ".join(text.lower().split()), maxsplit=1)
    figure = _FIGURE.fullmatch(rest.strip())
    if word not in _WORDS or not figure:
        raise unsound(f"{quoted(text.strip())} is not a cube action or a result")
    return Entry(line_number, player, _WORDS[word], figure=int(figure[1]) if figure[1] else None)

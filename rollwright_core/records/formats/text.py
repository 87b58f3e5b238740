"""What the text formats of all games share: lines, numbered games, and turns as text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import NamedTuple

from rollwright_core.bounds import at_most
from rollwright_core.games.errors import quoted
from rollwright_core.games.protocol import Dice, MoveKind
from rollwright_core.records.builder import MAX_TURNS, RecordBuilder, check_size
from rollwright_core.records.formats.file import File
from rollwright_core.records.formats.headers import (
    CONTROLS,
    LONGEST_LINE,
    QUOTES,
    Header,
    Headers,
    header_line,
)
from rollwright_core.records.record import Turn, invalid_line, invalid_record, is_not, located

UNPLAYED = "????"
"""Stands for the move of a roll that was never played."""
SGF_START = re.compile(r"^[ \t]*+\(\s*+;\s*+[A-Za-z]++\s*+\[", re.MULTILINE)

_HEADER = re.compile(rf"\s*+;?\s*+\[([^{QUOTES}\[\]]+)[{QUOTES}](.*)[{QUOTES}]\s*\]\s*")
_SHARED_KEYS = (
    r"game\s*[0-9]+\s*(?:position|(?:turn|times)\s*[0-9]*)",
    r"dice\s+(?:commitment|entropy|secret)",
    r"clock\s+ms(?:\s+left)?",
)
_UNQUOTED = r"[=:].*|(?:P[1-9]|reserve)\s.*|\S*+(?:\s++gammon)?[^a-z]*+"
"""A header's value, as against a remark: a turn, a clock, or one word and then only figures."""
_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")  # In text that was saved from a terminal.
GAME = re.compile(r"\s*game\s+[0-9]{1,6}\s*", re.IGNORECASE)
_ROW = re.compile(r"^[^\S\n]*+[0-9]{1,6}+ *+\).*", re.MULTILINE)
_MOST_LINES = 10 * MAX_TURNS
_TURN = re.compile(r"p([1-9])\s+(?:([0-9]{1,2})\s*:)?\s*(.*)", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    text: str


class Section(NamedTuple):
    """A game's lines, and the number of its `Game N` line."""

    line_number: int
    lines: list[Line]


class WrittenTurn(NamedTuple):
    """A turn as text: `P2 61: resign gammon`. Files count players from 1."""

    player: int
    dice: Dice
    move: str

    @classmethod
    def of(cls, turn: Turn) -> "WrittenTurn":
        return cls(turn.player, turn.dice, turn.move.notation if turn.move else UNPLAYED)

    @classmethod
    def read(cls, text: str) -> "WrittenTurn":
        if not (found := _TURN.fullmatch(text.strip())):
            raise is_not(text, "a turn, such as P1 4: pass")
        return cls(int(found[1]) - 1, tuple(map(int, found[2] or "")), found[3])

    def __str__(self) -> str:
        dice = "".join(map(str, self.dice)) + ": " if self.dice else ""
        return f"P{self.player + 1} {dice}{self.move}"

    def add_to(self, builder: RecordBuilder) -> None:
        if self.dice:
            builder.roll(self.player, self.dice)
        if not self.dice or self.move.strip("?").lower() not in ("", MoveKind.ROLL.name.lower()):
            builder.make_written(self.player, self.move)


def first_lines(file: File) -> Iterator[Line]:
    """The first thousand that are not headers, or those above SGF, whose comments hold anything."""
    sgf = SGF_START.search(file.text, 0, 10_000)
    lines = _lines(file.text[: sgf.start()] if sgf else file.text)
    return islice((line for line in lines if not read_header(line.text)), 1000)


def has_title(file: File, title: re.Pattern[str]) -> bool:
    return any(title.fullmatch(line.text) for line in first_lines(file))


def check_turns(file: File, turn: re.Pattern[str]) -> None:
    """Refuses a file that is too long before any of it is played. `turn` finds no more than are."""
    check_size(len(turn.findall("\n".join(_ROW.findall(file.text)))), "turns")


def read_headers_and_lines(
    file: File, own_keys: Iterable[str], no_header: re.Pattern[str] | None = None
) -> tuple[Headers, list[Line]]:
    """The headers, and the other lines that are not blank.

    A damaged header that would have changed the games is refused, not taken for a comment.
    A line that starts with `no_header` is left to the format, even if it looks like a header.
    """
    keys = "|".join((*_SHARED_KEYS, *own_keys))
    value = rf"[{QUOTES}'\u2018].*"
    damaged = re.compile(
        rf"[\s;#]*+(?:\[\s*+(?:{keys})\b\s*+(?:{value}|{_UNQUOTED})|(?:{keys})\s*+{value}\])",
        re.IGNORECASE,
    )
    headers, lines = Headers(), []
    for line in _lines(file.text):
        if no_header and no_header.match(line.text):
            lines.append(line)
        elif header := read_header(line.text):
            headers.add(*header)
        elif damaged.fullmatch(line.text):
            wanted = f"a whole header, such as {header_line(('Key', 'value'))}"
            raise invalid_line(line.number, f"{quoted(line.text.strip())} is not {wanted}")
        else:
            lines.append(line)
    return headers, lines


def _lines(whole: str) -> Iterator[Line]:
    """Those that are not blank."""
    at_most(whole.count("\n"), _MOST_LINES, "a record's file has {} lines at most")
    for number, text in enumerate(whole.split("\n"), 1):
        # Files that were joined have a byte-order mark inside.
        text = text and CONTROLS.sub(" ", _COLOUR.sub("", text)).rstrip().lstrip("\ufeff")
        if len(text) > LONGEST_LINE:
            # Cut, with a mark that no row or header can hold: only a note may be so long.
            text = text[:LONGEST_LINE] + "\N{HORIZONTAL ELLIPSIS}"
        if text:
            yield Line(number, text)


def read_header(text: str) -> Header | None:
    found = _HEADER.fullmatch(text) if len(text) <= LONGEST_LINE else None
    return (" ".join(found[1].split()), found[2]) if found and found[1].strip() else None


def encode(headers: Iterable[Header], lines: Iterable[str]) -> bytes:
    return "\n".join([*map(header_line, headers), *lines, ""]).encode()


def at_line(game: int, line: int) -> AbstractContextManager[None]:
    return located(f"game {game}, line {line}", game=game, line=line)


def split_games(
    lines: Iterable[Line], title: re.Pattern[str], play: re.Pattern[str]
) -> tuple[str, list[Section]]:
    """The number in the title line, and the games.

    Other text above the games is left out, unless it is below the title and has a `play` in it.
    """
    number = ""
    sections: list[Section] = []
    for line in lines:
        if found := title.fullmatch(line.text):
            if sections:
                raise invalid_line(line.number, "a second match starts, and a file holds one")
            number = found[1]
        elif number and GAME.fullmatch(line.text):
            sections.append(Section(line.number, []))
        elif sections:
            sections[-1].lines.append(line)
        elif number and play.search(line.text) and not is_comment(line):
            raise invalid_line(line.number, "a play comes before a line such as 'Game 1'")
    if not sections:
        raise invalid_record("the file has no game: each starts with a line such as 'Game 1'")
    return number, sections


def is_comment(line: Line) -> bool:
    return line.text.lstrip().startswith((";", "#"))

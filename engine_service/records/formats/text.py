"""What the text formats of all games share: headers, numbered games, and turns as text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine_service.games.errors import Reason, RuleError, quoted
from engine_service.games.protocol import Dice, MoveKind
from engine_service.records.builder import RecordBuilder
from engine_service.records.formats.file import File
from engine_service.records.record import DiceProof, Notes, Turn, Work, unsound

UNPLAYED = "????"
"""Stands for the move of a roll that was never played."""

CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
QUOTES = '"\u201c\u201d'
"""Around a header's value. Editors curl them unasked."""

LONGEST_LINE = 1000
MAX_HEADERS = 2000

_HEADER = re.compile(rf"\s*+;?\s*+\[([^{QUOTES}\[\]]+)[{QUOTES}](.*)[{QUOTES}]\s*\]\s*")
_GAME = re.compile(r"\s*game\s+[0-9]{1,6}\s*", re.IGNORECASE)
_PROOF_KEYS = ("Dice Commitment", "Dice Entropy", "Dice Secret")
_RESERVED = re.compile(
    r"player [1-9]|dice (commitment|entropy|secret)|game [0-9]+ (position|turn [0-9]+)", re.I
)
_KEY = re.compile(rf"[^\s{QUOTES}\[\]]+( [^\s{QUOTES}\[\]]+)*")
_TURN = re.compile(r"p([1-9])\s+(?:([0-9]{1,2})\s*:)?\s*(.*)", re.IGNORECASE)
_SWITCH = {"on": True, "off": False, "yes": True, "no": False, "true": True, "false": False}


class Line(NamedTuple):
    number: int
    text: str


class Sheet(NamedTuple):
    """A file's text. A format takes the headers that it knows out of `headers`."""

    headers: list[tuple[str, str]]
    lines: list[Line]
    """All but headers and blank lines."""


class Section(NamedTuple):
    """A game's lines, and the number of its `Game N` line."""

    line_number: int
    lines: list[Line]


class Said(NamedTuple):
    """A turn as text: `P2 61: resign gammon`. Files count players from 1."""

    player: int
    dice: Dice
    move: str

    @classmethod
    def of(cls, turn: Turn) -> "Said":
        return cls(turn.player, turn.dice, turn.move.notation if turn.move else UNPLAYED)

    @classmethod
    def read(cls, text: str) -> "Said":
        if not (found := _TURN.fullmatch(text.strip())):
            raise unsound(f"{quoted(text.strip())} is not a turn, such as P1 4: pass")
        return cls(int(found[1]) - 1, tuple(map(int, found[2] or "")), found[3])

    def __str__(self) -> str:
        dice = "".join(map(str, self.dice)) + ": " if self.dice else ""
        return f"P{self.player + 1} {dice}{self.move}"

    def add_to(self, builder: RecordBuilder) -> None:
        if self.dice:
            builder.roll(self.player, self.dice)
        if not self.dice or self.move.strip("?").lower() not in ("", MoveKind.ROLL.name.lower()):
            builder.say(self.player, self.move)


def has_title(file: File, title: re.Pattern[str]) -> Work[bool]:
    """Whether the title is among the first thousand lines that are not headers."""
    count = 0
    for line in _lines(file):
        if title.fullmatch(line.text):
            return True
        count += bool(line.text) and not _header(line)
        if count == 1000:
            break
        yield
    return False


def read_sheet(file: File) -> Work[Sheet]:
    sheet = Sheet([], [])
    for line in _lines(file):
        if header := _header(line):
            sheet.headers.append(header)
            check_header_count(len(sheet.headers))
        elif line.text:
            sheet.lines.append(line)
        yield
    return sheet


def _lines(file: File) -> Iterator[Line]:
    for number, text in enumerate(file.text.split("\n"), 1):
        text = CONTROLS.sub(" ", text).rstrip()
        if len(text) > LONGEST_LINE:
            # Cut, with a mark that no row or header can hold: only a note may be so long.
            text = text[:LONGEST_LINE] + "\N{HORIZONTAL ELLIPSIS}"
        yield Line(number, text)


def _header(line: Line) -> tuple[str, str] | None:
    found = _HEADER.fullmatch(line.text)
    return (" ".join(found[1].split()), found[2]) if found and found[1].strip() else None


def encode(lines: Iterable[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


def split_games(
    lines: Iterable[Line], title: re.Pattern[str], play: re.Pattern[str]
) -> Work[tuple[str, list[Section]]]:
    """The number in the title line, and the games.

    Other text above the games is left out, unless it is below the title and has a `play` in it.
    """
    number = ""
    sections: list[Section] = []
    for line in lines:
        if found := title.fullmatch(line.text):
            if sections:
                raise unsound(f"line {line.number}: a second match starts, and a file holds one")
            number = found[1]
        elif number and _GAME.fullmatch(line.text):
            sections.append(Section(line.number, []))
        elif sections:
            sections[-1].lines.append(line)
        elif number and play.search(line.text) and not is_comment(line):
            raise unsound(f"line {line.number}: a play comes before a line such as 'Game 1'")
        yield
    if not sections:
        raise unsound("the file has no game: each starts with a line such as 'Game 1'")
    return number, sections


def is_comment(line: Line) -> bool:
    return line.text.lstrip().startswith((";", "#"))


def take(sheet: Sheet, key: str) -> str | None:
    """Remove a header, and return its value."""
    wanted = key.lower()
    values = [value for name, value in sheet.headers if name.lower() == wanted]
    sheet.headers[:] = [header for header in sheet.headers if header[0].lower() != wanted]
    if len(set(values)) > 1:
        raise _given_twice(key)
    return values[0] if values else None


def _given_twice(key: str) -> RuleError:
    return unsound(f"the {key} header is given twice, with different values")


def take_switch(sheet: Sheet, key: str) -> bool | None:
    value = take(sheet, key)
    if value is not None and value.strip().lower() not in _SWITCH:
        raise unsound(f"the {key} header is On or Off, not {quoted(value)}")
    return None if value is None else _SWITCH[value.strip().lower()]


def take_number(sheet: Sheet, key: str) -> int | None:
    value = take(sheet, key)
    if value is not None and not re.fullmatch("[0-9]{1,10}", value.strip()):
        raise unsound(f"the {key} header is a number, not {quoted(value)}")
    return None if value is None else int(value)


def take_of_games(sheet: Sheet) -> dict[str, str]:
    """Remove the headers on single games, such as `Game 2 Position`. Keys are in lower case."""
    kept = []
    taken: dict[str, str] = {}
    for key, value in sheet.headers:
        if key.lower().startswith("game ") and _RESERVED.fullmatch(key):
            if taken.setdefault(key.lower(), value) != value:
                raise _given_twice(key)
        else:
            kept.append((key, value))
    sheet.headers[:] = kept
    return taken


def take_names(sheet: Sheet, players: int) -> list[str | None]:
    return [take(sheet, f"Player {player + 1}") for player in range(players)]


def take_notes(sheet: Sheet, names: Iterable[str]) -> Notes:
    """Call it last: the headers that are left go into the notes."""
    proof = DiceProof(*(take(sheet, key) or "" for key in _PROOF_KEYS))
    others = tuple(header for header in sheet.headers if not _RESERVED.fullmatch(header[0]))
    return Notes(tuple(names), others, proof if any(proof) else None)


def check_header_count(count: int) -> None:
    if count > MAX_HEADERS:
        raise RuleError(Reason.TOO_LARGE, f"a record has {MAX_HEADERS} headers at most")


def switch(value: bool) -> str:
    return "On" if value else "Off"


def write_headers(
    notes: Notes, own: Iterable[tuple[str, str]], own_keys: Iterable[str]
) -> Work[list[str]]:
    """The notes, and the format's `own` headers. No note may take one of `own_keys`."""
    reserved = {key.lower() for key in own_keys}
    for key, _ in notes.headers:
        if not _KEY.fullmatch(key):
            raise unsound(f"a header's key is words without quotes or brackets, not {quoted(key)}")
        if key.lower() in reserved or _RESERVED.fullmatch(key):
            raise unsound(f"the {key} header is written from the record itself: leave it out")
        yield
    lines = []
    for key, value in (
        *notes.headers,
        *((f"Player {player + 1}", name) for player, name in enumerate(notes.player_names)),
        *(pair for pair in zip(_PROOF_KEYS, notes.dice_proof or (), strict=False) if pair[1]),
        *own,
    ):
        line = f'; [{key} "{value}"]'
        if CONTROLS.search(line) or len(line) > LONGEST_LINE:
            raise unsound(
                f"the {quoted(key)} header must be one line of text, "
                f"under {LONGEST_LINE} characters"
            )
        lines.append(line)
        check_header_count(len(lines))
        yield
    return lines

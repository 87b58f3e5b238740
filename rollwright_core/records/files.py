"""Records to and from files, in whichever format."""

import re
from pkgutil import resolve_name

from rollwright_core.bounds import at_most
from rollwright_core.games.catalogue import CATALOGUE
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.records.formats.file import File, Format, MoveWarning
from rollwright_core.records.formats.headers import LONGEST_LINE
from rollwright_core.records.record import Record, invalid_record

MAX_RECORD_BYTES = 2 * 1024 * 1024
"""Room for the most turns, with their times. A match to 25 is about 40 KB."""

FORMATS: list[Format] = [resolve_name(name) for game in CATALOGUE.values() for name in game.formats]

_TOO_LARGE = "a record's file is {} bytes at most"
_BINARY_FORMATS = {
    b"RGMH": "an eXtreme Gammon file (.xg)",
    b"PK\x03\x04": "a zip archive, or an office document",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
}
_TEXT_FORMATS = {
    r"\{\\rtf": "rich text (.rtf)",
    r'\{\s*"format"\s*:\s*"BGF"': "a BGBlitz file (.bgf)",
    r'\[?\s*\{\s*"': "JSON",
    r"(?i)<[?!a-z]": "HTML or XML",
}


def read_file(
    content: bytes, warnings: list[MoveWarning] | None = None, encoding: str = ""
) -> Record:
    """Given a list of `warnings`, illegal plays and doubles stand, and are added to it.

    `encoding` is that of a file that is not Unicode and declares none.
    """
    at_most(len(content), MAX_RECORD_BYTES, _TOO_LARGE)
    for start, name in _BINARY_FORMATS.items():
        if content.startswith(start):
            raise _unsupported(name)
    file = File(content, warnings, encoding)
    for known in FORMATS:
        if known.sniff(file):
            return known.read(file)

    text = file.text
    for pattern, name in _TEXT_FORMATS.items():
        if re.match(pattern, text.lstrip()[:LONGEST_LINE]):
            raise _unsupported(name)
    if "\0" in text:
        raise _unsupported("not text")
    if not text.strip():
        raise invalid_record("the file is empty")
    titles = " or ".join(f"'{known.title}'" for known in FORMATS)
    raise invalid_record(f"the file is not a record: it has no line such as {titles}")


def write_file(record: Record, style: str = "text") -> bytes:
    game = record.game.name
    formats = {known.style: known for known in FORMATS if known.game == game}
    if style not in formats:
        message = f"a game of {game} cannot be written as {style.upper()}"
        message += f", only as {' or '.join(formats)}" * bool(formats)
        raise RuleError(Reason.UNSUPPORTED_FORMAT, message, field="format")
    content = formats[style].write(record)
    at_most(len(content), MAX_RECORD_BYTES, _TOO_LARGE)
    return content


def _unsupported(name: str) -> RuleError:
    return RuleError(
        Reason.UNSUPPORTED_FORMAT,
        f"the file is {name}: export the match as text (.mat or .txt) or SGF, and send that",
        format=name,
    )

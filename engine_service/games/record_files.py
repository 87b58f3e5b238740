"""Record files as bytes: their encodings, their size, and which game's they are."""

import codecs
import re
from importlib import import_module
from importlib.util import find_spec

from engine_service.games.catalogue import GAMES
from engine_service.games.errors import Reason, RuleError
from engine_service.games.record import Line, Record, Recorder, Sheet, Work, unsound
from engine_service.games.record_text import CONTROLS, LONGEST_LINE, QUOTES, check_header_count

MAX_RECORD_BYTES = 1024 * 1024
"""A match to 25 is about 40 KB."""

RECORDERS: dict[str, Recorder] = {
    name: import_module(module).RECORDER
    for name in GAMES
    if find_spec(module := f"engine_service.games.{name}.record")
}
"""Of the games that have a record format."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY_FORMATS = {
    b"RGMH": "an eXtreme Gammon file (.xg)",
    b"PK\x03\x04": "a zip archive, or an office document",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
}
_TEXT_FORMATS = {
    r"\(\s*;": "a Smart Game Format file (.sgf)",
    r"\{\\rtf": "rich text (.rtf)",
    r'\{\s*"format"\s*:\s*"BGF"': "a BGBlitz file (.bgf)",
    r'\[?\s*\{\s*"': "JSON",
    r"(?i)<[?!a-z]": "HTML or XML",
}
_HEADER = re.compile(rf"\s*+;?\s*+\[([^{QUOTES}\[\]]+)[{QUOTES}](.*)[{QUOTES}]\s*\]\s*")


def read_file(content: bytes) -> Work[Record]:
    check_size(len(content))
    for start, name in _BINARY_FORMATS.items():
        if content.startswith(start):
            raise _unsupported(name)
    text = _decode(content)
    sheet = yield from _sheet(text)
    for recorder in RECORDERS.values():
        if recorder.recognises(sheet):
            return (yield from recorder.read(sheet))

    for pattern, name in _TEXT_FORMATS.items():
        if re.match(pattern, text.lstrip()[:LONGEST_LINE]):
            raise _unsupported(name)
    if "\0" in text:
        raise _unsupported("not text")
    if not text.strip():
        raise unsound("the file is empty")
    titles = " or ".join(f"'{recorder.title}'" for recorder in RECORDERS.values())
    raise unsound(f"the file is not a record: it has no line such as {titles}")


def write_file(record: Record) -> Work[bytes]:
    lines = yield from RECORDERS[record.game.name].write(record)
    content = "\n".join([*lines, ""]).encode()
    check_size(len(content))
    return content


def check_size(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise RuleError(Reason.TOO_LARGE, f"a record's file is {MAX_RECORD_BYTES} bytes at most")


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding, "replace")
    # Without a mark, UTF-16 shows as a zero beside nearly every character.
    for first, encoding in enumerate(("utf-16-be", "utf-16-le")):
        if content[first::2].count(0) > len(content) // 4 > content[1 - first :: 2].count(0):
            return content.decode(encoding, "replace")
    try:
        # Not `final`, since a file that stops midway may stop inside a character.
        return codecs.getincrementaldecoder("utf-8-sig")().decode(content)
    except UnicodeError:
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def _sheet(text: str) -> Work[Sheet]:
    sheet = Sheet([], [])
    # DOS ends a file with Ctrl-Z, and files that were joined have a byte-order mark inside.
    text = text.rstrip("\x1a\0").replace("\n\ufeff", "\n").lstrip("\ufeff")
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        line = CONTROLS.sub(" ", line).rstrip()
        if len(line) <= LONGEST_LINE and (header := _HEADER.fullmatch(line)) and header[1].strip():
            sheet.headers.append((" ".join(header[1].split()), header[2]))
            check_header_count(len(sheet.headers))
        elif len(line) > LONGEST_LINE:
            # Cut, with a mark that no row can hold: only a title or a comment may be so long.
            sheet.lines.append(Line(number, line[:LONGEST_LINE] + "\N{HORIZONTAL ELLIPSIS}"))
        elif line:
            sheet.lines.append(Line(number, line))
        yield
    return sheet


def _unsupported(name: str) -> RuleError:
    return RuleError(
        Reason.UNSUPPORTED_FORMAT,
        f"the file is {name}: export the match as text (.mat or .txt) and send that",
    )

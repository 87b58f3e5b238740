"""A file to be read, and what each format supplies."""

import codecs
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from engine_service.records.record import Record, Work

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class File:
    """A file's bytes. Its text is worked out once, for all the formats that ask."""

    def __init__(self, content: bytes) -> None:
        self.content = content

    @cached_property
    def text(self) -> str:
        """With `\\n` for every line end."""
        # DOS ends a file with Ctrl-Z, and files that were joined have a byte-order mark inside.
        text = _decode(self.content).rstrip("\x1a\0").replace("\n\ufeff", "\n").lstrip("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")


class Format(NamedTuple):
    game: str
    """The name of the game that it holds."""
    title: str
    """An example of the text by which its files are known."""
    sniff: Callable[[File], Work[bool]]
    """Whether the file is meant to be in this format, sound or not."""
    read: Callable[[File], Work[Record]]
    """Raises `RuleError` with the game and the line."""
    write: Callable[[Record], Work[bytes]]
    """A file that `read` turns into the same record."""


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

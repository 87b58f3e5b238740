"""A file to be read, and what each format supplies."""

import codecs
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import chardet

from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.records.record import Record

_DECLARED = re.compile(rb"\s*+\(\s*+;(?:.{,2000}?\])??\s*+CA\s*+\[([ -Z^-z]{1,40})\]", re.DOTALL)
"""SGF's name for its charset."""
_USUAL = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251")
"""Among all there are, a few accented letters would pass for almost any."""
_NOT_CHARSETS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")


class MoveWarning(NamedTuple):
    """A move in a file that broke a rule and stood."""

    game_index: int
    turn_index: int
    line: int
    error: RuleError


class File:
    """A file's bytes. Its text is worked out once, for all the formats that ask."""

    def __init__(
        self, content: bytes, warnings: list[MoveWarning] | None = None, encoding: str = ""
    ) -> None:
        if encoding and not _is_charset(encoding):
            message = f"{quoted(encoding)} is not an encoding, such as windows-1251 or shift_jis"
            raise RuleError(Reason.INVALID_REQUEST, message, field="encoding")
        self.content, self._encoding = content, encoding
        self.warnings = warnings
        """Where a reader lists illegal plays. With no list, it refuses them."""

    @cached_property
    def text(self) -> str:
        """With `\\n` for every line end."""
        text = self.content.decode(self._charset(), "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")

    def _charset(self) -> str:
        """What the file declares, else Unicode, else the caller's word, else the likeliest."""
        declared = found[1].decode() if (found := _DECLARED.match(self.content)) else ""
        # A declaration that we could read as ASCII is not in UTF-16, whatever it says.
        if _is_charset(declared) and b"CA".decode(declared, "replace") == "CA":
            return declared
        size = len(self.content) + 1
        guess = chardet.detect(self.content, max_bytes=size, include_encodings=_USUAL)["encoding"]
        is_unicode = guess and guess.lower().startswith("utf")
        return (not is_unicode and self._encoding) or guess or "utf-8"


def _is_charset(name: str) -> bool:
    try:
        b"\xff".decode(name[:40], "replace")
        return codecs.lookup(name).name not in _NOT_CHARSETS
    except (LookupError, ValueError):
        return False


class Format(NamedTuple):
    game: str
    """The name of the game that it holds."""
    style: str
    """What a caller asks for it by."""
    title: str
    """An example of the text by which its files are known."""
    sniff: Callable[[File], bool]
    """Whether the file is meant to be in this format, sound or not."""
    read: Callable[[File], Record]
    """Raises `RuleError` with the game and the line."""
    write: Callable[[Record], bytes]
    """A file that `read` turns into the same record."""

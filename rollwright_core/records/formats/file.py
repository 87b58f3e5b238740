"""A file to be read, and what each format supplies."""

from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import chardet

from rollwright_core.games.errors import RuleError
from rollwright_core.records.record import Record

_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251")
"""Left to choose among all there are, a few accented letters would pass for almost any."""

_PADDING = bytes(8)
_CONTROLS_AS_SPACES = bytes.maketrans(b"\x1a\x1b", b"  ")
"""Padding, Ctrl-Z and a terminal's colours would make the text pass for binary data."""


class MoveWarning(NamedTuple):
    """A move in a file that broke a rule and stood."""

    game_index: int
    turn_index: int
    line: int
    error: RuleError


class File:
    """A file's bytes. Its text is worked out once, for all the formats that ask."""

    def __init__(self, content: bytes, warnings: list[MoveWarning] | None = None) -> None:
        self.content = content
        self.warnings = warnings
        """Where a reader lists illegal plays. With no list, it refuses them."""

    @cached_property
    def text(self) -> str:
        """With `\\n` for every line end."""
        content = self.content.removeprefix(BOM_UTF8)
        guesses = chardet.detect_all(
            content.replace(_PADDING, b"").translate(_CONTROLS_AS_SPACES),
            max_bytes=len(content) + 1,
            include_encodings=_ENCODINGS,
        )
        # Where the two code pages are equally likely, chardet itself may put Cyrillic first.
        best = max(guesses, key=lambda g: (g["confidence"], g["encoding"] == "Windows-1252"))
        text = content.decode(best["encoding"] or "utf-8", "replace")
        # DOS ends a file with Ctrl-Z, and files that were joined have a byte-order mark inside.
        text = text.rstrip("\x1a\0").replace("\n\ufeff", "\n").lstrip("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")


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

"""The one way in which a command writes a file: it replaces only its own earlier output."""

import errno
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

_MOST_READ = 4 * 1024 * 1024


class Kind(NamedTuple):
    name: str
    mark: bytes
    """A pattern that the start of every such file matches."""


REPORT = Kind("a report", rb"<!doctype html>.{,400}<title>Review: ")
SEASON_TABLE = Kind("a season's table", rb'\xef\xbb\xbf"date","file","game","player",')
DECK = Kind("a deck of mistakes", rb"#separator:tab\n.{,60}#deck:Rollwright\n")
PLOT_TITLE = "Rollwright load test"
PLOT = Kind("a load test's plot", rb"(\x89PNG|%PDF|<\?xml).*" + PLOT_TITLE.encode())
HABITS = Kind("a file of people's habits", rb"PK.{28}habits_format")
WEIGHTS = Kind("a file of Rollwright's weights", rb"rollwright arrays ")


def this_game(saved: bytes = b"") -> Kind:
    """A game may replace what was last saved of it, and no other game."""
    return Kind("this game", re.escape(saved) + rb"\Z")


def check_output(path: Path, kind: Kind) -> None:
    """Raises `OSError` if writing would lose a file of another kind."""
    if path.is_file():
        with path.open("rb") as file:
            content = file.read(_MOST_READ)
        if content and not re.match(kind.mark, content, re.DOTALL):
            why = f"that would overwrite a file that is not {kind.name}: choose another name"
            raise FileExistsError(errno.EEXIST, why, str(path))


def write_output(path: Path, content: bytes, kind: Kind) -> None:
    """A write that fails leaves the earlier output whole, or no file if there was none."""
    check_output(path, kind)
    target = Path(os.path.realpath(path))
    new = not path.exists()
    replaceable = new or (target.is_file() and target.stat().st_size)
    if not (replaceable and os.access(target.parent, os.W_OK)):
        path.write_bytes(content)
        return
    partial = target.with_name(f".rollwright-{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        if not new:
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)

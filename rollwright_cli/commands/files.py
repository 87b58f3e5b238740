"""The files that commands are told to read and to write."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from rollwright_cli import outputs

# Those that the server cannot read are taken too, so that it says how to export them.
_RECORD_SUFFIXES = (".mat", ".txt", ".gam", ".sgf", ".xg", ".bgf")

file_argument = click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
encoding_flag = click.option(
    "--encoding",
    default="",
    metavar="NAME",
    help="That of a file that is not Unicode and declares none, such as windows-1251.",
)


class OutputFile(click.Path):
    """Checked with the flags, so that a slip of the keyboard does not cost a game or a long run."""

    def __init__(self, kind: outputs.Kind) -> None:
        self._kind = kind
        super().__init__(dir_okay=False, readable=False, writable=True, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        if not path.name:
            self.fail("the file's name is empty", param, ctx)
        try:
            usable = path.exists() or (path.parent.is_dir() and os.access(path.parent, os.W_OK))
            outputs.check_output(path, self._kind)
        except OSError as error:
            self.fail(f"cannot write {shown(path)}: {error.strerror}", param, ctx)
        if not usable:
            self.fail(f"{shown(path.parent)} is not a writable folder", param, ctx)
        return path


def read_content(file: Path, limit: int) -> bytes:
    """The file's bytes, or enough of them to be refused as too large. `-` is standard input."""
    try:
        with click.open_file(file, "rb") as stream:
            content: bytes = stream.read(limit + 1)
            return content
    except OSError as error:
        raise click.ClickException(f"cannot read {shown(file)}: {error.strerror}") from None


def record_files(paths: Iterable[Path]) -> list[Path]:
    """The paths, each once, with a folder replaced by the records anywhere in it."""
    files: dict[str, Path] = {}
    for path in paths:
        found = _records_in(path) if os.path.isdir(path) else [path]  # noqa: PTH112
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _records_in(folder: Path) -> list[Path]:
    found = sorted(
        file
        for file in folder.rglob("*")
        if file.suffix.lower() in _RECORD_SUFFIXES
        and not any(part.startswith(".") for part in file.relative_to(folder).parts)
        and file.is_file()
    )
    if not found:
        raise click.ClickException(f"{shown(folder)} holds no .mat, .txt or .sgf file")
    return found


def write_output(file: Path, content: bytes, kind: outputs.Kind, what: str) -> None:
    try:
        outputs.write_output(file, content, kind)
    except OSError as error:
        raise click.ClickException(f"cannot write {shown(file)}: {error.strerror}") from None
    click.echo(f"{what} is in {shown(file)}", err=True)


def shown(file: Path) -> str:
    name = click.format_filename(file)
    return name if name.isprintable() else repr(name)

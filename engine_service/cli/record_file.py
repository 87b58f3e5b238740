"""The file that `review` and `check-dice` are given."""

from pathlib import Path

import click

file_argument = click.argument("file", type=click.Path(allow_dash=True, path_type=Path))


def read_content(file: Path, limit: int) -> bytes:
    """The file's bytes, or enough of them to be refused as too large. `-` is standard input."""
    try:
        with click.open_file(file, "rb") as stream:
            content: bytes = stream.read(limit + 1)
            return content
    except OSError as error:
        raise click.ClickException(f"cannot read {shown(file)}: {error.strerror}") from None


def shown(file: Path) -> str:
    name = click.format_filename(file)
    return name if name.isprintable() else repr(name)

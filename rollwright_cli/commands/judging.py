"""What the commands that ask the AI's opinion share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from rollwright import ErrorReason, InvalidInputError
from rollwright_cli.commands.files import read_content
from rollwright_cli.commands.options import Command, usable_cores
from rollwright_cli.terminal.screen import clean
from rollwright_core.questions import DEFAULT_LEVEL
from rollwright_core.records.formats.file import File

_MOST_WORKERS = 8
_MOST_PASTED_BYTES = 40_000
"""Past the server's limit on position text, even in UTF-16."""

judge_level = click.option(
    "--level",
    type=click.IntRange(5, 8),
    default=DEFAULT_LEVEL,
    show_default=True,
    help="The judge's strength.",
)
json_flag = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON in place of the tables."
)


def private_workers() -> int:
    """For a long job on a server of the command's own."""
    return min(usable_cores(), _MOST_WORKERS)


def position_flags(about_moves: str) -> Callable[[Command], Command]:
    """Passes `position`, `dice` and `moves`."""
    position = click.argument("position", callback=_position)
    dice = click.option(
        "--dice", metavar="ROLL", callback=_dice, help="The roll, such as 31, if POSITION has none."
    )
    moves = click.option(
        "--move", "moves", multiple=True, metavar="MOVE", type=clean, help=about_moves
    )
    return lambda command: position(dice(moves(command)))


@contextmanager
def refusals_worded_for_flags() -> Iterator[None]:
    """The server's sentences name the fields of a request, which a command's user has not seen."""
    try:
        yield
    except InvalidInputError as error:
        match error.reason, error.facts.get("rule"):
            case ErrorReason.ERROR_REASON_DICE_REQUIRED, "caller_rolls":
                sentence = "the position has no roll: give it with --dice"
            case ErrorReason.ERROR_REASON_DICE_NOT_EXPECTED, _:
                sentence = str(error).replace("send no dice", "leave out --dice")
            case ErrorReason.ERROR_REASON_INVALID_TOKEN, "unreadable":
                sentence = (
                    "POSITION is not position text, such as an XGID or a TANDEM= line; "
                    "for a match file, use `rollwright review`"
                )
            case _:
                sentence = re.sub(r"^moves\[\d+\],", "--move", str(error))
        raise click.ClickException(sentence) from None


def _position(_context: click.Context, _parameter: Any, text: str) -> str:
    if text == "-":
        text = File(read_content(Path(text), _MOST_PASTED_BYTES)).text
    if not text.strip():
        raise click.BadParameter("it is empty: give an XGID or other position text")
    return clean(text)


def _dice(_context: click.Context, _parameter: Any, text: str | None) -> list[int]:
    if text is not None and not re.fullmatch(r"[0-9]([ ,-]*[0-9])*", text):
        raise click.BadParameter("give what the dice show, such as 31 or 3-1")
    return [int(digit) for digit in text or "" if digit.isdigit()]

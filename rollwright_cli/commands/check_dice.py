"""`rollwright check-dice`. It needs no server, since the server is what it checks."""

from pathlib import Path

import click

from rollwright_cli.commands.files import encoding_flag, file_argument, read_content, shown
from rollwright_core.games.errors import RuleError
from rollwright_core.records.dice_check import check_dice
from rollwright_core.records.files import MAX_RECORD_BYTES, read_file


@click.command()
@file_argument
@click.option(
    "--commitment", "seen", metavar="HEX", help="The commitment that you saw at the start."
)
@click.option("--entropy", metavar="TEXT", help="The entropy that the players chose.")
@encoding_flag
def command(file: Path, seen: str | None, entropy: str | None, encoding: str) -> None:
    """Check every roll of a record against its commitment.

    FILE is the record of a game that was played with checkable dice, or - for standard input.
    The exit status is 0 only if every roll holds.
    """
    try:
        record = read_file(read_content(file, MAX_RECORD_BYTES), encoding=encoding)
        checked = check_dice(record, seen, entropy)
    except RuleError as error:
        raise click.ClickException(f"{shown(file)}: {error}") from None

    start = "rolled for" if checked.rolled_for_start else "named, not rolled for"
    click.echo(f"Commitment  {checked.commitment}")
    click.echo(f"Entropy     {checked.entropy!r}")
    click.echo(f"Start       {start}")
    rolls = "the one roll" if checked.rolls == 1 else f"all {checked.rolls} rolls"
    click.echo(f"The secret fits the commitment, and gives {rolls} of the record.")
    if seen is None or entropy is None:
        click.echo("That holds only if these are the commitment and entropy from before the game.")
    if not checked.entropy:
        click.echo("With no entropy, the server could have chosen a secret to suit itself.")

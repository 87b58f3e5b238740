"""`rollwright analyse`."""

import click

from rollwright_cli.commands.connection import Server, server_flags
from rollwright_cli.commands.judging import (
    json_flag,
    judge_level,
    position_flags,
    refusals_worded_for_flags,
)
from rollwright_cli.report import json_output
from rollwright_cli.report.across_scores import across_scores, scores_table
from rollwright_cli.report.position_tables import analysis_tables
from rollwright_cli.report.tables import output_console
from rollwright_cli.terminal.screen import Screen
from rollwright_cli.terminal.views import show_position


@click.command("analyse")
@position_flags("A move to judge as deeply as the best. May be repeated.")
@judge_level
@click.option(
    "--candidates",
    type=click.IntRange(1, 10_000),
    default=5,
    show_default=True,
    metavar="N",
    help="How many of the best moves to list.",
)
@click.option("--rolls", is_flag=True, help="Also list the best play of each roll to come.")
@click.option(
    "--scores", is_flag=True, help="Show the decision at each score and position of the cube."
)
@click.option(
    "--away",
    type=click.IntRange(2, 15),
    default=4,
    show_default=True,
    metavar="N",
    help="With --scores: the most points that a player still needs.",
)
@json_flag
@server_flags()
def command(
    position: str,
    dice: list[int],
    moves: tuple[str, ...],
    level: int,
    candidates: int,
    rolls: bool,
    scores: bool,
    away: int,
    as_json: bool,
    server: Server,
) -> None:
    """Judge the moves, or the cube action, of one position.

    POSITION is an XGID or any other position text, or - for a paste on standard input.
    """
    if scores and rolls:
        raise click.UsageError("give --scores or --rolls, not both")
    with server.client() as client, refusals_worded_for_flags():
        analysis = client.analyse_position(
            position,
            dice=dice,
            moves=moves,
            level=level,
            max_candidates=candidates,
            include_rolls=rolls,
            explain=True,
        )
        game = analysis.game
        if scores and (not game.HasField("backgammon") or game.HasField("result")):
            raise click.UsageError("--scores takes a play or a cube decision of backgammon")
        cells = across_scores(client, game.position, away, level, moves) if scores else []
    if as_json:
        click.echo(json_output.as_json([cell._asdict() for cell in cells] if scores else analysis))
    else:
        show_position(Screen(), game)
        output_console().print(
            scores_table(cells, level) if scores else analysis_tables(analysis, level)
        )

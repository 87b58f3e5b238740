"""`rollwright rollout`."""

import math
import sys
from typing import Any

import click
from rich.console import Console
from rich.live import Live

from rollwright_cli.commands.connection import Server, server_flags
from rollwright_cli.commands.judging import (
    json_flag,
    position_flags,
    private_workers,
    refusals_worded_for_flags,
)
from rollwright_cli.commands.options import Whole
from rollwright_cli.report import json_output
from rollwright_cli.report.position_tables import rollout_tables
from rollwright_cli.report.tables import output_console
from rollwright_cli.terminal.screen import Screen
from rollwright_cli.terminal.views import show_position


@click.command("rollout")
@position_flags("A move to roll out. May be repeated. By default, the best and those close to it.")
@click.option("--trials", type=Whole(), metavar="N", help="Games for each move; 648 by default.")
@click.option("--seed", type=Whole(64), metavar="N", help="Make the result repeatable.")
@click.option(
    "--truncate",
    "truncate_turns",
    type=Whole(),
    metavar="TURNS",
    help="Evaluate each game after this many turns; 0 plays to the end. "
    "By default, 0 for backgammon and 16 for Tandem.",
)
@click.option("--level", type=Whole(), metavar="N", help="Who plays the games: 5 (default) to 7.")
@click.option("--no-early-stop", is_flag=True, help="Go on with moves that are clearly beaten.")
@json_flag
@server_flags()
def command(position: str, as_json: bool, server: Server, **request: Any) -> None:
    """Play a position out many times, to see which move or cube action is really best.

    POSITION is an XGID or any other position text, or - for a paste on standard input. Ctrl-C
    stops the rollout and prints the figures so far.
    """
    latest, interrupted = None, False
    with server.client(private_workers()) as client, refusals_worded_for_flags():
        game = client.get_game(position, dice=request["dice"]).game
        if not as_json:
            show_position(Screen(), game)
        try:
            with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
                for latest in client.rollout(position, timeout=math.inf, **request):
                    live.update(rollout_tables(latest, running=True), refresh=True)
        except KeyboardInterrupt:
            interrupted = True
    if latest and as_json:
        click.echo(json_output.as_json(latest))
    elif latest:
        output_console().print(rollout_tables(latest))
    sys.exit(130 if interrupted else 0)

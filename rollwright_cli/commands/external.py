"""`rollwright external`."""

import signal
from contextlib import suppress
from functools import partial

import click

from rollwright_cli.commands.connection import Server, server_flags
from rollwright_cli.external.listener import HOST, Listener
from rollwright_cli.external.protocol import ExternalPlayer
from rollwright_core.questions import DEFAULT_LEVEL, LEVELS


@click.command("external")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=4242,
    show_default=True,
    help=f"The port to listen on, at {HOST}. 0 takes any that is free.",
)
@click.option(
    "--level",
    type=click.IntRange(LEVELS[0], LEVELS[-1]),
    default=DEFAULT_LEVEL,
    show_default=True,
    help="The AI's strength.",
)
@server_flags()
def command(port: int, level: int, server: Server) -> None:
    """Play backgammon as GNU Backgammon's external player, or for a FIBS bot, until Ctrl-C."""
    try:
        listener = Listener(port, partial(click.echo, err=True))
    except OSError as error:
        raise click.ClickException(f"cannot listen on {HOST}:{port}: {error.strerror}") from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), listener, server.client() as client:
        listener.player = ExternalPlayer(client, level)
        address = f"{HOST}:{listener.server_address[1]}"
        click.echo(f"Listening on {address}. In GNU Backgammon: set player 0 external {address}")
        listener.serve_forever()

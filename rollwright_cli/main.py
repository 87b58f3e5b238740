"""Finds each command in its own module, and imports only the one that is run."""

from importlib import import_module

import click

COMMANDS = {
    "serve": "Serve the API, the AI and a board for the browser.",
    "worker": "Compute AI moves for the servers that share a Redis.",
    "play": "Play a game in the terminal.",
    "review": "Judge every decision of a match, or sum up a player's season.",
    "analyse": "Judge the moves, or the cube action, of one position.",
    "rollout": "Play a position out many times.",
    "check-dice": "Check every roll of a record against its commitment.",
    "external": "Play for GNU Backgammon or a FIBS bot, over their protocol.",
    "load": "Load-test a server with real games.",
    "train": "Train a game's AI by self-play.",
    "people": "Fit the opponent that errs like a person to a folder of matches.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"rollwright_cli.commands.{cmd_name.replace('-', '_')}")
        command: click.Command = module.command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            # click suggests only the commands that are loaded.
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rollwright")
def main() -> None:
    """Rollwright: a game engine API for Backgammon and Tandem."""

"""`rollwright play`."""

import signal
import sys
from pathlib import Path
from typing import Any

import click

from rollwright import BackgammonOptions, DiceSource, TandemOptions
from rollwright_cli.commands.connection import Server, server_flags
from rollwright_cli.commands.files import OutputFile
from rollwright_cli.commands.options import Command, Number, Whole
from rollwright_cli.outputs import this_game
from rollwright_cli.terminal.screen import Screen, clean
from rollwright_cli.terminal.session import Session, Setup, Strength
from rollwright_cli.terminal.views import VIEWS
from rollwright_core.games.backgammon.state import Rules, Variant
from rollwright_core.questions import DEFAULT_LEVEL, LEVELS

_DICE = {
    "server": DiceSource.DICE_SOURCE_SERVER,
    "checkable": DiceSource.DICE_SOURCE_CHECKABLE,
    "own": DiceSource.DICE_SOURCE_CALLER,
}

_COMMON_FLAGS = (
    click.option(
        "--level",
        "levels",
        type=click.IntRange(LEVELS[0], LEVELS[-1]),
        multiple=True,
        metavar="N",
        help=f"The AI's strength, {DEFAULT_LEVEL} by default. Repeat it for each AI seat.",
    ),
    click.option(
        "--pr",
        "prs",
        type=Number(0),
        multiple=True,
        metavar="PR",
        help="Or have it play like a person of this PR. Repeat it likewise.",
    ),
    click.option(
        "--seat",
        "seats",
        type=click.IntRange(0),
        multiple=True,
        metavar="N",
        help="Your seat, 0 by default. Repeat it for people who share the keyboard.",
    ),
    click.option("--watch", is_flag=True, help="Let the AI take every seat."),
    click.option(
        "--pause",
        type=Number(0, 60),
        metavar="SECONDS",
        help="The wait before each AI move, 0.4 by default on a terminal.",
    ),
    click.option("--position", metavar="TEXT", help="Start from this position."),
    click.option("--first-player", type=Whole(), metavar="N", help="Who starts, without a roll."),
    click.option(
        "--seed", type=Whole(64), metavar="N", help="Make the dice and the AI repeatable."
    ),
    click.option(
        "--dice",
        type=click.Choice(list(_DICE), case_sensitive=False),
        default="server",
        show_default=True,
        help="Who rolls: the server, the server with a proof, or you with real dice.",
    ),
    click.option("--entropy", metavar="TEXT", help="Your share of checkable dice, if not typed."),
    click.option(
        "--save",
        type=OutputFile(this_game()),
        help="Write the record to this new file, however the game ends.",
    ),
    server_flags(),
)


def _common_flags(function: Command) -> Command:
    for decorate in reversed(_COMMON_FLAGS):
        function = decorate(function)
    return function


@click.group("play")
def command() -> None:
    """Play a game in the terminal. Type help at any prompt."""


@command.command()
@click.option("--match-length", type=Whole(), metavar="POINTS", help="Play a match.")
@click.option("--cube/--no-cube", default=None, help="Use the cube; on in a backgammon match.")
@click.option("--gammons/--no-gammons", default=None, help="Count a gammon as two points.")
@click.option("--crawford/--no-crawford", default=None, help="The Crawford rule; on in a match.")
@click.option("--jacoby/--no-jacoby", default=None, help="Count gammons only after a double.")
@click.option("--beavers/--no-beavers", default=None, help="Allow beavers.")
@click.option("--cube-limit", type=Whole(), metavar="N", help="The cube's highest value.")
@click.option(
    "--variant",
    type=click.Choice(Variant, case_sensitive=False),
    help="Which game of the family to play.",
)
@_common_flags
def backgammon(**flags: Any) -> None:
    """Play backgammon, or a variant such as plakoto: by default one game, with no cube."""
    options = {name: flags.pop(name) for name in Rules._fields}
    _play("backgammon", BackgammonOptions(**options), **flags)


@command.command()
@click.option("--players", type=Whole(), metavar="N", help="2 (the default), 3 or 4.")
@click.option("--may-pass", is_flag=True, help="Allow passing by choice.")
@click.option("--max-turns", type=Whole(), metavar="N", help="Call it a draw after this many.")
@_common_flags
def tandem(players: int | None, may_pass: bool, max_turns: int | None, **flags: Any) -> None:
    """Play Tandem: race your fences to the far side."""
    options = TandemOptions(players=players, may_pass=may_pass or None, max_turns=max_turns)
    _play("tandem", options, **flags)


def _play(
    name: str,
    options: Any,
    *,
    server: Server,
    levels: tuple[int, ...],
    prs: tuple[float, ...],
    seats: tuple[int, ...],
    watch: bool,
    pause: float | None,
    position: str | None,
    first_player: int | None,
    seed: int | None,
    dice: str,
    entropy: str | None,
    save: Path | None,
) -> None:
    if watch and seats:
        raise click.UsageError("give --watch or --seat, not both")
    if levels and prs:
        raise click.UsageError("give --level or --pr, not both")
    if entropy is not None and dice != "checkable":
        raise click.UsageError("--entropy needs --dice checkable")
    strengths = (*map(Strength, levels), *(Strength(pr=pr) for pr in prs))
    screen = Screen()
    setup = Setup(
        people=() if watch else seats or (0,),
        strengths=strengths or (Strength(DEFAULT_LEVEL),),
        seed=seed,
        pause=0.4 * screen.is_terminal if pause is None else pause,
        entropy=entropy and clean(entropy),
        save=save,
    )
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Unwinding saves the record, and gives the terminal its cursor back.
        signal.signal(number, lambda number, _frame: sys.exit(128 + number))
    try:
        with server.client() as client:
            game = client.new_game(
                **{name: options},
                dice_source=_DICE[dice],
                seed=seed if dice == "server" else None,
                first_player=first_player,
                position=position and clean(position),
            ).game
            for pr in prs:  # So that a PR out of range is refused before anyone has moved.
                client.choose_move(game.position, pr=pr)
            Session(client, screen, VIEWS[name], setup, game).run()
    except KeyboardInterrupt:
        sys.exit(130)

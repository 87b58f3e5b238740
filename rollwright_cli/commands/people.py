"""`rollwright people`."""

import random
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from rollwright_cli.commands.files import (
    OutputFile,
    read_content,
    record_files,
    shown,
    write_output,
)
from rollwright_cli.outputs import HABITS
from rollwright_core.ai.nets.files import WeightsError
from rollwright_core.ai.people.backgammon import FITTED, scale_of
from rollwright_core.ai.people.model import Model, load_model, model_bytes, model_in_use, use_model
from rollwright_core.ai.player import new_player
from rollwright_core.games.backgammon.state import State, Variant
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import Move
from rollwright_core.records.files import MAX_RECORD_BYTES, read_file
from rollwright_core.training.people.calibration import SCALES, dial, self_play
from rollwright_core.training.people.fitting import choices_made, fitted, split

_FEWEST_DECISIONS = 500

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_out = click.option("--out", type=OutputFile(HABITS), required=True, help="The file to write.")
_decisions = click.option(
    "--decisions",
    type=click.IntRange(50),
    default=3000,
    show_default=True,
    help="How many decisions set each game's scale of PR.",
)


@click.group("people")
def command() -> None:
    """Fit the opponent that errs like a person.

    A server, a worker or a program uses the file that ROLLWRIGHT_PEOPLE names. These commands
    start from --out if it exists, and else from that file.
    """


@command.command()
@click.argument("folder", type=_FOLDER)
@_out
@click.option("--afresh", is_flag=True, help="Forget the present habits. It takes 500 matches.")
@_decisions
def fit(folder: Path, out: Path, afresh: bool, decisions: int) -> None:
    """Learn the habits of the players of FOLDER's backgammon matches.

    Of every ten files, one is held out to set the scale of PR, and one to measure the result.
    """
    model = _start(out)
    learning, scaling, _ = split(record_files([folder]))
    made = _choices_in(learning)
    if len(made) < _FEWEST_DECISIONS or (afresh and all(state.dice for state, _ in made)):
        raise click.ClickException(
            f"{shown(folder)} has {len(made)} decisions of backgammon to learn from: "
            f"that takes {_FEWEST_DECISIONS}, and with --afresh some about the cube"
        )
    click.echo(f"Learning from {len(made):,} decisions.", err=True)
    use_model(Model(*fitted(made, None if afresh else (model.plays, model.cube)), model.dials))
    _calibrate(map(scale_of, FITTED), _choices_in(scaling), decisions, out)


@command.command()
@click.argument("scales", nargs=-1, type=click.Choice(list(SCALES)), metavar="[GAME]...")
@_out
@click.option("--matches", type=_FOLDER, help="Set backgammon's by these, and not by self-play.")
@_decisions
def calibrate(scales: tuple[str, ...], out: Path, matches: Path | None, decisions: int) -> None:
    """Set the scale of PR again, as new weights need. By default, every game's."""
    _start(out)
    _, scaling, _ = split(record_files([matches] if matches else []))
    _calibrate(scales or SCALES, _choices_in(scaling), decisions, out)


def _start(out: Path) -> Model:
    try:
        if out.is_file() and out.stat().st_size:
            use_model(load_model(out))
        return model_in_use()
    except WeightsError as error:
        raise click.ClickException(str(error)) from None


def _choices_in(files: Sequence[Path]) -> list[tuple[State, Move]]:
    made: list[tuple[State, Move]] = []
    for file in files:
        try:
            made += choices_made(read_file(read_content(file, MAX_RECORD_BYTES), []))
        except RuleError as error:
            click.echo(f"Left out: {shown(file)}: {error}", err=True)
    return made


def _calibrate(
    names: Iterable[str], made: Sequence[tuple[State, Move]], decisions: int, out: Path
) -> None:
    players = {name: new_player(name) for name in {scale.game.name for scale in SCALES.values()}}
    for name in names:
        player = players[SCALES[name].game.name]
        real: list[Any] = []
        if name == scale_of(Variant.STANDARD):
            real = [state for state, _ in random.Random(0).sample(made, min(decisions, len(made)))]
        states = list(islice(chain(real, self_play(player, SCALES[name])), decisions))
        prs, _ = model_in_use().dials[name] = dial(player, name, states)
        click.echo(f"{name}: from PR {prs[0]:.1f} to {prs[-1]:.1f}", err=True)
    write_output(out, model_bytes(model_in_use()), HABITS, "The result")

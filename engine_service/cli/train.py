"""`rollwright train`."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import click

from engine_service.cli.options import Number
from engine_service.games.catalogue import GAMES

_TRAINABLE = [game for game in GAMES if find_spec(f"ai_worker.training.{game}")]


@click.command("train")
@click.argument("game", type=click.Choice(_TRAINABLE))
@click.option(
    "--minutes",
    type=Number(0, 1e6, min_open=True),
    default=60,
    show_default=True,
    help="How long the course lasts; when resuming, how long the rest of it lasts.",
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="training",
    show_default=True,
    help="Where the weights and the checkpoint are written.",
)
@click.option(
    "--start",
    metavar="shipped|nothing|FILE",
    default="shipped",
    show_default=True,
    help="The weights to begin with, unless the folder holds a checkpoint.",
)
@click.option("--seed", type=click.IntRange(0), help="Seeds the first weights and the dice.")
def command(game: str, minutes: float, folder: Path, start: str, seed: int | None) -> None:
    """Train a game's nets by self-play.

    Stop it with Ctrl-C at any time: the same command resumes it.
    """
    import numpy as np

    from ai_worker.nets.files import WeightsError
    from ai_worker.training.course import run_course

    try:
        from threadpoolctl import threadpool_limits
    except ImportError as error:
        raise click.ClickException("training needs: pip install '.[train]'") from error

    module = import_module(f"ai_worker.training.{game}")
    shipped: Path = module.WEIGHTS
    weights = folder / shipped.name
    source = {"shipped": shipped, "nothing": None}.get(start, Path(start))
    checkpoint = folder / f"{game}.checkpoint"
    try:
        going_on = checkpoint.exists() or (source and source.resolve() == weights.resolve())
        if weights.exists() and not going_on:
            raise click.ClickException(
                f"{weights} is from a finished course: "
                "go on from it with --start, or choose another --folder"
            )
        folder.mkdir(parents=True, exist_ok=True)
        # The matrices are too small to share out: more threads only spin.
        with threadpool_limits(1):
            trainer = module.Trainer(source, np.random.default_rng(seed))
            finished = run_course(trainer, weights, checkpoint, 60 * minutes, click.echo)
    except (WeightsError, OSError) as error:
        raise click.ClickException(str(error)) from error
    if finished:
        click.echo(f"Finished. To play with the new weights, copy {weights} over {shipped}")
    else:
        click.echo(f"Stopped, and saved in {folder}. The same command resumes.")

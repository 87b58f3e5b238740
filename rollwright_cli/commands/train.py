"""`rollwright train`."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import cast

import click

from rollwright_cli.commands.options import Number
from rollwright_cli.outputs import WEIGHTS, check_output
from rollwright_core.games.catalogue import GAMES

_DEFAULT_MINUTES = 60
_VARIANTS = ("hypergammon", "portes", "plakoto", "fevga", "long_nardi")


@click.command("train")
@click.argument("game", type=click.Choice([*GAMES, *_VARIANTS]))
@click.option("--positions", type=click.IntRange(1), help="How many positions the whole run plays.")
@click.option(
    "--minutes",
    type=Number(0, 1e6, min_open=True),
    help="Or how long the run lasts; when resuming, how long the rest of it lasts.  "
    f"[default: {_DEFAULT_MINUTES}]",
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
@click.option(
    "--teacher",
    metavar="shipped|FILE",
    help="Weights that play the first half of the games, for new nets to learn from.",
)
@click.option(
    "--extend",
    is_flag=True,
    help="Train the folder's finished run further, from before its learning rate fell.",
)
@click.option("--seed", type=click.IntRange(0), help="Seeds the first weights and the dice.")
@click.option(
    "--cores",
    type=click.IntRange(1, 16),
    default=1,
    show_default=True,
    help="How many processes play games.",
)
@click.option("--gpu", is_flag=True, help="Play and learn on an NVIDIA GPU.")
def command(
    game: str,
    positions: int | None,
    minutes: float | None,
    folder: Path,
    start: str,
    teacher: str | None,
    extend: bool,
    seed: int | None,
    cores: int,
    gpu: bool,
) -> None:
    """Train a game's nets by self-play.

    Stop it with Ctrl-C at any time: the same command resumes it.
    """
    import numpy as np

    from rollwright_core.ai.nets.files import WeightsError
    from rollwright_core.compiling.cuda import Cuda
    from rollwright_core.compiling.devices import Cpu
    from rollwright_core.training.catalogue import TRAINERS
    from rollwright_core.training.run import Files, Length, Run

    if positions and minutes:
        raise click.UsageError("give --positions or --minutes, not both")
    if game not in TRAINERS:
        raise click.ClickException(f"the AI for {game} learns nothing")
    try:
        from threadpoolctl import threadpool_limits

        device = Cuda() if gpu else Cpu()
    except ImportError as error:
        needs = "pip install '.[train]'" + " cupy-cuda13x 'numba-cuda[cu13]' 'numpy<2.5'" * gpu
        raise click.ClickException(f"training needs: {needs}") from error

    new_trainer, shipped = TRAINERS[game]
    weights = folder / f"{game}{shipped.suffix}"
    files = Files(weights, weights.with_suffix(".checkpoint"), weights.with_suffix(".steady"))
    named = {"shipped": shipped, "nothing": None}
    source, taught_by = (named.get(name, Path(name)) for name in (start, teacher or "nothing"))
    if extend and weights.exists():
        source = weights
    length = Length(positions) if positions else Length(None, 60 * (minutes or _DEFAULT_MINUTES))
    try:
        for file in files:
            check_output(file, WEIGHTS)
        resuming = files.checkpoint.exists()
        named_as_start = source and source.resolve() == weights.resolve()
        if weights.exists() and not (resuming or named_as_start):
            raise click.ClickException(
                f"{weights} is from a finished run: "
                "train it further with --extend, or choose another --folder"
            )
        folder.mkdir(parents=True, exist_ok=True)
        # The learner has about half as much work as the actors.
        with threadpool_limits(max(1, cores // 2)):
            random = np.random.default_rng(seed)
            trainer = new_trainer(device, source, random)
            player = new_trainer(device, taught_by, random) if taught_by else None
            run = Run(device, trainer, files, player)
            if extend and not resuming:
                run.extend()
                _keep_a_copy(weights)
            with _held_signals() as signals, _actors(1 if gpu else cores) as actors:
                finished = run.train(length, actors, click.echo, lambda: bool(signals))
    except (WeightsError, OSError) as error:
        raise click.ClickException(str(error)) from error
    if finished:
        click.echo(
            f"Finished. To play with the new weights, give serve or worker --weights {weights}"
        )
    else:
        click.echo(f"Stopped, and saved in {folder}. The same command resumes.")


def _keep_a_copy(weights: Path) -> None:
    """An extended run's weights are worse than these until its end."""
    if weights.exists():
        names = (weights.with_suffix(f".{number}.weights") for number in count(1))
        copy = shutil.copy(weights, next(name for name in names if not name.exists()))
        click.echo(f"The weights so far are kept as {copy}")


@contextmanager
def _actors(cores: int) -> Iterator[Executor]:
    pool = (
        ProcessPoolExecutor(cores, get_context("spawn"), _start_actor)
        if cores > 1
        else ThreadPoolExecutor(1)
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_actor() -> None:
    import numpy  # noqa: F401
    from threadpoolctl import threadpool_limits

    def end_with_learner() -> None:
        cast(BaseProcess, parent_process()).join()
        os._exit(0)

    threading.Thread(target=end_with_learner, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The learner is one process, so it must never queue for a core behind them.
    os.nice(10)
    # After each product of matrices, numpy's idle threads would spin on the other actors' cores.
    threadpool_limits(1)


@contextmanager
def _held_signals() -> Iterator[list[int]]:
    """A signal waits for the end of the round, so that what is saved is whole."""
    signals: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _frame: signals.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield signals
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)

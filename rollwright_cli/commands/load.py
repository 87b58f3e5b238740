"""`rollwright load`: plays real games against a server, and reports how it coped."""

import sys
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import click
import msgspec

from rollwright_cli.commands.connection import Server, server_flags
from rollwright_cli.commands.files import OutputFile, write_output
from rollwright_cli.commands.options import Command, Number
from rollwright_cli.load.display import live_progress, show
from rollwright_cli.load.figures import StageFigures, breaches
from rollwright_cli.load.plan import DEFAULT_MIX, GAMES, VARIANTS, Plan, parse_mix
from rollwright_cli.load.runner import run
from rollwright_cli.outputs import PLOT, PLOT_TITLE

_DAY = 86_400
_INTERRUPTED = 130
_PLOT_FORMATS = (".png", ".svg", ".pdf")


def _option(name: str, *names: str, **settings: Any) -> Callable[[Command], Command]:
    """Its variable starts with ROLLWRIGHT_LOAD_, as `serve` has flags of the same names."""
    variable = "ROLLWRIGHT_LOAD_" + name.removeprefix("--").replace("-", "_").upper()
    return click.option(name, *names, envvar=variable, show_default=True, **settings)


@click.command(epilog="The other flags have variables too: --warm-up is ROLLWRIGHT_LOAD_WARM_UP.")
@_option(
    "--rate",
    "rates",
    type=Number(0, 1e7, min_open=True),
    multiple=True,
    metavar="CALLS",
    help="Calls a second. Repeat it for several stages; leave it out to go flat out.",
)
@_option(
    "--duration",
    type=Number(0.1, _DAY),
    default=Plan.duration,
    metavar="SECONDS",
    help="How long each stage is measured.",
)
@_option(
    "--warm-up",
    type=Number(0, _DAY),
    default=Plan.warm_up,
    metavar="SECONDS",
    help="How long each stage runs before that.",
)
@_option(
    "--mix",
    type=parse_mix,
    default=DEFAULT_MIX,
    metavar="WEIGHTS",
    help="The shares of rule calls and of each AI level among the calls.",
)
@_option(
    "--game",
    "kinds",
    type=click.Choice([*GAMES, *VARIANTS]),
    multiple=True,
    default=GAMES,
    help="What to play. May be repeated.",
)
@_option(
    "--games",
    type=click.IntRange(1, 100_000),
    default=Plan.games,
    metavar="N",
    help="Games in play at once. Flat out, each always has a call in flight.",
)
@_option(
    "--processes",
    type=click.IntRange(1, 256),
    default=Plan.processes,
    metavar="N",
    help="Processes that share the load.",
)
@_option(
    "--connections",
    type=click.IntRange(1, 256),
    default=Plan.connections,
    metavar="N",
    help="Connections from each process.",
)
@_option(
    "--deadline",
    type=Number(0.001, 600),
    default=Plan.deadline,
    metavar="SECONDS",
    help="The deadline of each call.",
)
@_option("--seed", default=Plan.seed, help="Fixes the dice and the random moves.")
@_option("--json", "as_json", is_flag=True, help="Report in JSON.")
@_option(
    "--plot", type=OutputFile(PLOT), help="Save a plot of latency against load: .png, .svg or .pdf."
)
@_option("--max-p99-ms", type=Number(0), metavar="MS", help="Fail if any call's p99 is higher.")
@_option(
    "--max-error-rate",
    type=Number(0, 1),
    default=0.01,
    metavar="SHARE",
    help="Fail if a larger share of a stage's calls fail.",
)
@server_flags(default_address="127.0.0.1:50051")
def command(
    rates: tuple[float, ...],
    as_json: bool,
    plot: Path | None,
    max_p99_ms: float | None,
    max_error_rate: float,
    server: Server,
    **settings: Any,
) -> None:
    """Load-test a server with real games.

    A rule call lists a game's moves or makes one of them at random; an AI call chooses a move and
    makes it. Nothing is retried. At a given --rate, latency counts from when a call was due.
    """
    plan = Plan(rates=rates or (None,), **server._asdict(), **settings)
    if plan.games < max(plan.processes, len(plan.kinds)):
        raise click.ClickException("--games must give one to each process and each kind of game")
    if plot:
        _check_plot(plot)

    stages, interrupted = list[StageFigures](), False
    try:
        with live_progress() as watch:
            stages.extend(run(plan, watch))
    except KeyboardInterrupt:
        interrupted = True
    failures = [line for stage in stages for line in breaches(stage, max_p99_ms, max_error_rate)]
    if as_json:
        report = {"passed": not (failures or interrupted), "failures": failures, "stages": stages}
        click.echo(msgspec.json.format(msgspec.json.encode(report)))
    else:
        for stage in stages:
            show(stage)
    for line in failures:
        click.echo(f"Failed: {line}", err=True)
    if plot and stages:
        _save_plot(stages, plot)
    sys.exit(_INTERRUPTED if interrupted else 1 if failures else 0)


def _check_plot(path: Path) -> None:
    """Find out now, and not after the test, that the plot cannot be made."""
    if path.suffix.lower() not in _PLOT_FORMATS:
        raise click.ClickException(f"--plot must end in one of {', '.join(_PLOT_FORMATS)}")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise click.ClickException("--plot needs matplotlib: pip install matplotlib") from None


def _save_plot(stages: Sequence[StageFigures], path: Path) -> None:
    from rollwright_cli.load.plot import draw

    image = BytesIO()
    draw(stages).savefig(image, format=path.suffix[1:], dpi=130, metadata={"Title": PLOT_TITLE})
    write_output(path, image.getvalue(), PLOT, "The plot")

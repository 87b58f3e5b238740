"""A load test on the terminal: progress on stderr, and each stage's table on stdout."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table

from rollwright_cli.load.figures import CallFigures, StageFigures, stage_name
from rollwright_cli.load.generator import StageTimes
from rollwright_cli.load.runner import Watcher
from rollwright_cli.load.tally import Tally

_LOG_SECONDS = 5.0


@contextmanager
def live_progress() -> Iterator[Watcher]:
    """A bar on a terminal; elsewhere, a line every few seconds."""
    console = Console(stderr=True, highlight=False)
    progress = Progress(
        BarColumn(bar_width=12),
        TextColumn("{task.description}"),
        console=console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task = progress.add_task("Connecting", total=1)
    logged = time.monotonic()

    def watch(stage: StageTimes, tally: Tally) -> None:
        nonlocal logged
        now = time.monotonic()
        line = f"{stage_name(stage.rate)}: {_status(stage, tally, now)}"
        share = (now - stage.start) / (stage.end - stage.start)
        progress.update(task, description=line, completed=share, refresh=True)
        if progress.disable and now - logged >= _LOG_SECONDS:
            logged = now
            console.print(line, soft_wrap=True)

    with progress:
        yield watch


def _status(stage: StageTimes, tally: Tally, now: float) -> str:
    if now <= stage.measure_from:
        return "warming up"
    seconds, total = min(now, stage.end) - stage.measure_from, tally.total()
    return (
        f"{seconds:.0f} s, {total.arrived / seconds:,.0f} answers/s,"
        f" p99 {_time(total.latency.milliseconds(99))} ms, {total.errors.total():,} errors"
    )


def show(stage: StageFigures) -> None:
    console = Console(highlight=False, markup=False)
    if not console.is_terminal:
        console.width = 120
    finished = ", ".join(f"{count:,} {kind}" for kind, count in stage.games_finished.items())
    console.print(
        f"{stage_name(stage.rate).capitalize()} for {stage.seconds:g} s."
        f" Games finished: {finished or 'none'}.",
        style="bold",
    )
    table = Table("Call", box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for heading in "Count", "Answers/s", "p50 ms", "p95 ms", "p99 ms", "Cut", "Errors":
        table.add_column(heading, justify="right", no_wrap=True)
    for name, figures in stage.calls.items():
        table.add_row(name, *_cells(figures))
    table.add_row("All", *_cells(stage.total), style="bold")
    console.print(table)
    if stage.total.cut_short:
        console.print("Cut: the deadline stopped the search before the level's full depth.")
    for name, figures in stage.calls.items():
        for error, count in figures.errors.items():
            console.print(f"{name}: {count:,} x {error}", style="red")
    if stage.generator.limit:
        console.print(
            f"The generator was the limit, not the server: {stage.generator.limit}."
            " Give it more --processes, or a machine of its own.",
            style="yellow",
            soft_wrap=True,
        )
    console.print()


def _cells(figures: CallFigures) -> list[str]:
    return [
        f"{figures.count:,}",
        f"{figures.answers_per_second:,.1f}",
        *map(_time, (figures.p50_ms, figures.p95_ms, figures.p99_ms)),
        f"{figures.cut_short:,}",
        f"{sum(figures.errors.values()):,}",
    ]


def _time(milliseconds: float | None) -> str:
    return "-" if milliseconds is None else f"{milliseconds:,.{1 if milliseconds >= 10 else 2}f}"

"""A review in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from engine_service.report.findings import (
    Findings,
    action,
    figures,
    grade,
    is_mistake,
    luck,
    roll,
)

_COLOURS = {"doubtful": "yellow", "error": "dark_orange", "blunder": "bold red"}
_NUMBERS = ("Game", "Turn", "Loss", "Luck")
_UNWRAPPED = 200


def print_tables(console: Console, findings: Findings, show_all: bool) -> None:
    if not console.is_terminal:
        console.width = _UNWRAPPED
    # Every cell that holds a name is a `Text`, which rich does not read as markup.
    names = [Text(name) for name in findings.names]
    score = ", ".join(map("{} {}".format, findings.names, findings.final_scores))
    console.print(Text.assemble((findings.title, "bold"), f": {score}"))

    headings = ("Game", "Turn", "Player", "Roll", "Played", "Best", "Loss", "Grade", "Luck")
    decisions = _table(*(_column(heading, heading in _NUMBERS) for heading in headings))
    for verdict in findings.verdicts:
        if show_all or is_mistake(verdict):
            decisions.add_row(
                str(verdict.game_index + 1),
                str(verdict.turn_index + 1),
                names[verdict.player],
                roll(verdict),
                Text(action(verdict, verdict.played)),
                Text(action(verdict, verdict.best) if verdict.loss else ""),
                f"{verdict.loss:.3f}",
                Text(grade(verdict), _COLOURS.get(grade(verdict), "dim")),
                luck(verdict),
            )
    console.print(decisions if decisions.rows else "\nNo mistakes.")

    rows = [figures(player) for player in findings.summary.players]
    players = _table(_column("Player", False), *(_column(heading, True) for heading in rows[0]))
    for name, row in zip(names, rows, strict=True):
        players.add_row(name, *row.values())
    console.print(players)
    console.print(findings.method, style="dim")


def _table(*columns: Column) -> Table:
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)


def _column(heading: str, is_number: bool) -> Column:
    if is_number:
        return Column(heading, justify="right", no_wrap=True)
    return Column(heading, overflow="fold", no_wrap=heading in ("Roll", "Grade"))

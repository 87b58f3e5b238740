"""`rollwright review`."""

import json
import sys
from functools import partial
from io import TextIOWrapper
from pathlib import Path

import click
from google.protobuf.json_format import MessageToDict
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from engine_service.cli.connection import Server, server_flags
from engine_service.cli.files import OutputFile, file_argument, read_content, shown
from engine_service.cli.options import usable_cores
from engine_service.jobs.contract import DEFAULT_LEVEL
from engine_service.records.files import MAX_RECORD_BYTES
from engine_service.report.findings import Findings
from engine_service.report.pages import review_page
from engine_service.report.tables import print_tables
from rollwright import Client, InvalidInputError, Record
from rollwright.v1.ai_pb2 import ReviewSummary

_MOST_WORKERS = 8
_A_DAY = 86_400


@click.command()
@file_argument
@click.option(
    "--level",
    type=click.IntRange(5, 8),
    default=DEFAULT_LEVEL,
    show_default=True,
    help="The judge's strength.",
)
@click.option("--all", "show_all", is_flag=True, help="List every decision, not only mistakes.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the tables.")
@click.option(
    "--html", type=OutputFile(), help="Also write a report with boards and a plot of win chances."
)
@server_flags()
def command(
    file: Path, level: int, show_all: bool, as_json: bool, html: Path | None, server: Server
) -> None:
    """Judge every decision of a recorded game or match.

    FILE is backgammon match text (.mat or .txt) or a Tandem record, or - for standard input.
    """
    content = read_content(file, MAX_RECORD_BYTES)
    if html and html.exists() and file.exists() and html.samefile(file):
        raise click.ClickException("the report would overwrite the record: give it another name")
    with server.client(min(usable_cores(), _MOST_WORKERS)) as client:
        try:
            record = client.read_record(content).record
        except InvalidInputError as error:
            raise click.ClickException(f"{shown(file)}: {error}") from None
        findings = _review(client, record, level)

    if as_json:
        click.echo(json.dumps(_as_json(findings), indent=2))
    else:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # A name may not fit the terminal's encoding.
        print_tables(Console(highlight=False), findings, show_all)
    if html:
        try:
            html.write_text(review_page(findings), encoding="utf-8")
        except OSError as error:
            raise click.ClickException(f"cannot write {shown(html)}: {error.strerror}") from None
        click.echo(f"The report is in {shown(html)}", err=True)


def _review(client: Client, record: Record, level: int) -> Findings:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    verdicts, summary = [], ReviewSummary()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        task = progress.add_task("Reviewing", total=None)
        for response in client.review_record(record, level=level, timeout=_A_DAY):
            if response.HasField("verdict"):
                verdicts.append(response.verdict)
            else:
                summary = response.summary
            progress.update(task, completed=len(verdicts), total=response.total_verdicts)
    return Findings(record, level, verdicts, summary)


def _as_json(findings: Findings) -> dict[str, object]:
    """The API's own messages, as its HTTP side writes them."""
    as_dict = partial(MessageToDict, always_print_fields_with_no_presence=True)
    return {
        "level": findings.level,
        "summary": as_dict(findings.summary),
        "verdicts": [as_dict(verdict) for verdict in findings.verdicts],
        "record": as_dict(findings.record),
    }

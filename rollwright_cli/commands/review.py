"""`rollwright review`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from rollwright import Client, InvalidInputError, ReadRecordResponse
from rollwright_cli.commands.connection import Server, server_flags
from rollwright_cli.commands.files import (
    OutputFile,
    encoding_flag,
    read_content,
    record_files,
    shown,
    write_output,
)
from rollwright_cli.commands.judging import json_flag, judge_level, private_workers
from rollwright_cli.outputs import REPORT, SEASON_TABLE
from rollwright_cli.report.csv_output import season_csv
from rollwright_cli.report.json_output import review_json, season_json
from rollwright_cli.report.pages import review_page, season_page
from rollwright_cli.report.review_tables import print_review, print_season
from rollwright_cli.report.reviewer import NoSeasonError, SeasonReviewer, review_record
from rollwright_cli.report.tables import output_console
from rollwright_core.records.files import MAX_RECORD_BYTES


@click.command()
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(allow_dash=True, readable=False, path_type=Path),
)
@judge_level
@click.option("--all", "show_all", is_flag=True, help="List every decision, not only mistakes.")
@click.option(
    "--player", metavar="NAME", help="Whose season to sum up; by default, who is in most files."
)
@encoding_flag
@json_flag
@click.option("--html", type=OutputFile(REPORT), help="Also write a report with boards and plots.")
@click.option(
    "--csv", type=OutputFile(SEASON_TABLE), help="Also write the season, with a row for each file."
)
@server_flags()
def command(
    paths: tuple[Path, ...],
    level: int,
    show_all: bool,
    player: str | None,
    encoding: str,
    as_json: bool,
    html: Path | None,
    csv: Path | None,
    server: Server,
) -> None:
    """Judge every decision of a recorded game or match, or sum up a player's season.

    FILE is a backgammon match (.mat, .txt, .gam or .sgf) or a Tandem record, or - for standard
    input. Several files, a folder, --player or --csv give one player's season.
    """
    files = record_files(paths)
    if html and csv and html.resolve() == csv.resolve():
        raise click.UsageError("give --html and --csv different files")
    if len(paths) == 1 and files == [*paths] and player is None and not csv:
        _one_file(server, paths[0], encoding, level, show_all, as_json, html)
    elif show_all:
        raise click.UsageError("--all lists the decisions of one file, not of a season")
    else:
        _season(server, files, encoding, level, player, as_json, html, csv)


def _one_file(
    server: Server,
    file: Path,
    encoding: str,
    level: int,
    show_all: bool,
    as_json: bool,
    html: Path | None,
) -> None:
    content = read_content(file, MAX_RECORD_BYTES)
    with server.client(private_workers()) as client:
        read = _read(client, file, content, encoding)
        for warning in read.warnings:
            click.echo(f"Warning: {shown(file)}: {warning.message}", err=True)
        review = review_record(client, read, level, "Reviewing")
    if as_json:
        click.echo(review_json(review))
    else:
        print_review(output_console(), review, show_all)
    if html:
        write_output(html, review_page(review).encode(), REPORT, "The report")


def _season(
    server: Server,
    files: Sequence[Path],
    encoding: str,
    level: int,
    player: str | None,
    as_json: bool,
    html: Path | None,
    csv: Path | None,
) -> None:
    with server.client(private_workers()) as client:
        reviewer = SeasonReviewer(client, level, partial(click.echo, err=True))
        for file in files:
            try:
                content = read_content(file, MAX_RECORD_BYTES)
                reviewer.add(shown(file), _read(client, file, content, encoding))
            except click.ClickException as error:
                reviewer.leave_out(error.message)
        try:
            seasons = reviewer.review(player)
        except NoSeasonError as error:
            raise click.ClickException(str(error)) from None

    if seasons:
        if as_json:
            click.echo(season_json(seasons, reviewer.notes))
        else:
            for season in seasons:
                print_season(output_console(), season)
        if html:
            write_output(html, season_page(seasons, reviewer.notes).encode(), REPORT, "The report")
        if csv:
            # Excel takes a file with no byte order mark for the system's own encoding.
            write_output(csv, season_csv(seasons).encode("utf-8-sig"), SEASON_TABLE, "The table")
    sys.exit(130 if reviewer.interrupted else 1 if reviewer.failed else 0)


def _read(client: Client, file: Path, content: bytes, encoding: str) -> ReadRecordResponse:
    try:
        return client.read_record(content, allow_illegal_plays=True, encoding=encoding)
    except InvalidInputError as error:
        raise click.ClickException(f"{shown(file)}: {error}") from None

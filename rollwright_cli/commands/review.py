"""`rollwright review`."""

import sys
from collections.abc import Sequence
from functools import partial
from heapq import nlargest
from pathlib import Path
from typing import Any, NamedTuple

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
from rollwright_cli.outputs import DECK, REPORT, SEASON_TABLE
from rollwright_cli.report.cards import SUFFIXES, deck
from rollwright_cli.report.csv_output import season_csv
from rollwright_cli.report.json_output import as_json, season_json
from rollwright_cli.report.pages import review_page, season_page
from rollwright_cli.report.review_tables import print_review, print_season
from rollwright_cli.report.reviewer import SeasonReviewer, review_record
from rollwright_cli.report.season import USUAL_MISTAKES
from rollwright_cli.report.tables import output_console
from rollwright_cli.report.words import is_mistake
from rollwright_core.records.files import MAX_RECORD_BYTES


class Wanted(NamedTuple):
    """What to show, and what to write."""

    show_all: bool
    mistakes: int | None
    as_json: bool
    html: Path | None
    csv: Path | None
    cards: Path | None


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
@click.option(
    "--mistakes",
    type=click.IntRange(0),
    metavar="N",
    help=f"List only the N worst.  [default: all of a file's, and {USUAL_MISTAKES} of a season's]",
)
@encoding_flag
@json_flag
@click.option("--html", type=OutputFile(REPORT), help="Also write a report with boards and plots.")
@click.option(
    "--csv", type=OutputFile(SEASON_TABLE), help="Also write the season, with a row for each file."
)
@click.option(
    "--cards", type=OutputFile(DECK), help="Also write the mistakes listed as a .tsv deck for Anki."
)
@server_flags()
def command(
    paths: tuple[Path, ...],
    level: int,
    player: str | None,
    encoding: str,
    server: Server,
    **flags: Any,
) -> None:
    """Judge every decision of a recorded game or match, or sum up a player's season.

    FILE is a backgammon match (.mat, .txt, .gam or .sgf) or a Tandem record, or - for standard
    input. Several files, a folder, --player or --csv give one player's season.
    """
    files, wanted = record_files(paths), Wanted(**flags)
    show_all, mistakes, _, html, csv, cards = wanted
    outputs = [output.resolve() for output in (html, csv, cards) if output]
    if len({*outputs}) < len(outputs):
        raise click.UsageError("give --html, --csv and --cards different files")
    if cards and cards.suffix.lower() not in SUFFIXES:
        raise click.UsageError(
            "the deck is text, which Anki imports only if its name ends in .tsv or .txt"
        )
    if show_all and mistakes is not None:
        raise click.UsageError("give --all or --mistakes, not both")
    if len(paths) == 1 and files == [*paths] and player is None and not csv:
        _one_file(server, paths[0], encoding, level, wanted)
    elif show_all:
        raise click.UsageError("--all lists the decisions of one file, not of a season")
    else:
        _season(server, files, encoding, level, player, wanted)


def _one_file(server: Server, file: Path, encoding: str, level: int, wanted: Wanted) -> None:
    show_all, most, in_json, html, _, cards = wanted
    content = read_content(file, MAX_RECORD_BYTES)
    with server.client(private_workers()) as client:
        read = _read(client, file, content, encoding)
        for warning in read.warnings:
            click.echo(f"Warning: {shown(file)}: {warning.message}", err=True)
        review = review_record(client, read, level, "Reviewing")
    mistakes = list(filter(is_mistake, review.verdicts))
    if most is not None:
        mistakes = nlargest(most, mistakes, key=lambda verdict: verdict.loss)
    if in_json:
        click.echo(as_json(review._asdict()))
    else:
        print_review(output_console(), review, review.verdicts if show_all else mistakes)
    if html:
        write_output(html, review_page(review, mistakes).encode(), REPORT, "The report")
    if cards:
        write_output(cards, deck(mistakes).encode(), DECK, "The deck")


def _season(
    server: Server,
    files: Sequence[Path],
    encoding: str,
    level: int,
    player: str | None,
    wanted: Wanted,
) -> None:
    _, most, in_json, html, csv, cards = wanted
    with server.client(private_workers()) as client:
        reviewer = SeasonReviewer(client, level, partial(click.echo, err=True))
        for file in files:
            try:
                content = read_content(file, MAX_RECORD_BYTES)
                reviewer.add(shown(file), _read(client, file, content, encoding))
            except click.ClickException as error:
                reviewer.leave_out(error.message)
        seasons = reviewer.review(player)

    if most is not None:
        seasons = [season._replace(listed=most) for season in seasons]
    if seasons:
        if in_json:
            click.echo(season_json(seasons, reviewer.notes))
        else:
            for season in seasons:
                print_season(output_console(), season)
        if html:
            write_output(html, season_page(seasons, reviewer.notes).encode(), REPORT, "The report")
        if csv:
            # Excel takes a file with no byte order mark for the system's own encoding.
            write_output(csv, season_csv(seasons).encode("utf-8-sig"), SEASON_TABLE, "The table")
        if cards:
            mistakes = (verdict for season in seasons for _, verdict in season.worst)
            write_output(cards, deck(mistakes).encode(), DECK, "The deck")
    sys.exit(130 if reviewer.interrupted else 1 if reviewer.failed else 0)


def _read(client: Client, file: Path, content: bytes, encoding: str) -> ReadRecordResponse:
    try:
        return client.read_record(content, allow_illegal_plays=True, encoding=encoding)
    except InvalidInputError as error:
        raise click.ClickException(f"{shown(file)}: {error}") from None

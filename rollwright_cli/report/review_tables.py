"""A review, or a season of them, in the terminal."""

from collections.abc import Sequence
from pathlib import PurePath

from rich.console import Console
from rich.text import Text

from rollwright import Verdict
from rollwright_cli.report import words
from rollwright_cli.report.review import Review
from rollwright_cli.report.season import Season
from rollwright_cli.report.tables import Row, figures_table, graded, table

_ROOM_FOR_REASONS = 140


def print_review(console: Console, review: Review, listed: Sequence[Verdict]) -> None:
    names = review.names
    score = ", ".join(map("{} {}".format, names, review.final_scores))
    console.print(Text.assemble((review.title, "bold"), f": {score}"))
    decisions = [
        {
            **_place(verdict),
            "Player": names[verdict.player],
            **_decision(verdict),
            "Luck": words.luck(verdict),
            **_why(verdict),
        }
        for verdict in listed
    ]
    if decisions:
        _print_decisions(console, decisions)
    elif not any(map(words.is_mistake, review.verdicts)):
        console.print("\nNo mistakes.")
    figures = [words.figures(player, review.has_cube) for player in review.summary.players]
    console.print(figures_table(names, figures))
    console.print(review.method, style="dim")


def print_season(console: Console, season: Season) -> None:
    console.print(Text.assemble((season.player, "bold"), f": {season.title}"))
    # Folders only take up room, unless they tell two files apart.
    names = {entry.file: PurePath(entry.file).name for entry in season.entries}
    if len({*names.values()}) < len(names):
        names = {file: file for file in names}
    files = [
        {
            "Date": entry.day,
            "File": names[entry.file],
            "Against": entry.opponents,
            "Score": f"{entry.score}-{entry.opponent_score}",
            **words.ratings(entry.summary, season.has_cube),
            "Luck": f"{entry.summary.luck:+.2f}",
        }
        for entry in season.entries
    ]
    console.print(table(files))
    for title, rows in season.weaknesses.items():
        console.print(Text(title, "bold"), table(rows))
    worst = [
        {"File": names[entry.file], **_place(verdict), **_decision(verdict), **_why(verdict)}
        for entry, verdict in season.worst
    ]
    if worst:
        console.print(Text("Worst mistakes", "bold"))
        _print_decisions(console, worst)
    console.print(figures_table([season.player], [words.figures(season.total, season.has_cube)]))
    console.print(season.method, style="dim")


def _print_decisions(console: Console, rows: Sequence[Row]) -> None:
    """In a narrow terminal, the reasons have a table of their own."""
    if console.width >= _ROOM_FOR_REASONS:
        console.print(table(rows))
        return
    console.print(table([{key: row[key] for key in row if key != "Why"} for row in rows]))
    kept = ("File", "Game", "Turn", "Why")
    if whys := [{key: row[key] for key in row if key in kept} for row in rows if row["Why"]]:
        console.print(table(whys))


def _place(verdict: Verdict) -> dict[str, str]:
    return {"Game": str(verdict.game_index + 1), "Turn": str(verdict.turn_index + 1)}


def _why(verdict: Verdict) -> dict[str, str]:
    reasons = verdict.played.reasons if words.is_mistake(verdict) else ()
    return {"Why": reasons[0].text if reasons else ""}


def _decision(verdict: Verdict) -> dict[str, str | Text]:
    return {
        "Roll": words.roll(verdict),
        "Played": words.action(verdict, verdict.played),
        "Best": words.action(verdict, verdict.best) if verdict.loss else "",
        "Loss": f"{verdict.loss:.3f}",
        "Grade": graded(words.grade(verdict)),
    }

"""Has a server review one record or a season of them, showing progress on a terminal."""

import math
from collections.abc import Callable

from click import ClickException
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from rollwright import (
    Client,
    DeadlineError,
    ReadRecordResponse,
    ReviewSummary,
    RollwrightError,
    UnavailableError,
)
from rollwright_cli.report.copies import copies
from rollwright_cli.report.review import Review
from rollwright_cli.report.season import (
    FileSummary,
    Season,
    commonest_player,
    seasons,
    seat_of,
    summarise_file,
)


def review_record(client: Client, read: ReadRecordResponse, level: int, label: str) -> Review:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    verdicts, summary = [], ReviewSummary()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        task = progress.add_task(label, total=None)
        for response in client.review_record(
            read.record, level=level, explain=True, timeout=math.inf
        ):
            if response.HasField("verdict"):
                verdicts.append(response.verdict)
            else:
                summary = response.summary
            progress.update(task, completed=len(verdicts), total=response.total_verdicts)
    return Review(read.record, level, verdicts, summary, list(read.warnings))


class SeasonReviewer:
    """Goes on past a bad file, and keeps what is done if it has to stop."""

    def __init__(self, client: Client, level: int, say: Callable[[str], None]) -> None:
        self._client, self._level, self._say = client, level, say
        self._reads: dict[str, ReadRecordResponse] = {}
        self.notes: list[str] = []
        self.failed = self.interrupted = False

    def add(self, file: str, read: ReadRecordResponse) -> None:
        self._reads[file] = read

    def leave_out(self, why: str) -> None:
        self.failed = True
        self._note(f"Left out: {why}")

    def review(self, player: str | None) -> list[Season]:
        """With no player named, it is whoever is in most files."""
        if not self._reads:
            raise ClickException("none of the files could be read")
        records = {file: read.record for file, read in self._reads.items()}
        for copy, whole in copies(records).items():
            del self._reads[copy]
            self._note(f"Left out: {copy}: its match is in {whole}")
        commonest = commonest_player(read.record for read in self._reads.values())
        player = commonest if player is None else player
        if all(seat_of(player, read.record) is None for read in self._reads.values()):
            raise ClickException(f"{player!r} is in no file; {commonest!r} is in most")
        entries: list[FileSummary] = []
        for number, (file, read) in enumerate(self._reads.items(), 1):
            seat = seat_of(player, read.record)
            if seat is None:
                self._note(f"Left out: {file}: {player!r} does not play in it")
                continue
            for warning in read.warnings:
                self._note(f"Warning: {file}: {warning.message}")
            try:
                label = f"File {number} of {len(self._reads)}"
                review = review_record(self._client, read, self._level, label)
                entries.append(summarise_file(file, review, seat))
            except (KeyboardInterrupt, UnavailableError, DeadlineError) as error:
                self.failed, self.interrupted = True, isinstance(error, KeyboardInterrupt)
                self._note(f"Stopped at {file}: {str(error) or 'interrupted'}")
                break
            except RollwrightError as error:
                self.leave_out(f"{file}: {error}")
        return seasons(player, self._level, entries)

    def _note(self, line: str) -> None:
        self.notes.append(line)
        self._say(line)

"""Has a server review a record, showing progress on a terminal."""

import math

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from engine_service.report.findings import Findings
from rollwright import Client, ReadRecordResponse, ReviewSummary


def review(client: Client, read: ReadRecordResponse, level: int, label: str) -> Findings:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    verdicts, summary = [], ReviewSummary()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        task = progress.add_task(label, total=None)
        for response in client.review_record(read.record, level=level, timeout=math.inf):
            if response.HasField("verdict"):
                verdicts.append(response.verdict)
            else:
                summary = response.summary
            progress.update(task, completed=len(verdicts), total=response.total_verdicts)
    return Findings(read.record, level, verdicts, summary, read.warnings)

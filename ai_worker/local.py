"""A worker of `LocalCarrier`: a line of JSON in for each job, and a line out for its result."""

import os
import sys

from msgspec import json

from ai_worker.answering import answer_jobs, warm_players
from engine_service.jobs.contract import CarrierError
from engine_service.jobs.wire import Greeting, Job, JobResult
from engine_service.processes import tracing
from engine_service.processes.children import when_orphaned
from engine_service.processes.logs import configure_logs


def main() -> None:
    server, log_level, log_format, *weights = sys.argv[1:]
    configure_logs(log_level, log_format)
    when_orphaned(int(server), lambda: os._exit(0))
    # Keep the pipe to ourselves, so that a stray print cannot corrupt a report.
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message: Greeting | JobResult) -> None:
        try:
            reports.write(json.encode(message) + b"\n")
            reports.flush()
        except BrokenPipeError:
            os._exit(0)

    try:
        players = warm_players(weights)
    except CarrierError as error:
        send(Greeting(str(error)))
        sys.exit(1)
    tracing.start("rollwright-worker")
    send(Greeting())
    for line in sys.stdin.buffer:
        send(*answer_jobs(players, [json.decode(line, type=Job)]))
    tracing.stop()


if __name__ == "__main__":
    main()

"""The queue's overhead, scaling, overload and the capacity plan. Takes about 6 minutes.

Needs redis-server on PATH, and the `test` extra.
"""

import argparse
import time
from itertools import islice

from ai_worker.catalogue import load_players
from benchmarks.fleet import capacity, queueing
from benchmarks.fleet.decisions import OPTIONS, decisions
from benchmarks.fleet.stack import running_fleet
from benchmarks.report import print_table

SHED = "RESOURCE_EXHAUSTED (QUEUE_FULL)"


def overhead_row(kind, whole, added):
    return (
        f"The queue adds to a {kind.capitalize()} move, at the median",
        f"{added * 1e3:.1f} ms of {whole * 1e3:.1f} ms",
        "at most 5 ms",
    )


def scaling_row(jobs, one, two):
    return (
        f"Two workers against one, on jobs of {jobs[0][0] * 1e3:.0f} to {jobs[-1][0] * 1e3:.0f} ms",
        f"{two / one:.2f} times ({two:.1f} and {one:.1f} a second)",
        "at least 1.7",
    )


def overload_rows(workers, peak, stage):
    jobs, rules = stage.calls[queueing.LONG_CALL], stage.calls["LegalMoves"]
    shed = jobs.errors.get(SHED, 0)
    failed = [f"{count} {error}" for error, count in stage.total.errors.items() if error != SHED]
    note = f" (the generator was the limit: {stage.generator.limit})"
    yield (
        f"{queueing.OVERLOAD} times overload, {workers}: full-depth answers in time",
        f"{jobs.full_answers_per_second / peak:.0%} of the peak",
        "at least 80%",
    )
    yield (
        "Meanwhile: the other calls",
        f"{shed:,} of {jobs.count:,} shed, {jobs.cut_short} cut short, "
        + (", ".join(failed) or "no other error"),
        "shed",
    )
    yield (
        "Meanwhile: `LegalMoves`",
        f"p50 {rules.p50_ms:.1f} ms, p99 {rules.p99_ms:.1f} ms"
        + note * bool(stage.generator.limit),
        "",
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet", description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="the length of each measurement")
    seconds = parser.parse_args().seconds

    start = time.monotonic()
    players = load_players()
    with running_fleet() as fleet:
        client, address = fleet.client, fleet.server.address
        sample = {
            kind: list(islice(decisions(client, kind), round(15 * seconds))) for kind in OPTIONS
        }
        rows = [
            overhead_row(kind, *queueing.overhead(client, players, sample[kind])) for kind in sample
        ]
        costs = capacity.measure(fleet, sample, seconds)

        jobs = queueing.long_jobs(players, [d for found in sample.values() for d in found], seconds)
        long = [decision for _, decision in jobs]
        one, one_overloaded = queueing.peak_and_overload(address, long, seconds)
        fleet.add_worker()
        two, two_overloaded = queueing.peak_and_overload(address, long, seconds)

    rows.append(scaling_row(jobs, one, two))
    rows += overload_rows("one worker", one, one_overloaded)
    rows += overload_rows("two workers", two, two_overloaded)
    print_table(["Measure", "Figure", "Target"], rows)
    capacity.print_plan(costs)
    print(f"Took {time.monotonic() - start:.0f} s.")


if __name__ == "__main__":
    main()

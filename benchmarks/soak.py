"""Memory under steady load: a minute's warm-up, then 15 minutes. Takes 16 minutes.

Needs redis-server on PATH, and the `test` extra.
"""

import argparse
import time

from benchmarks.fleet.stack import running_fleet
from benchmarks.report import exit_by_targets, print_table, verdict
from harness.http import fetch, post
from rollwright_cli.load.plan import GAMES, Plan
from rollwright_cli.load.runner import run

# Among the calls: 85% rules, 15% AI, and now and then the longest search.
MIX = {None: 850, 1: 30, 3: 30, 5: 30, 6: 30, 7: 29, 8: 1}


def visit_over_http(server):
    """`rollwright load` speaks gRPC, and a leak could as well be in the HTTP or metrics port."""
    for kind in GAMES:
        game = post(server, "EngineService/NewGame", {kind: {}, "includeMoves": True}).json["game"]
        batch = {"requests": [{"state": game["state"], "level": 5}] * 2}
        assert post(server, "AiService/ChooseMoves", batch).status == 200
    assert fetch(server.metrics_url).status == 200


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--rate", type=float, default=300, help="gRPC calls a second")
    arguments = parser.parse_args()
    seconds = arguments.minutes * 60

    start = time.monotonic()
    samples = []
    with running_fleet() as fleet:

        def watch(stage, _):
            visit_over_http(fleet.server)
            if time.monotonic() >= stage.measure_from:
                samples.append(fleet.memory())

        plan = Plan(fleet.server.address, MIX, (arguments.rate,), seconds, warm_up=seconds / 15)
        (stage,) = run(plan, watch)

    rows = []
    for part, first in samples[0].items():
        sizes = [sample[part] for sample in samples]
        change = max((size / first - 1 for size in sizes), key=abs)
        megabytes = [f"{size / 1e6:.1f} MB" for size in (first, sizes[-1])]
        rows.append(
            [
                part.capitalize(),
                *megabytes,
                f"{change:+.1%}",
                verdict("within 10%", abs(change) <= 0.1),
            ]
        )
    print_table(
        ["Resident memory", "After warm-up", "At the end", "Largest change", "Target"], rows
    )
    errors = stage.total.errors
    print(
        f"{arguments.minutes:g} minutes, {stage.total.count:,} gRPC calls,"
        f" {sum(stage.games_finished.values()):,} games finished, errors: {errors or 'none'}"
        f" ({verdict('no errors', not errors)})."
    )
    print(f"Took {time.monotonic() - start:.0f} s.")
    exit_by_targets()


if __name__ == "__main__":
    main()

"""What the queue adds to a move on an idle fleet, and the capacity plan. Takes about a minute.

Needs redis-server on PATH, and the `test` extra.
"""

import argparse
import statistics
import time
from itertools import islice

from ai_worker.loading import load_players
from benchmarks.fleet import capacity
from benchmarks.fleet.decisions import OPTIONS, decisions, thinking_seconds
from benchmarks.fleet.stack import running_fleet
from benchmarks.report import exit_by_targets, print_table, verdict
from rollwright_core.questions import DEFAULT_LEVEL

MOST_ADDED_SECONDS = 0.005


def _seconds(call, *arguments, **settings):
    start = time.monotonic()
    call(*arguments, **settings)
    return time.monotonic() - start


def overhead(client, players, sample):
    """The median seconds that an AI move takes: in all, and beyond its search and a rule call."""
    whole, added = [], []
    for decision in sample:
        search = thinking_seconds(players, decision, DEFAULT_LEVEL)
        rule_call = _seconds(client.get_game, decision.position)
        whole.append(_seconds(client.choose_move, decision.position, seed=0))
        added.append(whole[-1] - search - rule_call)
    return statistics.median(whole), statistics.median(added)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fleet", description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="the length of each measurement")
    seconds = parser.parse_args().seconds

    players = load_players()
    rows = []
    with running_fleet() as fleet:
        for kind in OPTIONS:
            sample = list(islice(decisions(fleet.client, kind), round(15 * seconds)))
            whole, added = overhead(fleet.client, players, sample)
            met = added <= MOST_ADDED_SECONDS
            rows.append(
                [
                    f"The queue adds to a {kind.capitalize()} move, at the median",
                    f"{added * 1e3:.1f} ms of {whole * 1e3:.1f} ms",
                    verdict(f"at most {MOST_ADDED_SECONDS * 1e3:g} ms", met),
                ]
            )
        costs = capacity.measure(fleet, OPTIONS, seconds)
    print_table(["Measure", "Figure", "Target"], rows)
    capacity.print_plan(costs)
    exit_by_targets()


if __name__ == "__main__":
    main()

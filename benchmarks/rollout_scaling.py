"""One rollout on one Celery worker and on two, and what it does to single moves meanwhile.

    python -m benchmarks.rollout_scaling

It takes about a minute, and needs two free cores and redis-server.
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from benchmarks.report import exit_by_targets, print_table, verdict
from harness.redis import RedisProcess
from harness.servers import running_server
from harness.workers import running_worker
from rollwright import Client

POSITION = "XGID=-b----E-C---eE---c-e----B-:0:0:1:43:0:0:0:0:10"
PLAYS = ("24/21 13/9", "24/20 13/10", "13/10 13/9")

SPEED_UP = 1.8
ADDED_WAIT_SECONDS = 0.05
"""Two slices: a move waits for a running job, and never for the queue."""


def fleet(stack, redis, workers):
    prefix = "--key-prefix", f"fleet-of-{workers}:"
    stack.enter_context(running_worker(redis.url, *prefix, concurrency=workers))
    server = stack.enter_context(running_server("--redis-url", redis.url, *prefix))
    return stack.enter_context(Client(server.address, timeout=600))


def roll_out(client, trials, seed):
    """The seconds that it took, and its candidates."""
    began = time.perf_counter()
    *_, last = client.rollout(POSITION, moves=PLAYS, trials=trials, seed=seed, no_early_stop=True)
    return time.perf_counter() - began, list(last.candidates)


def move_seconds(client):
    time.sleep(0.037)
    began = time.perf_counter()
    client.choose_move(POSITION, level=5)
    return time.perf_counter() - began


def move_latencies(client, trials):
    """When the workers are idle, and during a rollout."""
    idle, busy = [move_seconds(client) for _ in range(40)], []
    with ThreadPoolExecutor() as threads:
        rollout = threads.submit(roll_out, client, trials, seed=0)
        while not rollout.done() or len(busy) < 2:
            busy.append(move_seconds(client))
        rollout.result()
    return idle, busy


def slowest_twentieth(seconds):
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=648)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        redis = stack.enter_context(RedisProcess())
        clients = [fleet(stack, redis, workers) for workers in (1, 2)]
        for client in clients:
            roll_out(client, min(arguments.trials, 72), seed=0)  # The engine learns the costs.
        # The fleets take turns, since the machine's speed drifts.
        rounds = [
            [roll_out(client, arguments.trials, seed) for client in clients]
            for seed in range(1, arguments.rounds + 1)
        ]
        idle, busy = move_latencies(clients[1], 2 * arguments.trials)

    one, two = (statistics.median(runs[at][0] for runs in rounds) for at in (0, 1))
    speed_up = statistics.median(alone[0] / shared[0] for alone, shared in rounds)
    print_table(
        ["Rollout", "One worker", "Two workers", "Speed-up"],
        [
            [
                f"3 plays, {arguments.trials} trials",
                f"{one:.2f} s",
                f"{two:.2f} s",
                f"{speed_up:.2f}",
            ]
        ],
    )
    print_table(
        ["A level-5 move, on two workers", "Median", "95th percentile"],
        [
            [
                when,
                *(f"{1000 * of(seconds):.1f} ms" for of in (statistics.median, slowest_twentieth)),
            ]
            for when, seconds in (("Idle", idle), ("During a rollout", busy))
        ],
    )
    added = slowest_twentieth(busy) - slowest_twentieth(idle)
    targets = {
        f"Two workers {SPEED_UP} times as fast": speed_up >= SPEED_UP,
        "The same result on both": all(alone[1] == shared[1] for alone, shared in rounds),
        f"Moves wait {1000 * ADDED_WAIT_SECONDS:.0f} ms more at most": added <= ADDED_WAIT_SECONDS,
    }
    for target, met in targets.items():
        print(verdict(target, met))
    exit_by_targets()


if __name__ == "__main__":
    main()

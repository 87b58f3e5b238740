"""Long records: how their readers scale, and what they cost a server, beside release 0.2.

git worktree add /tmp/rollwright-0.2 4e67123
python -m benchmarks.long_records /tmp/rollwright-0.2
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from google.protobuf.json_format import MessageToJson

from benchmarks.report import cpu_seconds, exit_by_targets, megabytes, print_table, verdict
from engine_service.api.record_messages import to_message
from harness.http import fetch, post
from harness.records import session
from harness.redis import RedisProcess
from harness.servers import rollwright_of, running_server
from rollwright import Record
from rollwright.v1.record_pb2 import ReadRecordRequest, ReplayRecordRequest
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import RuleError
from rollwright_core.records.builder import MAX_TURNS
from rollwright_core.records.files import read_file, write_file

_GROWTH = 6
"""The most that four times the input may cost. A quadratic reader would give 16."""


def _read(content):
    read_file(content, [])


def _paste(content):
    GAMES["backgammon"].parse_position(content.decode())


def _inputs(turns):
    text = session(turns).encode()
    row = b"1) 31: " + b"illegal play (;" * 60 + b"\n"
    return {
        "Match text": (_read, text),
        "SGF": (_read, write_file(read_file(text), "sgf")),
        "Rows of unclosed boards": (
            _read,
            b"1 point match\nGame 1\nA: 0  B: 0\n" + row * (turns // 20),
        ),
        "SGF of nested variations": (_read, b"(;GM[6]" + b"(;C[\\]]" * turns),
        "SGF with an unclosed value": (_read, b"(;GM[6]C[" + b"[\\]" * 20 * turns),
        "A paste of labels": (_paste, b"xgid= position id board:a:" * (turns // 10)),
    }


def _cpu(read, content):
    started = time.process_time()
    with suppress(RuleError):
        read(content)
    return time.process_time() - started


def scaling(turns):
    small, rows = _inputs(turns // 4), []
    for name, (read, content) in _inputs(turns).items():
        less, more = (min(_cpu(read, data) for _ in range(2)) for data in (small[name][1], content))
        met = verdict(f"{name} under {_GROWTH}", more < _GROWTH * less)
        rows.append([name, f"{len(content):,}", f"{more:.3f} s", f"{more / less:.1f}", met])
    print_table(["Input", "Bytes", "CPU", "Against a quarter of it", "Target"], rows)


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float
    """How far the server's memory rose."""
    median_health_ms: float
    longest_health_ms: float


def _cpu_a_call(servers, call):
    """The servers are called at once and over again, as a machine's speed drifts within seconds."""
    counts = [0] * len(servers)

    def repeat(index):
        server = servers[index]
        used = cpu_seconds(server.process.pid)
        while not all(counts):
            call(server)
            counts[index] += 1
        return (cpu_seconds(server.process.pid) - used) / counts[index]

    with ThreadPoolExecutor() as pool:
        return list(pool.map(repeat, range(len(servers))))


def _memory_and_health(server, call):
    pid, waits = server.process.pid, []
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # Resets the peak.
    resident = megabytes(pid, "VmRSS")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(call, server)
        while not (waits and running.done()):
            started = time.perf_counter()
            fetch(f"{server.url}/healthz")
            waits.append(1000 * (time.perf_counter() - started))
            time.sleep(0.02)
    running.result()
    return megabytes(pid, "VmHWM") - resident, median(waits), max(waits)


def _caller(method, request, as_json, status):
    body = MessageToJson(request, indent=None).encode() if as_json else request.SerializeToString()
    headers = {"content-type": f"application/{'json' if as_json else 'proto'}"}

    def call(server):
        reply = post(server, f"RecordService/{method}", body, headers)
        assert reply.status == status, reply.body[:300]

    return call


def costs(turns, release, redis_url):
    """Each call on a fresh server. With a Redis, it starts no workers."""
    content, record = session(turns).encode(), Record()
    to_message(record, read_file(content))
    page, whole = ReplayRecordRequest(record=record, limit=10), ReplayRecordRequest(record=record)
    page.offset = turns
    nested = ReadRecordRequest(content=b"(;GM[1]" + b"(;" * 1_000_000)
    too_long = ReadRecordRequest(content=session(MAX_TURNS + 72).encode())
    # Each with the share of the release's CPU that it may take.
    calls = {
        "Replay a page of 10, binary": ("ReplayRecord", page, False, 200, 0.5),
        "Replay the whole, JSON": ("ReplayRecord", whole, True, 200, 0.5),
        "Refuse 2 MB of nested SGF": ("ReadRecord", nested, False, 400, 0.1),
        "Refuse 30,072 turns": ("ReadRecord", too_long, False, 400, 0.1),
    }
    rows = []
    warm_up = _caller("ReadRecord", ReadRecordRequest(content=session(60).encode()), True, 200)
    for name, (*call, share) in calls.items():
        serving = partial(running_server, "--redis-url", redis_url)
        with serving(command=rollwright_of(release)) as theirs, serving() as ours:
            for server in theirs, ours:
                warm_up(server)
            make = _caller(*call)
            rest = [_memory_and_health(server, make) for server in (theirs, ours)]
            old, new = map(Cost, _cpu_a_call((theirs, ours), make), *zip(*rest, strict=True))
        met = new.cpu_seconds <= share * old.cpu_seconds
        if call[1] is whole:
            met = met and new.megabytes <= share * old.megabytes
        figures = map("{:.2f} → {:.2f}".format, old, new)
        rows.append([name, *figures, verdict(f"{name} at {share} of 0.2", met)])
    headings = ["CPU, s", "Memory, MB", "Median health check, ms", "Longest, ms", "Target"]
    print_table([f"{turns:,} turns: 0.2 → now", *headings], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", nargs="?", help="A checkout of 0.2. Without it, only scaling.")
    parser.add_argument("--turns", type=int, default=MAX_TURNS)
    arguments = parser.parse_args()
    if arguments.release:
        with RedisProcess() as redis:
            costs(arguments.turns, arguments.release, redis.url)
    else:
        scaling(arguments.turns)
    exit_by_targets()


if __name__ == "__main__":
    main()

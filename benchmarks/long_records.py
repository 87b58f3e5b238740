"""Long records: how their readers scale, and how long they hold up a server's other calls.

python -m benchmarks.long_records
"""

import argparse
import base64
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from benchmarks.report import cpu_seconds, exit_by_targets, print_table, verdict
from harness.http import fetch, post
from harness.records import session
from harness.servers import eventually, running_server
from rollwright import Client
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import RuleError
from rollwright_core.records.builder import MAX_TURNS
from rollwright_core.records.files import read_file, write_file

_GROWTH = 6
"""The most that four times the input may cost. A quadratic reader would give 16."""
_LONGEST_WAIT_MS = 100
_REFUSAL_CPU_MS = 100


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


def stalls(turns):
    content = base64.b64encode(session(turns).encode()).decode()
    with running_server() as server, Client(server.address) as client, ThreadPoolExecutor() as pool:
        eventually(lambda: fetch(f"{server.url}/healthz/ai").status == 200)
        state, rows = client.new_game(position="4HPwATDgc/ABMA").game.state, []

        def call(name, method, body, status=200):
            used, waits = cpu_seconds(server.process.pid), [0.0]
            running = pool.submit(post, server, f"RecordService/{method}", body)
            while not running.done():
                started = time.perf_counter()
                client.get_game(state)
                waits.append(1000 * (time.perf_counter() - started))
                time.sleep(0.005)
            used, reply = cpu_seconds(server.process.pid) - used, running.result()
            assert reply.status == status, reply.body[:300]
            met = max(waits) < _LONGEST_WAIT_MS and (status == 200 or used < _REFUSAL_CPU_MS / 1000)
            rows.append([name, f"{used:.2f} s", f"{max(waits):.0f} ms", verdict(name, met)])
            return reply.body

        read = call("Read", "ReadRecord", {"content": content})
        record = b'{"record":' + json.dumps(json.loads(read)["record"]).encode()
        call("Send back", "WriteRecord", record + b"}")
        call("Replay 1,000 positions", "ReplayRecord", record + b',"limit":1000}')
        empty = b'{"record":{"games":[{"turns":[%b{}]}]}}' % (b"{}," * (4 * 2**20 // 3))
        call("Refuse 4 MiB of empty turns", "WriteRecord", empty, status=400)
    target = f"Wait under {_LONGEST_WAIT_MS} ms"
    print_table([f"{turns:,} turns as JSON", "Server CPU", "Longest rule call", target], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=MAX_TURNS)
    turns = parser.parse_args().turns
    scaling(turns)
    stalls(turns)
    exit_by_targets()


if __name__ == "__main__":
    main()

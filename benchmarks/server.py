"""What a rule call costs the server, beside an empty grpc.aio server. Takes about a minute.

    python -m benchmarks.server [FOLDER OF MATCH FILES]

With no folder, the backgammon positions come from the AI's own games. Each position is sent once
to each call, one call at a time, in short rounds that take turns, to a server that has not seen it.
"""

import argparse
import http.client
import json
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import grpc
import psutil

from benchmarks.report import cpu_seconds, exit_by_targets, print_table, verdict
from harness.servers import running_server
from rollwright import Client, DiceSource, MoveKind, Phase
from rollwright.v1.engine_pb2 import ApplyMoveRequest, LegalMovesRequest

ROUND = 200
DRAIN_SECONDS = 3
TARGETS = [("LegalMoves", "empty", 2), ("ApplyMove", "empty", 2), ("JSON", "LegalMoves", 3)]
"""Each call may cost this many times another."""
ENGINE = "/rollwright.v1.EngineService/"

EMPTY_SERVER = """
import grpc, uvloop

async def nothing(request, context):
    return b""

async def main():
    server = grpc.aio.server()
    handlers = {"Nothing": grpc.unary_unary_rpc_method_handler(nothing)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Empty", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()

uvloop.run(main())
"""


@contextmanager
def empty_server():
    with subprocess.Popen([sys.executable, "-c", EMPTY_SERVER], stdout=subprocess.PIPE) as process:
        try:
            yield process.pid, f"127.0.0.1:{int(process.stdout.readline())}"
        finally:
            process.kill()


def self_played(client, options, count):
    """Turns as (token, notation)."""
    turns = []
    while len(turns) < count:
        game = client.new_game(**options, seed=len(turns)).game
        while game.phase != Phase.PHASE_OVER:
            chosen = client.choose_move(game.state, level=5, apply=True)
            turns.append((game.state, chosen.move.notation))
            game = chosen.game
    return turns[:count]


def recorded(client, paths):
    """Every play of the files, each as a turn of a plain game with the server's dice."""
    turns = []
    for path in paths:
        for game in client.read_record(path.read_bytes()).record.games:
            plays = [
                turn
                for turn in game.turns
                if turn.move.kind in (MoveKind.MOVE_KIND_PLAY, MoveKind.MOVE_KIND_PASS)
            ]
            if not plays:
                continue
            state = client.new_game(
                backgammon={},
                first_player=plays[0].player,
                dice_source=DiceSource.DICE_SOURCE_CALLER,
            ).game.state
            for turn in plays:
                position = client.get_game(state, dice=turn.dice).game.position
                token = client.new_game(position=position, seed=len(turns)).game.state
                turns.append((token, turn.move.notation))
                state = client.apply_move(state, turn.move, dice=turn.dice).game.state
    return turns


def cpu_per_call(turns):
    """Microseconds for each kind of call, and the server's memory at the end."""
    with (
        running_server() as server,
        empty_server() as (empty_pid, empty_address),
        grpc.insecure_channel(server.address) as channel,
        grpc.insecure_channel(empty_address) as empty_channel,
        Client(server.address, timeout=300) as client,
    ):
        client.choose_move(turns[0][0], level=5)  # The worker has finished starting.
        nothing = empty_channel.unary_unary("/Empty/Nothing")
        legal, apply = (channel.unary_unary(ENGINE + name) for name in ("LegalMoves", "ApplyMove"))
        web = http.client.HTTPConnection(server.url.removeprefix("http://"))

        def legal_as_json(state, _):
            headers = {"content-type": "application/json", "accept-encoding": "gzip"}
            web.request(
                "POST", ENGINE + "LegalMoves", json.dumps({"state": state}).encode(), headers
            )
            reply = web.getresponse()
            assert reply.read()
            assert reply.status == 200

        # LegalMoves goes first, so that no other call has filled a cache for it.
        calls = {
            "LegalMoves": lambda s, _: legal(LegalMovesRequest(state=s).SerializeToString()),
            "ApplyMove": lambda s, n: apply(
                ApplyMoveRequest(state=s, notation=n).SerializeToString()
            ),
            "JSON": legal_as_json,
            "empty": lambda *_: nothing(b""),
        }
        for call in calls.values():
            for _ in range(ROUND):
                call(*turns[0])
        spent = Counter()
        for start in range(0, len(turns), ROUND):
            for name, call in calls.items():
                pid = empty_pid if name == "empty" else server.process.pid
                spent[name] -= cpu_seconds(pid)
                for turn in turns[start : start + ROUND]:
                    call(*turn)
                spent[name] += cpu_seconds(pid)
        memory = psutil.Process(server.process.pid).memory_info().rss
    return {name: seconds / len(turns) * 1e6 for name, seconds in spent.items()}, memory


def seconds_to_first_answer():
    started = time.perf_counter()
    with running_server() as server, Client(server.address) as client:
        game = client.new_game(backgammon={}).game
        rules = time.perf_counter() - started
        client.choose_move(game.state)
        return rules, time.perf_counter() - started


def seconds_to_stop():
    """From SIGTERM to exit, while a client holds a request half sent."""
    with running_server("--drain-seconds", DRAIN_SECONDS) as server:
        with Client(server.address, timeout=300) as client:
            client.choose_move(client.new_game(backgammon={}).game.state)
        web = http.client.HTTPConnection(server.url.removeprefix("http://"))
        headers = {"content-type": "application/json", "content-length": 100}
        web.request("POST", ENGINE + "GetGame", b"{", headers)
        time.sleep(0.2)
        started = time.perf_counter()
        server.stop()
        return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="of backgammon matches (default: the AI's own games)"
    )
    folder = parser.parse_args().folder
    matches = sorted([*folder.glob("*.txt"), *folder.glob("*.mat")]) if folder else []
    if folder and not matches:
        parser.error(f"{folder} has no .txt or .mat file")
    with running_server() as server, Client(server.address, timeout=300) as client:
        games = {
            "Backgammon": recorded(client, matches)
            if matches
            else self_played(client, {"backgammon": {}}, 6000),
            "Tandem": [
                turn
                for players in (2, 3, 4)
                for turn in self_played(client, {"tandem": {"players": players}}, 1500)
            ],
        }
    rows, memories = [], []
    for name, turns in games.items():
        random.Random(1).shuffle(turns)
        cpu, memory = cpu_per_call(turns)
        memories.append(memory)
        costs = [
            f"{cpu[call]:.0f} µs, {cpu[call] / cpu[base]:.2f}x"
            f" ({verdict(f'{most}x {base}', cpu[call] <= most * cpu[base])})"
            for call, base, most in TARGETS
        ]
        rows.append([f"{name}, {len(turns):,} turns", f"{cpu['empty']:.0f} µs", *costs])
    headings = ["`LegalMoves`", "`ApplyMove`", "JSON `LegalMoves`"]
    print_table(["Server CPU a call", "Empty grpc.aio", *headings], rows)
    rules, ai = map(
        statistics.median, zip(*(seconds_to_first_answer() for _ in range(5)), strict=True)
    )
    stop = seconds_to_stop()
    print_table(
        ["A serving process", "Measured", "Target"],
        [
            [
                "Resident memory after those calls",
                f"{max(memories) / 1e6:.0f} MB",
                verdict("300 MB", max(memories) <= 300e6),
            ],
            [
                "From start to its first rule answer, median of 5",
                f"{rules:.2f} s",
                verdict("3 s", rules <= 3),
            ],
            ["From start to its first AI move", f"{ai:.2f} s", ""],
            [
                "From SIGTERM to exit, with a half-sent body",
                f"{stop:.2f} s",
                verdict(f"--drain-seconds {DRAIN_SECONDS}", stop <= DRAIN_SECONDS),
            ],
        ],
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

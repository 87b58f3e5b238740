"""What a clock and a seal add to the server's CPU for a rule call. Takes about a minute.

    python -m benchmarks.clock_and_seal [--turns N]

Two servers get the same seeded games, in short rounds that take turns: one with neither, and one
with both. Exits with 1 if any call costs more than 15% more.
"""

import argparse
import random
import tempfile
from collections import Counter
from contextlib import ExitStack

import grpc

from benchmarks.report import cpu_seconds, exit_by_targets, print_table, verdict
from harness.http import fetch
from harness.servers import eventually, running_server
from rollwright import ApplyMoveRequest, Client, GetGameRequest, LegalMovesRequest, TimeControl

MOST = 1.15
ROUND = 100
CLOCK = TimeControl(reserve_ms=600_000, delay_ms=12_000, increment_ms=1_000)
GAMES = {
    "Backgammon": {"backgammon": {"match_length": 7}},
    "Tandem": {"tandem": {"max_turns": 150}},
}


def requests(client, options, clock, turns):
    """Each call's requests, for the turns of random games that do not depend on the clock."""
    chance, made = random.Random(1), []
    elapsed_ms = 13_000 if clock else None
    moves = []
    while len(made) < turns:
        if not moves:
            reply = client.new_game(**options, seed=len(made), clock=clock, include_moves=True)
        state, move = reply.game.state, chance.choice(reply.moves).notation
        # A reserve of ten minutes lasts, since each turn earns back the second that it is over.
        made.append(ApplyMoveRequest(state=state, notation=move, elapsed_ms=elapsed_ms))
        reply = client.apply_move(state, move, elapsed_ms=elapsed_ms, include_moves=True)
        moves = reply.moves
    return {
        "GetGame": [GetGameRequest(state=one.state) for one in made],
        "LegalMoves": [LegalMovesRequest(state=one.state) for one in made],
        "ApplyMove": made,
    }


def microseconds(servers, options, turns):
    """For each call and server."""
    spent = Counter()
    with ExitStack() as stack:
        sent, channels = [], []
        for server, clock in zip(servers, (None, CLOCK), strict=True):
            with Client(server.address, timeout=240) as client:
                sent.append(requests(client, options, clock, turns))
            channels.append(stack.enter_context(grpc.insecure_channel(server.address)))
        played = [[one.notation for one in calls["ApplyMove"]] for calls in sent]
        assert played[0] == played[1], "the two servers must get the same games"
        for start in range(0, turns, ROUND):
            for method in sent[0]:
                for side in (0, 1) if start // ROUND % 2 else (1, 0):
                    call = channels[side].unary_unary(f"/rollwright.v1.EngineService/{method}")
                    spent[method, side] -= cpu_seconds(servers[side].process.pid)
                    for request in sent[side][method][start : start + ROUND]:
                        call(request.SerializeToString())
                    spent[method, side] += cpu_seconds(servers[side].process.pid)
    return {method: [spent[method, side] / turns * 1e6 for side in (0, 1)] for method in sent[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=3000, help="Of each game.")
    turns = parser.parse_args().turns
    with tempfile.NamedTemporaryFile("w") as keys:
        print(random.randbytes(32).hex(), file=keys, flush=True)
        with (
            running_server("--no-seal") as plain,
            running_server("--token-key-file", keys.name) as sealing,
        ):
            for server in plain, sealing:
                eventually(lambda url=server.url: fetch(f"{url}/healthz/ai").status == 200)
            costs = {
                f"{name} `{method}`": pair
                for name, options in GAMES.items()
                for method, pair in microseconds((plain, sealing), options, turns).items()
            }
    print_table(
        ["Server CPU a call", "Plain", "With a clock and a seal", "More", "Target"],
        [
            [
                name,
                f"{plain:.0f} µs",
                f"{both:.0f} µs",
                f"{both / plain - 1:.1%}",
                verdict(f"{MOST - 1:.0%}", both <= MOST * plain),
            ]
            for name, (plain, both) in costs.items()
        ],
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

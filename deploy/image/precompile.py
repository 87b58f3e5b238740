"""Compiles the kernels for each CPU level given, by serving a game of each kind.

The builder has to run what it compiles, so it leaves out levels that are above its own.
"""

import contextlib
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rollwright import Client, DeadlineError
from rollwright.v1.backgammon_pb2 import BackgammonOptions, BackgammonVariant
from rollwright.v1.game_pb2 import PHASE_OVER
from rollwright.v1.tandem_pb2 import TandemOptions

HOME = Path("/opt/rollwright")


def precompile(level: str) -> None:
    folder = HOME / "kernels" / level
    folder.mkdir(parents=True)
    variables = {"ROLLWRIGHT_CPU_LEVEL": level, "ROLLWRIGHT_CACHE_DIR": str(folder)}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [HOME / "rollwright", "serve", f"--grpc-port={port}", "--http-port=0", "--workers=1"]
    command += ["--host=127.0.0.1", "--no-seal", "--log-level=warning"]
    with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE) as server:
        try:
            if not server.stdout.readline():
                sys.exit("the server did not start")
            with Client(f"127.0.0.1:{port}", timeout=900) as client:
                play(client, backgammon=BackgammonOptions(cube=True, gammons=True))
                for variant in BackgammonVariant.values()[2:]:
                    play(client, backgammon=BackgammonOptions(variant=variant))
                play(client, tandem=TandemOptions(players=2))
        finally:
            server.terminate()


def wait_for_ai(client: Client, state: str) -> None:
    """The server holds a question for only so long, and a slow builder compiles for longer."""
    for _ in range(10):
        with contextlib.suppress(DeadlineError):
            client.choose_move(state, level=5)
            return


def play(client: Client, **options: object) -> None:
    game = client.new_game(seed=1, **options).game
    wait_for_ai(client, game.state)
    while game.phase != PHASE_OVER:
        client.legal_moves(game.state, step_by_step=True)
        move = client.choose_move(game.state, level=game.turn % 7 + 1).move
        game = client.apply_move(game.state, move.notation).game


if __name__ == "__main__":
    possible = subprocess.check_output([HOME / "rollwright", "--levels"], text=True).split()
    levels = [level for level in sys.argv[1:] if level in possible] or ["generic"]
    print("Compiling the kernels for", *levels, flush=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(precompile, levels))

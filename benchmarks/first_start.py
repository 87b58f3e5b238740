"""From a fresh clone to the README's first AI move, beside a release. Linux only.

    python -m benchmarks.first_start 4e67123

Each side is cloned from this repository's commits, and starts with no environment, no compiled
kernels and no downloaded packages. It takes about two minutes a round on an idle machine.
"""

import argparse
import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

from benchmarks.report import exit_by_targets, print_table, verdict

ROOT = Path(__file__).parents[1]
QUESTION = b'{"state": "4HPwATDgc/ABMA", "dice": [3, 1]}'


def first_move(port, server):
    """The seconds at which the server first listens, and at which it has answered."""
    url = f"http://127.0.0.1:{port}/rollwright.v1.AiService/ChooseMove"
    while True:
        if server.poll() is not None:
            raise RuntimeError(f"scripts/serve ended with status {server.returncode}")
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.1)
    listening = time.monotonic()
    with urlopen(Request(url, QUESTION, {"content-type": "application/json"})) as reply:
        if (move := json.load(reply)["move"]["notation"]) != "8/5 6/5":
            raise RuntimeError(f"the AI played {move}")
    return listening, time.monotonic()


def measure(commit):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "-C", clone, "checkout", "-q", commit], check=True)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("ROLLWRIGHT_")}
        for name in "XDG_CACHE_HOME", "XDG_STATE_HOME", "PIP_CACHE_DIR", "UV_CACHE_DIR":
            environment[name] = str(Path(folder, name))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        command = ["scripts/serve", "--grpc-port=0", f"--http-port={port}", "--log-level=warning"]
        start = time.monotonic()
        with subprocess.Popen(
            command, cwd=clone, env=environment, stdout=subprocess.DEVNULL
        ) as server:
            try:
                return [moment - start for moment in first_move(port, server)]
            finally:
                # Its workers and their compilers must not run on into the next round.
                server.terminate()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("release", help="its commit or tag")
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    commits = subprocess.check_output(
        ["git", "-C", ROOT, "rev-parse", given.release, "HEAD"], text=True
    ).split()
    rounds = [[measure(commit) for commit in commits] for _ in range(given.rounds)]
    theirs, ours = (
        [statistics.median(each) for each in zip(*side, strict=True)]
        for side in zip(*rounds, strict=True)
    )
    ratio = ours[1] / theirs[1]
    print_table(
        ["Version", "Installed and listening (s)", "First move (s)", "Target"],
        [
            ["The release", *(f"{each:.1f}" for each in theirs), ""],
            [
                "This",
                *(f"{each:.1f}" for each in ours),
                verdict(f"{ratio:.2f} of it", ratio <= 0.5),
            ],
        ],
    )
    exit_by_targets()


if __name__ == "__main__":
    main()

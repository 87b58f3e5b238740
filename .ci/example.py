"""Runs a client's example against a real server that wants a key: `example.py COMMAND...`.

In the command, `{address}` stands for the server's gRPC address and `{url}` for its HTTP one.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from harness.servers import clean_environment, running_server
from rollwright import Client

KEY = "a-key-for-the-examples"
EXPECTED = (
    r"Backgammon: player [01] won after \d+ turns",
    r"Tandem: (player [01] won|a draw) after \d+ turns",
    r"Illegal move: (ERROR_REASON_)?BLOCKED: 24/19 is blocked",
)

with tempfile.NamedTemporaryFile("w") as keys:
    print(KEY, file=keys, flush=True)
    with running_server("--api-keys-file", keys.name) as server:
        # With no cached kernels, the first AI move can outlast the example's deadline.
        with Client(server.address, api_key=KEY, timeout=300) as client:
            client.choose_move("4HPwATDgc/ABMA", dice=(5, 2), level=1)
        output = subprocess.check_output(
            [word.format(address=server.address, url=server.url) for word in sys.argv[1:]],
            env=clean_environment(ROLLWRIGHT_API_KEY=KEY),
            text=True,
            timeout=600,
        )
print(output, end="")
for line in EXPECTED:
    if not re.search(line, output, re.IGNORECASE):
        sys.exit(f"the example printed no line like: {line}")

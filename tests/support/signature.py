"""Each level's choices on fixed positions, so that a refactoring is seen to change nothing.

After a change that is meant to alter them, run `python -m tests.support.signature`.
"""

from pathlib import Path

from rollwright import Client
from tests.support.servers import running_server

FILE = Path(__file__).parents[1] / "ai" / "signature.tsv"


def rows():
    return [line.split("\t") for line in FILE.read_text().splitlines()]


def choices(client, position):
    """The move of each level, and after `@` the depth that it was searched to."""
    answers = (client.choose_move(position, level=level, seed=1) for level in range(1, 9))
    return [f"{answer.move.notation}@{answer.depth}" for answer in answers]


if __name__ == "__main__":
    with running_server() as server, Client(server.address, timeout=600) as client:
        lines = ["\t".join([position, *choices(client, position)]) for position, *_ in rows()]
    FILE.write_text("\n".join(lines) + "\n")

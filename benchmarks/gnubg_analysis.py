"""GNU Backgammon's 2-ply analysis of match files. It is slow, so it is kept on disk.

`python -m benchmarks.gnubg_analysis FILE...` fills the cache ahead of `benchmarks.review`.
"""

import hashlib
import re
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.backgammon import gnubg

CACHE = Path.home() / ".cache" / "rollwright-benchmarks" / "gnubg-analysis"

# Its "world class" setting.
_TWO_PLY = (
    "set analysis chequerplay evaluation plies 2",
    "set analysis cubedecision evaluation plies 2",
    "set analysis movefilter 2 0 0 8 0.16",
)


class Totals(NamedTuple):
    """Of both players. Losses are in normalised equity."""

    checker_decisions: int
    checker_loss: float
    cube_decisions: int
    cube_loss: float


def analyse(path: Path) -> tuple[str, float]:
    """What gnubg prints, and the CPU that it took."""
    return gnubg.run([*_TWO_PLY, f'import mat "{path}"', "analyse match", "show statistics match"])


def totals(path: Path) -> Totals:
    kept = CACHE / hashlib.sha256(repr(_TWO_PLY).encode() + path.read_bytes()).hexdigest()
    if not kept.exists():
        shown, _ = analyse(path)
        CACHE.mkdir(parents=True, exist_ok=True)
        kept.write_text(shown)
    checkers, _, rest = kept.read_text().partition("Cube statistics")
    cube = rest.partition("Overall statistics")[0]
    return Totals(
        _count("Unforced moves", checkers),
        _loss(checkers),
        _count("Close or actual cube decisions", cube),
        _loss(cube),
    )


def _count(heading: str, text: str) -> int:
    ((first, second),) = re.findall(rf"{heading} +(\d+) +(\d+)", text)
    return int(first) + int(second)


def _loss(text: str) -> float:
    ((first, second),) = re.findall(r"Error total EMG.*?(\d+\.\d+) \(.*?(\d+\.\d+) \(", text)
    return float(first) + float(second)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, totals(Path(name)), flush=True)

"""The AI of each game."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from engine_service.jobs.processes import when_orphaned
from rollwright_core.ai.backgammon.player import Player as BackgammonPlayer
from rollwright_core.ai.nets.files import LayoutError, WeightsError
from rollwright_core.ai.player import Player
from rollwright_core.ai.tandem.player import Player as TandemPlayer
from rollwright_core.compiling.cache import cache_folder, source_key
from rollwright_core.compiling.kernels import processor

PLAYERS: dict[str, Callable[..., Player]] = {
    "backgammon": BackgammonPlayer,
    "tandem": TandemPlayer,
}
"""Each takes a weights file, or none for the shipped one. Another game's is a `LayoutError`."""


def load_players(weights: Iterable[Path] = ()) -> dict[str, Player]:
    """Each of `weights` takes the place of the shipped file of the game whose layout it has."""
    if uncompiled := [game for game in PLAYERS if not _compiled_mark(game).exists()]:
        _compile_apart(uncompiled)
    files: dict[str, Path] = {}
    players: dict[str, Player] = {}
    for file in weights:
        game, player = _player_of(file)
        if game in files:
            raise WeightsError(f"{files[game]} and {file} are both for {game}")
        files[game], players[game] = file, player
    return {game: players.get(game) or new() for game, new in PLAYERS.items()}


def _player_of(file: Path) -> tuple[str, Player]:
    for game, new in PLAYERS.items():
        with suppress(LayoutError):
            return game, new(file)
    raise LayoutError(file)


def _compiled_mark(game: str) -> Path:
    """Named for all that numba's cache depends on: the sources, Python and the processor."""
    key = repr((source_key(PLAYERS[game].__module__), sys.implementation.cache_tag, processor()))
    return cache_folder() / f"{game}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.compiled"


def _compile_apart(games: Iterable[str]) -> None:
    """numba never frees what it takes to compile, which would double a worker's memory for good.

    A failure is left for loading to meet again, and to explain.
    """
    from loky import cpu_count

    compilers = []
    for game in games:
        compilers.append(_start_compiler(game))
        # With one core, two at once would only take twice the memory.
        if cpu_count() == 1:
            compilers[-1].wait()
    for compiler in compilers:
        compiler.wait()


def _start_compiler(game: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, game, str(os.getpid())],
        env=os.environ | {"ROLLWRIGHT_CACHE_DIR": str(cache_folder())},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


if __name__ == "__main__":
    when_orphaned(int(sys.argv[2]), lambda: os._exit(0))
    PLAYERS[sys.argv[1]]()
    _compiled_mark(sys.argv[1]).touch()

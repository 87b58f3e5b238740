"""Loads every game's AI into a worker, having other processes compile it first."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from engine_service.processes.children import when_orphaned
from rollwright_core.ai.player import Player, new_player, players_of
from rollwright_core.compiling.cache import cache_folder, source_key
from rollwright_core.compiling.kernels import processor
from rollwright_core.games.catalogue import CATALOGUE


def load_players(weights: Iterable[Path] = ()) -> dict[str, Player]:
    """Each of `weights` takes the place of the shipped file of the game whose layout it has."""
    if uncompiled := [game for game in CATALOGUE if not _compiled_mark(game).exists()]:
        _compile_apart(uncompiled)
    given = players_of(weights)
    return {game: given.get(game) or new_player(game) for game in CATALOGUE}


def _compiled_mark(game: str) -> Path:
    """Named for all that numba's cache depends on: the sources, Python and the processor."""
    module, _, _ = CATALOGUE[game].player.partition(":")
    key = repr((source_key(module), sys.implementation.cache_tag, processor()))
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
    new_player(sys.argv[1])
    _compiled_mark(sys.argv[1]).touch()

"""The AI of each game."""

import hashlib
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from ai_worker.orphans import when_orphaned
from ai_worker.player import Player
from engine_service.compiling.cache import cache_folder, source_key
from engine_service.compiling.kernels import processor
from engine_service.games.catalogue import GAMES


def load_players() -> dict[str, Player]:
    for game in GAMES:
        if not _compiled_mark(game).exists():
            _compile_apart(game)
    return {game: _load_player(game) for game in GAMES}


def _module(game: str) -> str:
    return f"ai_worker.{game}.player"


def _load_player(game: str) -> Player:
    player: Player = import_module(_module(game)).Player()
    return player


def _compiled_mark(game: str) -> Path:
    """Named for all that numba's cache depends on: the sources, Python and the processor."""
    key = repr((source_key(_module(game)), sys.implementation.cache_tag, processor()))
    return cache_folder() / f"{game}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.compiled"


def _compile_apart(game: str) -> None:
    """numba never frees what it takes to compile, which would double a worker's memory for good.

    A failure is left for loading to meet again, and to explain.
    """
    subprocess.run(
        [sys.executable, "-P", "-m", __name__, game, str(os.getpid())],
        env=os.environ | {"ROLLWRIGHT_CACHE_DIR": str(cache_folder())},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=False,
    )


if __name__ == "__main__":
    when_orphaned(int(sys.argv[2]), lambda: os._exit(0))
    _load_player(sys.argv[1])
    _compiled_mark(sys.argv[1]).touch()

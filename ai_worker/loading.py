"""Loads every game's AI into a worker, having other processes compile it first."""

import fcntl
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

from ai_worker.answering import StillCompilingError
from engine_service.jobs.wire import SLICE_SECONDS
from engine_service.processes.children import when_orphaned
from rollwright_core.ai.player import Family, Player, new_player, players_of
from rollwright_core.compiling.cache import cache_folder, source_key
from rollwright_core.compiling.kernels import processor
from rollwright_core.games.catalogue import CATALOGUE

_compilers: dict[str, subprocess.Popen[bytes]] = {}
"""Those that this process has started for variants."""


def load_players(weights: Iterable[Path] = ()) -> dict[str, Player]:
    """Each of `weights` takes the place of the shipped file of the game whose layout it has."""
    if uncompiled := [game for game in CATALOGUE if not _compiled_mark(game).exists()]:
        _compile_apart(uncompiled)
    given = players_of(weights)
    players = {game: given.get(game) or new_player(game) for game in CATALOGUE}
    for game, player in players.items():
        if isinstance(player, Family):
            player.before_loading = partial(_require_compiled, game)
    return players


def _require_compiled(game: str, variant: str) -> None:
    """A variant compiles when it is first asked for. Until it has, the worker does other jobs."""
    compiler = _compilers.get(variant)
    has_ended = compiler and compiler.poll() is not None
    if has_ended or _compiled_mark(game, variant).exists():
        if compiler:
            compiler.wait()
        return
    if not compiler:
        # The compiler inherits the lock, so that the workers of a machine run one between them.
        lock = os.open(cache_folder(), os.O_RDONLY)
        with suppress(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _compilers[variant] = _start_compiler(game, variant, keeping=(lock,))
        os.close(lock)
    time.sleep(SLICE_SECONDS)
    raise StillCompilingError


def _compiled_mark(game: str, variant: str = "") -> Path:
    """Named for all that numba's cache depends on: the sources, Python and the processor."""
    module, _, _ = CATALOGUE[game].player.partition(":")
    key = repr((source_key(module), sys.implementation.cache_tag, processor()))
    return (
        cache_folder()
        / f"{variant or game}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.compiled"
    )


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


def _start_compiler(
    game: str, variant: str = "", keeping: tuple[int, ...] = ()
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, game, variant, str(os.getpid())],
        pass_fds=keeping,
        env=os.environ | {"ROLLWRIGHT_CACHE_DIR": str(cache_folder())},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _compile(game: str, variant: str, parent: str) -> None:
    when_orphaned(int(parent), lambda: os._exit(0))
    player = new_player(game)
    if variant:
        cast(Family, player).load(variant)
    _compiled_mark(game, variant).touch()
    # A worker waits for this end, and has no use for numba's slow one.
    os._exit(0)


if __name__ == "__main__":
    _compile(*sys.argv[1:])

"""The processes that fill the cache of compiled kernels for a worker, and end with it."""

import fcntl
import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name

from msgspec import json

from engine_service.processes.children import when_orphaned
from rollwright_core.ai.player import answer, new_player
from rollwright_core.compiling.cache import cache_folder, source_key
from rollwright_core.compiling.kernels import processor
from rollwright_core.games.catalogue import CATALOGUE
from rollwright_core.questions import Answer, AnyQuestion, Question

Compiler = subprocess.Popen[bytes]

_unawaited: list[Compiler] = []


def uncompiled_games() -> list[str]:
    return [game for game in CATALOGUE if not compiled_mark(game).exists()]


def compiled_mark(game: str) -> Path:
    """Named for all that numba's cache depends on: the sources, Python and the processor."""
    module, _, _ = CATALOGUE[game].player.partition(":")
    key = repr((source_key(module), sys.implementation.cache_tag, processor()))
    return cache_folder() / f"{game}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.compiled"


def run(tasks: Iterable[tuple[str, ...]]) -> None:
    """Side by side, until all have ended. A failure is left for loading to meet, and explain."""
    compilers = []
    for task in tasks:
        from loky import cpu_count

        compilers.append(_start(task))
        # With one core, two at once would only take twice the memory.
        if cpu_count() == 1:
            compilers[-1].wait()
    for compiler in compilers:
        compiler.wait()


def start_alone(*task: str) -> Compiler | None:
    """Unless one that was so started is still running: a machine's workers share one at a time."""
    _unawaited[:] = [compiler for compiler in _unawaited if compiler.poll() is None]
    lock = os.open(cache_folder(), os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        _unawaited.append(_start(task, inherited=(lock,)))
    except BlockingIOError:
        return None
    finally:
        os.close(lock)
    return _unawaited[-1]


def start_for(question: Question[Answer]) -> Compiler | None:
    """As `start_alone`. It compiles what the question needs by answering it."""
    return start_alone("question", json.encode(question).decode())


def _start(task: tuple[str, ...], inherited: tuple[int, ...] = ()) -> Compiler:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(os.getpid()), *task],
        env=os.environ | {"ROLLWRIGHT_CACHE_DIR": str(cache_folder())},
        pass_fds=inherited,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _main(parent: str, kind: str, *subjects: str) -> None:
    when_orphaned(int(parent), lambda: os._exit(0))
    for subject in subjects:
        if kind == "call":
            resolve_name(subject)()
        elif kind == "game":
            new_player(subject)
            compiled_mark(subject).touch()
        else:
            question = json.decode(subject, type=AnyQuestion)
            answer(new_player(question.game), question)
    # A worker may be waiting for this end, and has no use for numba's slow one.
    os._exit(0)


if __name__ == "__main__":
    _main(*sys.argv[1:])

"""Loads every game's AI into a worker, while other processes do all the compiling.

numba never frees what it takes to compile, which would double a worker's memory for good. And a
worker that was compiling would answer nothing, and be taken for hung.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ai_worker import compilers
from engine_service.jobs.wire import SLICE_SECONDS
from rollwright_core.ai.player import Player, answer, new_player, players_of
from rollwright_core.compiling.forbidding import NotCompiledError, compiling_forbidden
from rollwright_core.games.catalogue import CATALOGUE
from rollwright_core.questions import A, Question


def load_players(weights: Iterable[Path] = ()) -> dict[str, Player]:
    """Wait for every game. Each of `weights` takes the place of its own game's shipped file."""
    compilers.run([("game", game) for game in compilers.uncompiled_games()])
    given = players_of(weights)
    return {game: given.get(game) or new_player(game) for game in CATALOGUE}


def start_players(weights: Iterable[Path] = ()) -> dict[str, Player]:
    """Wait only for a first move, unless there are weights to check. The rest follows."""
    files, uncompiled = list(weights), compilers.uncompiled_games()
    loaded: dict[str, Player] = {}
    if files or not uncompiled:
        loaded = load_players(files)
    else:
        steps = [step for game in uncompiled for step in CATALOGUE[game].first_move]
        compilers.run([("call", step) for step in steps])
        compilers.start_alone("game", *uncompiled)
    return {game: _WithoutCompiling(game, loaded.get(game)) for game in CATALOGUE}


class _WithoutCompiling:
    """A `Player` that hands a question back, and has it compiled for, if it lacks a kernel."""

    def __init__(self, game: str, player: Player | None) -> None:
        self._game, self._player = game, player
        with suppress(NotCompiledError), compiling_forbidden():
            self._player = player or new_player(game)
        self._asked_for: dict[str, compilers.Compiler] = {}

    def _answer(self, question: Question[A], deadline: float) -> A:
        start = time.monotonic()
        self._player = self._player or new_player(self._game)
        return answer(self._player, question, deadline + time.monotonic() - start)

    def choose(self, question: Any, deadline: float) -> Any:
        try:
            with compiling_forbidden():
                return self._answer(question, deadline)
        except NotCompiledError as missing:
            kernel = str(missing)
        compiler = self._asked_for.get(kernel)
        if compiler and compiler.poll() is not None:
            # It failed. Compiling here either works or meets the cause, and explains it.
            return self._answer(question, deadline)
        if not compiler and (started := compilers.start_for(question)):
            self._asked_for[kernel] = started
        time.sleep(SLICE_SECONDS)
        raise NotCompiledError(kernel)

    analyse = roll_out = choose

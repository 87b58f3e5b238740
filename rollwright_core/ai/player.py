"""What every game's AI offers, and the one way in which a question reaches it."""

import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol, cast, runtime_checkable

from rollwright_core.ai.nets.files import LayoutError, WeightsError
from rollwright_core.ai.playouts import PlayoutPlayer
from rollwright_core.games.catalogue import CATALOGUE
from rollwright_core.questions import (
    A,
    Analyse,
    Analysis,
    Choice,
    Choose,
    Question,
    RollOut,
    Trials,
)


class Player(Protocol):
    """Making one loads its weights and warms its kernels, so that forked workers start ready.

    Questions come in any phase but `OVER`. Work stops at `deadline`, a `time.monotonic()`, and the
    answer holds what was finished by then.
    """

    def choose(self, question: Choose, deadline: float) -> Choice: ...

    def analyse(self, question: Analyse, deadline: float) -> Analysis: ...

    def roll_out(self, question: RollOut, deadline: float) -> Trials: ...


@runtime_checkable
class Family(Protocol):
    """A `Player` of several variants. Each has its own weights, and is loaded when first asked."""

    def add_weights(self, file: Path) -> None:
        """Use this file for the variant that it names."""


def new_player(game: str, weights: Path | None = None) -> Player:
    """With the shipped weights, unless others are named. Another game's are a `LayoutError`."""
    new = resolve_name(CATALOGUE[game].player)
    if new is PlayoutPlayer:
        if weights:
            raise LayoutError(weights)
        return PlayoutPlayer(CATALOGUE[game].rules)
    player: Player = new(weights) if weights else new()
    return player


def players_of(weights: Iterable[Path]) -> dict[str, Player]:
    """For each file, the player of the game whose layout it has."""
    files: dict[str, Path] = {}
    players: dict[str, Player] = {}
    for file in weights:
        game, player = _player_of(file)
        if isinstance(family := players.get(game), Family):
            family.add_weights(file)
        elif game in files:
            raise WeightsError(f"{files[game]} and {file} are both for {game}")
        else:
            files[game], players[game] = file, player
    return players


def _player_of(file: Path) -> tuple[str, Player]:
    for game in CATALOGUE:
        with suppress(LayoutError):
            return game, new_player(game, file)
    raise LayoutError(file)


def answer(player: Player, question: Question[A], deadline: float = math.inf) -> A:
    match question:
        case Choose():
            return cast(A, player.choose(question, deadline))
        case Analyse():
            return cast(A, player.analyse(question, deadline))
        case RollOut():
            return cast(A, player.roll_out(question, deadline))
    raise TypeError(f"{type(question).__name__} is no question that the AI knows")

"""The states that a checked record passes through."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from engine_service.games.protocol import AnyGame, Move, MoveKind, Phase
from engine_service.records.record import GameRecord, Roll


class Moment(NamedTuple):
    """A move of a record, or a roll, with the state in which it was made."""

    turn_index: int
    state: Any
    move: Move


def moments(game: AnyGame, played: GameRecord) -> Iterator[Moment]:
    """A game's rolls and moves, one by one."""
    state = played.start
    for index, (player, dice, move) in enumerate(played.turns):
        if dice and state.phase == Phase.ROLL:
            yield Moment(index, state, Roll(player, dice))
            state = game.roll(state, dice)
        if move and move.kind != MoveKind.ROLL:
            yield Moment(index, state, move)
            state = game.apply(state, move)

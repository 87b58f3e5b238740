"""Moves to and from their messages."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from engine_service.api.fields import known, optional
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.refusals import Refusal
from rollwright.v1 import game_pb2
from rollwright_core.games.errors import Reason
from rollwright_core.games.protocol import AnyGame, Dice, Game, Move, MoveKind


def write_move(message: game_pb2.Move, game: AnyGame, move: Move) -> None:
    message.notation = move.notation
    structure = MAPPINGS[game.name].encode_structure(move)
    message.MergeFromString(_encode_head(move.kind, move.player, move.dice) + structure)


def write_moves(
    messages: "RepeatedCompositeFieldContainer[game_pb2.Move]", game: AnyGame, moves: Iterable[Move]
) -> None:
    """`write_move` for each, spelt out: a list of legal moves is most of what a rule call costs."""
    add, structure = messages.add, MAPPINGS[game.name].encode_structure
    for move in moves:
        message = add()
        message.notation = move.notation
        message.MergeFromString(_encode_head(move.kind, move.player, move.dice) + structure(move))


@cache
def _encode_head(kind: Any, player: int, dice: Dice) -> bytes:
    return game_pb2.Move(kind=kind, player=player, dice=dice).SerializeToString()


def is_roll(choice: str | game_pb2.Move) -> bool:
    if isinstance(choice, str):
        return choice.strip().lower() == "roll"
    return choice.kind == game_pb2.MOVE_KIND_ROLL or is_roll(choice.notation)


def read_move(
    choice: str | game_pb2.Move, game: Game[Any, Move, Any], state: Any, player: int | None = None
) -> Move:
    """The legal move that a caller's notation or message stands for."""
    if isinstance(choice, str):
        return game.parse_move(state, choice, player)
    named = optional(choice, "player")
    player = named if player is None else player
    kind = known(MoveKind, choice.kind, "kind")
    if structure := choice.WhichOneof("structure"):
        unchecked = MAPPINGS[game.name].read_move(
            choice, state.player if player is None else player
        )
        if unchecked is None:
            raise Refusal(
                Reason.INVALID_MOVE,
                f"a {structure} move does not fit a game of {game.name}",
                rule="other_game",
                game=game.name,
            )
        move = game.check_move(state, unchecked)
    elif choice.notation:
        move = game.parse_move(state, choice.notation, player)
    elif kind not in (None, MoveKind.PLAY):
        move = game.parse_move(state, kind.name.lower(), player)
    else:
        raise Refusal(
            Reason.INVALID_MOVE, "the move has neither a structure nor notation", rule="empty"
        )
    if kind not in (None, move.kind):
        raise Refusal(
            Reason.INVALID_MOVE,
            f"'{move.notation}' is not of kind MOVE_KIND_{kind.name}",
            rule="kind",
            move=move.notation,
            kind=f"MOVE_KIND_{kind.name}",
        )
    if named not in (None, move.player) and move.kind not in (MoveKind.NEXT, MoveKind.TIMEOUT):
        message = f"the move is player {named}'s, not player {player}'s"
        raise Refusal(Reason.WRONG_PLAYER, message, player=player, owner=named)
    return move

"""A table from a request's `state` and `dice`, and back to a `Game` message."""

from collections.abc import Sequence
from typing import Any

from engine_service.api.call import Call
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.moves import write_move, write_moves
from engine_service.games.protocol import Move, MoveKind, Phase, Result
from engine_service.table.dice import Source, commitment
from engine_service.table.table import Table, make_move, take_dice
from engine_service.table.tokens import read_state, write_token
from rollwright.v1 import ai_pb2, engine_pb2, game_pb2

GameResponse = engine_pb2.NewGameResponse | engine_pb2.ApplyMoveResponse | ai_pb2.ChooseMoveResponse


def read_table(call: Call, state: str, dice: Sequence[int]) -> Table:
    table = read_state(state)
    return take_dice(table, tuple(dice)) if dice else table


def write_game(call: Call, message: game_pb2.Game, table: Table) -> None:
    game, state, dice_state = table
    message.state = write_token(table)
    message.position = game.format_position(state)
    message.player = state.player
    message.phase = state.phase
    message.dice.extend(state.dice)
    message.turn = state.turn
    message.forced = game.count_moves(state) == 1
    message.opening = state.opening
    message.dice_source = game_pb2.DiceSource.ValueType(dice_state.source)
    if state.result:
        write_result(message.result, state.result)
    if dice_state.source == Source.CHECKABLE:
        message.dice_proof.commitment = commitment(dice_state.secret)
        message.dice_proof.entropy = dice_state.entropy
        if state.phase == Phase.OVER:
            message.dice_proof.secret = dice_state.secret.hex()
    MAPPINGS[game.name].write_table(message, state)


def write_result(message: game_pb2.Result, result: Result) -> None:
    fields: dict[str, Any] = result._asdict()
    message.CopyFrom(game_pb2.Result(**fields))


def respond_with_game(
    call: Call, response: GameResponse, table: Table, include_moves: bool
) -> None:
    write_game(call, response.game, table)
    if include_moves:
        write_moves(response.moves, table.game, table.game.legal_moves(table.state))


def respond_with_move(
    call: Call,
    response: engine_pb2.ApplyMoveResponse | ai_pb2.ChooseMoveResponse,
    table: Table,
    move: Move,
    include_moves: bool,
    dice: Sequence[int] = (),
    entropy: str = "",
) -> None:
    """Make the move, and fill in both it and the game that follows."""
    after = make_move(table, move, tuple(dice), entropy)
    write_move(response.move, table.game, move)
    if move.kind == MoveKind.ROLL:
        # An opening roll belongs to whoever it lets start.
        response.move.player = after.state.player
        response.move.dice.extend(after.state.dice)
    respond_with_game(call, response, after, include_moves)

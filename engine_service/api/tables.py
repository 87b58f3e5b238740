"""A table from a request's `state` and `dice`, and back to a `Game` message."""

from collections.abc import Sequence
from typing import Any

from engine_service.api.call import Call
from engine_service.api.clocks import write_clock
from engine_service.api.games.catalogue import MAPPINGS
from engine_service.api.moves import write_move, write_moves
from engine_service.api.warming import until_warm
from rollwright.v1 import ai_pb2, engine_pb2, game_pb2
from rollwright_core.games.protocol import MoveKind, Phase, Result
from rollwright_core.table.clock import running_player
from rollwright_core.table.dice import Source, commitment
from rollwright_core.table.playing import Played
from rollwright_core.table.table import Table, take_dice
from rollwright_core.table.tokens import read_state, write_token

GameResponse = (
    engine_pb2.NewGameResponse
    | engine_pb2.ApplyMoveResponse
    | engine_pb2.ApplyMovesResponse
    | ai_pb2.ChooseMoveResponse
)


async def read_table(call: Call, state: str, dice: Sequence[int] = ()) -> Table:
    table = read_state(state, call.token_keys)
    await until_warm(table.game, table.state)
    return take_dice(table, tuple(dice)) if dice else table


def write_game(call: Call, message: game_pb2.Game, table: Table) -> None:
    game, state, dice_state, clock = table
    message.state = write_token(table, call.token_keys)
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
    if clock:
        write_clock(message.clock, clock, running_player(game, state))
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
    played: Played,
    include_moves: bool,
) -> None:
    write_played(response.move, played)
    respond_with_game(call, response, played.after, include_moves)


def write_played(message: game_pb2.Move, played: Played) -> None:
    """With all that `ApplyMoves` needs to make the move again."""
    move, after = played.move, played.after
    write_move(message, after.game, move)
    if move.kind == MoveKind.ROLL:
        # An opening roll belongs to whoever it lets start.
        message.player = after.state.player
        message.dice.extend(after.state.dice)
    elif move.kind == MoveKind.TIMEOUT:
        message.dice.extend(played.state.dice)
    if played.elapsed_ms is not None:
        message.elapsed_ms = played.elapsed_ms

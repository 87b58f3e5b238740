"""ReplayRecord: every position that a record passes through."""

from itertools import islice

from engine_service.api.call import Call
from engine_service.api.record_messages import from_message, write_recorded_move
from engine_service.api.tables import write_game
from rollwright.v1 import record_pb2 as pb
from rollwright_core.bounds import at_least
from rollwright_core.records.illegal import nearest_legal
from rollwright_core.records.record import IllegalMove
from rollwright_core.records.replay import frames
from rollwright_core.table.dice import CALLER_DICE
from rollwright_core.table.table import Table
from rollwright_core.table.tokens import write_token


def replay_record(request: pb.ReplayRecordRequest, call: Call) -> pb.ReplayRecordResponse:
    offset, limit = (at_least(name, getattr(request, name), 0, 0) for name in ("offset", "limit"))
    record, indexes = from_message(request.record)
    game = record.game
    response = pb.ReplayRecordResponse(total=sum(played.positions for played in record.games))
    lengths = [len(played.turns) for played in request.record.games] + [1]
    moves = (turn.move for played in record.games for turn in played.turns)
    rules_broken = any(isinstance(move, IllegalMove) for move in moves)
    page = islice(frames(record, offset), limit or None)
    for game_index, turn_index, state, clock, move, elapsed_ms in page:
        table, written = Table(game, state, CALLER_DICE, clock), response.games.add()
        write_game(call, written, table)
        if rules_broken and (legal := nearest_legal(state)) != state:
            written.state = write_token(table._replace(state=legal), call.token_keys)
            written.position = game.format_position(legal)
        step = response.steps.add(game_index=game_index, turn_index=lengths[game_index])
        if move:
            step.turn_index = indexes[game_index][turn_index]
            step.illegal = isinstance(move, IllegalMove)
            write_recorded_move(step.move, game, move, elapsed_ms)
    return response

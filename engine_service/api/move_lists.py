"""ApplyMoves: many moves in one call, and their record."""

from collections.abc import Iterator
from functools import partial

from engine_service.api.call import Call
from engine_service.api.fields import optional
from engine_service.api.limits import MAX_INCLUDED_GAMES
from engine_service.api.moves import is_roll, read_move
from engine_service.api.record_messages import to_message
from engine_service.api.refusals import Refusal
from engine_service.api.tables import respond_with_game, write_game, write_played
from rollwright.v1 import engine_pb2 as pb
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.records.builder import MAX_TURNS
from rollwright_core.records.history import record_of_history
from rollwright_core.records.sequencing import SEQUENCERS
from rollwright_core.table.move_lists import ListedMove, MoveList
from rollwright_core.table.playing import Played
from rollwright_core.table.table import Table
from rollwright_core.table.tokens import read_state


def apply_moves(request: pb.ApplyMovesRequest, call: Call) -> pb.ApplyMovesResponse:
    limit = MAX_INCLUDED_GAMES if request.include_games else MAX_TURNS
    if len(request.moves) > limit:
        raise _too_many(request, limit)
    start = end = read_state(request.state, call.token_keys)
    response, history = pb.ApplyMovesResponse(), list[Played]()
    for played in _play_all(start, request):
        if len(history) == limit:
            raise _too_many(request, limit)
        history.append(played)
        end = played.after
        write_played(response.played.add(), played)
        if request.include_games:
            write_game(call, response.games.add(), end)
    respond_with_game(call, response, end, request.include_moves)
    if start.game.name in SEQUENCERS:
        to_message(response.record, record_of_history(start, history))
    return response


def _play_all(start: Table, request: pb.ApplyMovesRequest) -> Iterator[Played]:
    moves = MoveList(start, request.entropy)
    if request.play_forced:
        yield from moves.play_forced()
    for index, message in enumerate(request.moves):
        read = partial(read_move, message, start.game)
        elapsed_ms = optional(message, "elapsed_ms")
        try:
            yield moves.play(ListedMove(read, is_roll(message), tuple(message.dice), elapsed_ms))
        except (Refusal, RuleError) as error:
            raise error.at(f"moves[{index}]", move_index=index) from None
        if request.play_forced:
            yield from moves.play_forced()


def _too_many(request: pb.ApplyMovesRequest, limit: int) -> Refusal:
    message = (
        f"ApplyMoves makes {limit} moves at most" + " with include_games" * request.include_games
    )
    return Refusal(Reason.TOO_LARGE, message, field="moves", limit=limit)

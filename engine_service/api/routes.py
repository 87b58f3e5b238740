"""Every call of the API, and its handler."""

from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from engine_service.api import (
    ai,
    analysis,
    engine,
    limits,
    listing,
    move_lists,
    puzzles,
    records,
    render,
    replay,
    review,
)
from engine_service.api.call import Call
from rollwright.v1 import ai_pb2, engine_pb2, record_pb2

Handler = Callable[[Any, Call], Any]
"""A coroutine function; an async generator if it streams; a plain function, to run in a pool."""

_HANDLERS: dict[str, Handler] = {
    "ListGames": listing.list_games,
    "NewGame": engine.new_game,
    "GetGame": engine.get_game,
    "LegalMoves": engine.legal_moves,
    "ApplyMove": engine.apply_move,
    "ApplyMoves": move_lists.apply_moves,
    "RenderBoard": render.render_board,
    "ChooseMove": ai.choose_move,
    "ChooseMoves": ai.choose_moves,
    "AnalysePosition": analysis.analyse_position,
    "Rollout": analysis.rollout,
    "ReviewRecord": review.review_record,
    "GetPuzzle": puzzles.get_puzzle,
    "ReadRecord": records.read_record,
    "WriteRecord": records.write_record,
    "ReplayRecord": replay.replay_record,
}

_LARGE_REQUESTS = {
    "ApplyMoves": limits.MAX_RECORD_REQUEST_BYTES,
    "ChooseMoves": limits.MAX_BATCH_REQUEST_BYTES,
    "ReviewRecord": limits.MAX_RECORD_REQUEST_BYTES,
    "ReadRecord": limits.MAX_RECORD_REQUEST_BYTES,
    "WriteRecord": limits.MAX_RECORD_REQUEST_BYTES,
    "ReplayRecord": limits.MAX_RECORD_REQUEST_BYTES,
}


class Route(NamedTuple):
    service: str
    method: str
    request_type: type[Message]
    response_type: type[Message]
    streams: bool
    handler: Handler
    max_bytes: int

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.method}"


ROUTES = {
    method.name: Route(
        service.full_name,
        method.name,
        GetMessageClass(method.input_type),
        GetMessageClass(method.output_type),
        method.server_streaming,
        _HANDLERS[method.name],
        _LARGE_REQUESTS.get(method.name, limits.MAX_REQUEST_BYTES),
    )
    for module in (engine_pb2, ai_pb2, record_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}

SERVICES = sorted({route.service for route in ROUTES.values()})
AI_SERVICE = ai_pb2.DESCRIPTOR.services_by_name["AiService"].full_name

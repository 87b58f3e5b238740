"""ReadRecord and WriteRecord."""

from collections.abc import Iterable

from engine_service.api.call import Call
from engine_service.api.record_messages import from_message, to_message
from engine_service.api.refusals import Refusal, bad_request
from rollwright.v1 import errors_pb2
from rollwright.v1 import record_pb2 as pb
from rollwright_core.records.files import read_file, write_file
from rollwright_core.records.formats.file import MoveWarning

_STYLES = {
    pb.RECORD_FORMAT_UNSPECIFIED: "text",
    pb.RECORD_FORMAT_TEXT: "text",
    pb.RECORD_FORMAT_SGF: "sgf",
}


def read_record(request: pb.ReadRecordRequest, call: Call) -> pb.ReadRecordResponse:
    warnings: list[MoveWarning] = []
    allowed = warnings if request.allow_illegal_plays else None
    record = read_file(request.content, allowed, request.encoding)
    response = pb.ReadRecordResponse()
    to_message(response.record, record)
    _write_warnings(response, warnings)
    return response


def write_record(request: pb.WriteRecordRequest, call: Call) -> pb.WriteRecordResponse:
    if not (style := _STYLES.get(request.format)):
        message = f"{request.format} is not a known value of format"
        raise bad_request(message, field="format", value=request.format)
    record, _ = from_message(request.record)
    return pb.WriteRecordResponse(content=write_file(record, style))


def _write_warnings(response: pb.ReadRecordResponse, warnings: Iterable[MoveWarning]) -> None:
    for game_index, turn_index, line, error in warnings:
        game = game_index + 1
        refusal = Refusal.of(error.at(f"game {game}, line {line}", game=game, line=line))
        response.warnings.add(
            game_index=game_index,
            turn_index=turn_index,
            line=line,
            reason=errors_pb2.ErrorReason.Value(refusal.reason),
            message=refusal.message,
            metadata=refusal.facts,
        )

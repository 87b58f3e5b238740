"""Messages to and from bytes: binary protobuf, and proto JSON."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import protobuf
from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message
from protobuf.wkt import FileDescriptorSet

from engine_service.api.limits import MAX_BINARY_REQUEST_BYTES, MAX_RECORD_REQUEST_BYTES
from engine_service.api.listing import PROTOS
from engine_service.api.refusals import Refusal, bad_request
from rollwright_core.games.errors import Reason
from rollwright_core.records.builder import MAX_TURNS

# A turn of four steps, after a turn for its roll, is ten objects with 34 commas in all.
_MOST_OBJECTS = 12 * MAX_TURNS
_MOST_COMMAS = 40 * MAX_TURNS


class Encoding(NamedTuple):
    decode: Callable[[bytes, type[Message]], Message]
    encode: Callable[[Message], bytes]
    max_bytes: int


def _decode_binary(data: bytes, kind: type[Message]) -> Message:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise bad_request(
            f"the request is not a valid {kind.__name__} in binary protobuf"
        ) from None


def _decode_json(data: bytes, kind: type[Message]) -> Message:
    if data.count(b"{") > _MOST_OBJECTS or data.count(b",") > _MOST_COMMAS:
        said = f"the request holds more than a record can, which is {MAX_TURNS} turns at most"
        raise Refusal(Reason.TOO_LARGE, said, limit=MAX_TURNS)
    try:
        value = json.loads(data or b"{}")
    except ValueError as error:
        raise bad_request(f"the request is not JSON: {error}") from None
    except RecursionError:
        raise bad_request("the request's JSON is nested too deeply") from None
    message = kind()
    _merge(value, message, "the request")
    return message


def _merge(value: Any, message: Message, where: str) -> None:
    _check_objects(value, message.DESCRIPTOR, where)
    try:
        json_format.ParseDict(value, message)
    # ParseDict lets other errors through on some wrong types.
    except Exception as error:
        cause = " ".join(str(error).split()).encode(errors="replace").decode()
        raise bad_request(f"{where} is not a valid {message.DESCRIPTOR.name}: {cause}") from None


def _check_objects(value: object, message: Any, where: str) -> None:
    """ParseDict would take a string or a list for a message, and read its items as field names."""
    if not isinstance(value, dict):
        raise bad_request(f"{where} must be a JSON object, of type {message.name}")
    for name, inner in value.items():
        field = _message_fields(message).get(name)
        if field and inner is not None:
            for item in inner if field.is_repeated and isinstance(inner, list) else [inner]:
                _check_objects(item, field.message_type, name)


@cache
def _message_fields(message: Any) -> dict[str, Any]:
    fields = [field for field in message.fields if field.message_type]
    return {name: field for field in fields for name in (field.name, field.json_name)}


def _encode_json(message: Message) -> bytes:
    # protobuf-py writes JSON in native code, eight times as fast as json_format. It reads none
    # for us: deeply nested input overflows its stack.
    twin = _twin_type(message.DESCRIPTOR.full_name).from_binary(message.SerializeToString())
    return twin.to_json(always_emit_implicit=True).encode()


@cache
def _twin_type(name: str) -> type[protobuf.Message]:
    descriptor = _registry().message(name)
    assert descriptor, f"protos.binpb lacks {name}: run scripts/generate"
    return descriptor.type


@cache
def _registry() -> protobuf.Registry:
    return FileDescriptorSet.from_binary(PROTOS).to_registry()


def _encode_binary(message: Message) -> bytes:
    return message.SerializeToString()


BINARY = Encoding(_decode_binary, _encode_binary, MAX_BINARY_REQUEST_BYTES)
JSON = Encoding(_decode_json, _encode_json, MAX_RECORD_REQUEST_BYTES)

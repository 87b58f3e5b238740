"""Messages to and from bytes: binary protobuf, and proto JSON."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import protobuf
from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message
from protobuf.wkt import FileDescriptorSet

from engine_service.api.listing import PROTOS
from engine_service.api.refusals import bad_request


class Encoding(NamedTuple):
    decode: Callable[[bytes, type[Message]], Message]
    encode: Callable[[Message], bytes]


def _decode_binary(data: bytes, kind: type[Message]) -> Message:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise bad_request(
            f"the request is not a valid {kind.__name__} in binary protobuf"
        ) from None


def _decode_json(data: bytes, kind: type[Message]) -> Message:
    try:
        value = json.loads(data or b"{}")
    except ValueError as error:
        raise bad_request(f"the request is not JSON: {error}") from None
    except RecursionError:
        raise bad_request("the request's JSON is nested too deeply") from None
    _check_objects(value, kind.DESCRIPTOR, "the request")
    try:
        return json_format.ParseDict(value, kind())
    # ParseDict lets other errors through on some wrong types.
    except Exception as error:
        cause = " ".join(str(error).split()).encode(errors="replace").decode()
        raise bad_request(f"the request is not a valid {kind.__name__}: {cause}") from None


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


BINARY = Encoding(_decode_binary, lambda message: message.SerializeToString())
JSON = Encoding(_decode_json, _encode_json)

"""Messages to and from bytes: binary protobuf, and proto JSON."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec
import protobuf
from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message
from protobuf.wkt import FileDescriptorSet

from engine_service.api.limits import MAX_BINARY_REQUEST_BYTES, MAX_RECORD_REQUEST_BYTES
from engine_service.api.listing import PROTOS
from engine_service.api.refusals import Refusal, bad_request
from rollwright_core.games.errors import Reason
from rollwright_core.records.builder import MAX_TURNS
from rollwright_core.records.record import Work

T = TypeVar("T")


_PIECE = 4096
"""The bytes of a long message that are converted at a time."""
# A turn of four steps, after a turn for its roll, is ten objects with 34 commas in all.
_MOST_OBJECTS = 12 * MAX_TURNS
_MOST_COMMAS = 40 * MAX_TURNS
_LONGEST_LIST = 2 * MAX_TURNS + 1


class Encoding(NamedTuple):
    decode: Callable[[bytes, type[Message]], Message]
    encode: Callable[[Message], bytes]
    decode_long: Callable[[bytes, type[Message]], Work[Message]]
    """As `decode`, but in pieces, between which other calls run. A thread would hold the GIL."""
    encode_long: Callable[[Message], Work[bytes]]
    max_bytes: int


def _at_once(convert: Callable[..., T]) -> Callable[..., Work[T]]:
    def work(*arguments: object) -> Work[T]:
        yield
        return convert(*arguments)

    return work


def _decode_binary(data: bytes, kind: type[Message]) -> Message:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise bad_request(
            f"the request is not a valid {kind.__name__} in binary protobuf"
        ) from None


def _decode_json(data: bytes, kind: type[Message]) -> Message:
    message = kind()
    _merge(_load(json.loads, data or b"{}"), message, "the request")
    return message


def _decode_long_json(data: bytes, kind: type[Message]) -> Work[Message]:
    if data.count(b"{") > _MOST_OBJECTS or data.count(b",") > _MOST_COMMAS:
        raise _too_many()
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = _load(data.decode, encoding).encode()
    yield
    message = kind()
    yield from _merge_long(msgspec.Raw(data), message, "the request")
    return message


def _merge_long(text: msgspec.Raw, message: Message, where: str) -> Work[None]:
    """Long messages and lists are split without being parsed, and each short part is merged."""
    if len(text) <= _PIECE:
        _merge(_load(json.loads, bytes(text)), message, where)
        yield
        return
    rest = {}
    for name, inner in _load(msgspec.json.decode, text, type=dict[str, msgspec.Raw]).items():
        field = _message_fields(message.DESCRIPTOR).get(name)
        yield
        if not field or len(inner) <= _PIECE or field.message_type.GetOptions().map_entry:
            rest[name] = _load(json.loads, bytes(inner))
        elif not field.is_repeated:
            getattr(message, field.name).SetInParent()
            yield from _merge_long(inner, getattr(message, field.name), name)
        else:
            items = _load(msgspec.json.decode, inner, type=list[msgspec.Raw])
            if len(items) > _LONGEST_LIST:
                raise _too_many()
            for item in items:
                yield from _merge_long(item, getattr(message, field.name).add(), name)
    if any(isinstance(value, list) and len(value) > _LONGEST_LIST for value in rest.values()):
        raise _too_many()
    _merge(rest, message, where)


def _too_many() -> Refusal:
    message = f"the request holds more than a record can, which is {MAX_TURNS} turns at most"
    return Refusal(Reason.TOO_LARGE, message, limit=MAX_TURNS)


def _load(parse: Callable[..., Any], *arguments: object, **options: object) -> Any:
    try:
        return parse(*arguments, **options)
    except msgspec.ValidationError as error:
        raise bad_request(f"the request's JSON has a value of the wrong type: {error}") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise bad_request(f"the request is not JSON: {error}") from None
    except RecursionError:
        raise bad_request("the request's JSON is nested too deeply") from None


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
    return _as_json(message, message.SerializeToString())


def _encode_long_json(message: Message) -> Work[bytes]:
    data = message.SerializeToString()
    yield
    if len(data) <= _PIECE:
        return _as_json(message, data)
    rest, parts = {}, {}
    for field, value in message.ListFields():
        if not field.message_type or field.message_type.GetOptions().map_entry:
            rest[field.name] = value
        elif not field.is_repeated:
            parts[field.json_name] = msgspec.Raw((yield from _encode_long_json(value)))
        else:
            items = []
            for item in value:
                items.append((yield from _encode_long_json(item)))
            parts[field.json_name] = msgspec.Raw(b"[%b]" % b",".join(items))
    others = msgspec.json.decode(_encode_json(type(message)(**rest)), type=dict[str, msgspec.Raw])
    return msgspec.json.encode(others | parts)


def _as_json(message: Message, data: bytes) -> bytes:
    # protobuf-py writes JSON in native code, eight times as fast as json_format. It reads none
    # for us: deeply nested input overflows its stack.
    twin = _twin_type(message.DESCRIPTOR.full_name).from_binary(data)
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


BINARY = Encoding(
    _decode_binary,
    _encode_binary,
    _at_once(_decode_binary),
    _at_once(_encode_binary),
    MAX_BINARY_REQUEST_BYTES,
)
JSON = Encoding(
    _decode_json, _encode_json, _decode_long_json, _encode_long_json, MAX_RECORD_REQUEST_BYTES
)

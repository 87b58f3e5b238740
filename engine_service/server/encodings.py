"""Messages to and from bytes: binary protobuf, and proto JSON.

Long JSON is converted in pieces, because native code holds the GIL even in a pool. In one go, the
replay of 30,000 turns would stop every other call for 3 s, and take three times the memory.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from operator import methodcaller
from typing import Any, NamedTuple

import msgspec
import protobuf
from google.protobuf import duration_pb2, json_format
from google.protobuf.message import DecodeError, Message
from google.rpc import error_details_pb2
from protobuf.wkt import FileDescriptorProto, FileDescriptorSet

from engine_service.api.limits import MAX_BINARY_REQUEST_BYTES, MAX_RECORD_REQUEST_BYTES
from engine_service.api.listing import PROTOS
from engine_service.api.refusals import Refusal, bad_request
from rollwright_core.games.errors import Reason
from rollwright_core.records.builder import MAX_TURNS

_PIECE = 4096
"""The most bytes of a message that are converted in one go."""
# A turn of four steps, after a turn for its roll, is ten objects with 34 commas in all.
_MOST_OBJECTS = 12 * MAX_TURNS
_MOST_COMMAS = 40 * MAX_TURNS
_LONGEST_LIST = 2 * MAX_TURNS + 1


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
        raise _too_many()
    message = kind()
    try:
        if (encoding := json.detect_encoding(data)) != "utf-8":
            data = data.decode(encoding).encode()
        _merge(data or b"{}", message, "the request")
    except msgspec.ValidationError as error:
        raise bad_request(f"the request's JSON has a value of the wrong type: {error}") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise bad_request(f"the request is not JSON: {error}") from None
    except RecursionError:
        raise bad_request("the request's JSON is nested too deeply") from None
    return message


def _merge(text: bytes, message: Message, where: str) -> None:
    if len(text) <= _PIECE:
        value = json.loads(text)
    else:
        value = {}
        for name, inner in msgspec.json.decode(text, type=dict[str, msgspec.Raw]).items():
            field = _message_fields(message.DESCRIPTOR).get(name)
            if not field or len(inner) <= _PIECE or field.message_type.GetOptions().map_entry:
                value[name] = json.loads(bytes(inner))
            elif field.is_repeated:
                _merge_list(inner, getattr(message, field.name), name)
            else:
                _merge(bytes(inner), getattr(message, field.name), name)
        if any(isinstance(inner, list) and len(inner) > _LONGEST_LIST for inner in value.values()):
            raise _too_many()
    _check_objects(value, message.DESCRIPTOR, where)
    with _refusing(message, where):
        message.SetInParent()
        json_format.ParseDict(value, message)


def _merge_list(text: msgspec.Raw, messages: Any, where: str) -> None:
    """protobuf-py is four times as fast as json_format, which is stricter and explains more.

    Deep nesting would overflow its stack, but msgspec has refused that by now.
    """
    items = msgspec.json.decode(text, type=list[msgspec.Raw])
    if len(items) > _LONGEST_LIST:
        raise _too_many()
    for item in map(bytes, items):
        message = messages.add()
        if len(item) > _PIECE:
            _merge(item, message, where)
        else:
            with _refusing(message, where):
                parsed = protobuf_py_type(message.DESCRIPTOR).from_json(item)
                message.MergeFromString(parsed.to_binary())


@contextmanager
def _refusing(message: Message, where: str) -> Iterator[None]:
    try:
        yield
    # Both libraries let errors of many kinds through on wrong types.
    except Exception as error:
        cause = " ".join(str(error).split()).encode(errors="replace").decode()
        raise bad_request(f"{where} is not a valid {message.DESCRIPTOR.name}: {cause}") from None


def _too_many() -> Refusal:
    message = f"the request holds more than a record can, which is {MAX_TURNS} turns at most"
    return Refusal(Reason.TOO_LARGE, message, limit=MAX_TURNS)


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


def _as_json(message: Message) -> msgspec.Raw | dict[str, object]:
    """A short message's text, or a long one's fields, whose messages msgspec brings back here."""
    # Serialising a long list, only to learn its size, would take more memory than its JSON.
    is_long = any(len(getattr(message, name)) > _PIECE for name in _lists(message.DESCRIPTOR))
    if not is_long and len(data := message.SerializeToString()) <= _PIECE:
        return msgspec.Raw(_binary_to_json(message.DESCRIPTOR, data))
    inner, plain = {}, {}
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            inner[field.json_name] = value[:] if field.is_repeated else value
        else:
            plain[field.name] = value
    text = _binary_to_json(message.DESCRIPTOR, type(message)(**plain).SerializeToString())
    return {**msgspec.json.decode(text, type=dict[str, msgspec.Raw]), **inner}


@cache
def _lists(kind: Any) -> list[str]:
    return [field.name for field in kind.fields if field.message_type and field.is_repeated]


def _binary_to_json(kind: Any, data: bytes) -> str:
    # protobuf-py writes JSON in native code, eight times as fast as json_format.
    return protobuf_py_type(kind).from_binary(data).to_json(always_emit_implicit=True)


@cache
def protobuf_py_type(kind: Any) -> type[protobuf.Message]:
    """The class that Connect's protobuf library has for one of Google's descriptors."""
    descriptor = _registry().message(kind.full_name)
    assert descriptor, f"protos.binpb lacks {kind.full_name}: run scripts/generate"
    return descriptor.type


@cache
def _registry() -> protobuf.Registry:
    files = FileDescriptorSet.from_binary(PROTOS).file
    for descriptor in (duration_pb2.DESCRIPTOR, error_details_pb2.DESCRIPTOR):
        files.append(FileDescriptorProto.from_binary(descriptor.serialized_pb))
        # Generated Python leaves out the JSON names, which the other library does not work out.
        for message in files[-1].message_type:
            fields = descriptor.message_types_by_name[message.name].fields_by_name
            for field in message.field:
                field.json_name = fields[field.name].json_name
    return FileDescriptorSet(file=files).to_registry()


BINARY = Encoding(_decode_binary, methodcaller("SerializeToString"), MAX_BINARY_REQUEST_BYTES)
JSON = Encoding(
    _decode_json, partial(msgspec.json.encode, enc_hook=_as_json), MAX_RECORD_REQUEST_BYTES
)

"""How gRPC frames messages and a status on an HTTP/2 stream."""

import struct
import zlib
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from urllib.parse import quote

from google.rpc import code_pb2

from engine_service.api.limits import MAX_REQUEST_BYTES
from engine_service.server.http2 import Headers, Stream

Method = Callable[[Stream], Awaitable[Headers]]
"""Sends its messages, and returns the trailers."""

_PREFIX = struct.Struct(">?I")
"""Before each message: whether it is compressed, and its length."""
HEADERS = (
    (b":status", b"200"),
    (b"content-type", b"application/grpc"),
    (b"grpc-accept-encoding", b"identity, deflate, gzip"),
)
OK = ((b"grpc-status", b"0"),)


class StatusError(Exception):
    """A failure of gRPC's own, which has a code and a message, but no reason."""


class TooLargeError(StatusError):
    def __init__(self, limit: int, size: int | None) -> None:
        super().__init__(code_pb2.RESOURCE_EXHAUSTED, f"the request is over {limit} bytes")
        self.size = size


async def next_message(stream: Stream, limit: int = MAX_REQUEST_BYTES) -> bytes | None:
    body = stream.body
    if not await stream.receive(_PREFIX.size) and not body:
        return None
    compressed, size = _PREFIX.unpack(body[: _PREFIX.size].ljust(_PREFIX.size, b"\0"))
    if size <= limit:
        if not await stream.receive(end := _PREFIX.size + size):
            raise StatusError(code_pb2.INTERNAL, "the request was cut short")
        message = bytes(body[_PREFIX.size : end])
        del body[:end]
        message = _inflated(stream, message, limit) if compressed else message
        if len(message) <= limit:
            return message
    raise TooLargeError(limit, None if compressed else size)


def _inflated(stream: Stream, message: bytes, limit: int) -> bytes:
    if stream.headers.get("grpc-encoding") not in ("deflate", "gzip"):
        raise StatusError(code_pb2.UNIMPLEMENTED, "grpc-encoding must be gzip or deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # With either's header
    with suppress(zlib.error):
        message = inflater.decompress(message, limit + 1)
        if inflater.eof or len(message) > limit:
            stream.hold(len(message))
            return message
    raise StatusError(code_pb2.INTERNAL, "the request's compression is broken")


async def only_message(stream: Stream, limit: int = MAX_REQUEST_BYTES) -> bytes:
    message = await next_message(stream, limit)
    if message is None or await stream.receive(1):
        raise StatusError(code_pb2.UNIMPLEMENTED, "this call takes exactly one message")
    return message


def send(stream: Stream, message: bytes) -> None:
    stream.send(HEADERS, _PREFIX.pack(False, len(message)) + message)


def status_trailers(code: int, message: str, more: Iterable[tuple[str, str]] = ()) -> Headers:
    fields = [("grpc-status", str(code)), ("grpc-message", quote(message.strip(), " :/,'")), *more]
    return [(name.encode(), value.encode()) for name, value in fields]

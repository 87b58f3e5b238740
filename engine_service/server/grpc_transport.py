"""The API over gRPC, with health checks and reflection.

grpc.aio's server would take more CPU for each call than the rules do.
"""

import re
import struct
import zlib
from base64 import b64encode
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from functools import lru_cache, partial
from typing import Any, TypeVar, cast
from urllib.parse import quote

from google.protobuf import descriptor_pool
from google.protobuf.message import DecodeError, Message
from google.rpc import code_pb2, status_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection, reflection_pb2

from engine_service.api.limits import MAX_REQUEST_BYTES
from engine_service.api.refusals import Refusal
from engine_service.api.routes import AI_SERVICE, ROUTES, SERVICES, Route
from engine_service.jobs.contract import Trouble
from engine_service.server.encodings import BINARY
from engine_service.server.exchange import (
    REQUEST_ID_HEADER,
    Backend,
    Exchange,
    grpc_trailers,
    too_large,
)
from engine_service.server.health import Health
from engine_service.server.http2 import Headers, Http2Server, Stream
from rollwright_core.games.errors import Reason

M = TypeVar("M", bound=Message)
Method = Callable[[Stream], Awaitable[Headers]]
"""Sends its messages, and returns the trailers."""

_HEALTH = "grpc.health.v1.Health"
_PREFIX = struct.Struct(">?I")
"""Before each message: whether it is compressed, and its length."""
_HEADERS = (
    (b":status", b"200"),
    (b"content-type", b"application/grpc"),
    (b"grpc-accept-encoding", b"identity, deflate, gzip"),
)
_OK = ((b"grpc-status", b"0"),)
_TIMEOUT = re.compile(r"([0-9]{1,8})([HMSmun])")
_UNITS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}


class _StatusError(Exception):
    """A failure of gRPC's own, which has a code and a message, but no reason."""


class _TooLargeError(_StatusError):
    def __init__(self, limit: int, size: int | None) -> None:
        super().__init__(code_pb2.RESOURCE_EXHAUSTED, f"the request is over {limit} bytes")
        self.size = size


def grpc_server(backend: Backend, health: Health, max_connections: int) -> Http2Server:
    methods: dict[str, Method] = {r.path: partial(_call, backend, r) for r in ROUTES.values()}
    methods[f"/{_HEALTH}/Check"] = partial(_check, health)
    methods[f"/{_HEALTH}/Watch"] = partial(_watch, health)
    # grpcio has only v1alpha, whose messages are those of v1 under another name.
    for version in ("v1", "v1alpha"):
        methods[f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"] = _reflect

    async def respond(stream: Stream) -> None:
        if not stream.headers.get("content-type", "").startswith("application/grpc"):
            stream.end([(b":status", b"415")], ())
            return
        try:
            if not (method := methods.get(stream.headers.get(":path", ""))):
                raise _StatusError(code_pb2.UNIMPLEMENTED, "there is no such call")
            trailers = await method(stream)
        except _StatusError as error:
            trailers = _status(*error.args)
        except TimeoutError:
            trailers = _status(code_pb2.DEADLINE_EXCEEDED, "the request took too long to come")
        stream.end(_HEADERS, trailers)

    return Http2Server(respond, max_connections)


async def _call(backend: Backend, route: Route, stream: Stream) -> Headers:
    asks_ai = route.service == AI_SERVICE
    # A rule call is over too soon to need a deadline, and is not logged unless it fails.
    given = _TIMEOUT.fullmatch(stream.headers.get("grpc-timeout", "")) if asks_ai else None
    timeout = int(given[1]) * _UNITS[given[2]] if given else None
    exchange = Exchange(backend, "grpc", route, stream.headers, timeout)
    trailers: Headers = _OK
    try:
        body = await _request(exchange, route, stream)
        if route.streams:
            async with aclosing(exchange.stream(body, BINARY)) as responses:
                async for response in responses:
                    _send(stream, response)
                    await stream.drain()
        else:
            _send(stream, await exchange.respond(body, BINARY))
        if not asks_ai:
            return trailers
    except Refusal as why:
        trailers = _refusal(why.cause, why.message, why.retry_after, *why.facts.items())
    return (*trailers, (REQUEST_ID_HEADER.encode(), exchange.request_id.encode()))


async def _request(exchange: Exchange, route: Route, stream: Stream) -> bytes:
    """Nothing is awaited or inflated for a caller with no key, or past the route's limit."""
    try:
        exchange.authenticate()
        return await _only_message(stream, min(route.max_bytes, BINARY.max_bytes))
    except _TooLargeError as error:
        raise exchange.refused(too_large(route, error.size, BINARY.max_bytes)) from None
    except Refusal as refusal:
        raise exchange.refused(refusal) from None


async def _next_message(stream: Stream, limit: int = MAX_REQUEST_BYTES) -> bytes | None:
    body = stream.body
    if not await stream.receive(_PREFIX.size) and not body:
        return None
    compressed, size = _PREFIX.unpack(body[: _PREFIX.size].ljust(_PREFIX.size, b"\0"))
    if size <= limit:
        if not await stream.receive(end := _PREFIX.size + size):
            raise _StatusError(code_pb2.INTERNAL, "the request was cut short")
        message = bytes(body[_PREFIX.size : end])
        del body[:end]
        message = _inflated(stream, message, limit) if compressed else message
        if len(message) <= limit:
            return message
    raise _TooLargeError(limit, None if compressed else size)


def _inflated(stream: Stream, message: bytes, limit: int) -> bytes:
    if stream.headers.get("grpc-encoding") not in ("deflate", "gzip"):
        raise _StatusError(code_pb2.UNIMPLEMENTED, "grpc-encoding must be gzip or deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # With either's header
    with suppress(zlib.error):
        message = inflater.decompress(message, limit + 1)
        if inflater.eof or len(message) > limit:
            stream.hold(len(message))
            return message
    raise _StatusError(code_pb2.INTERNAL, "the request's compression is broken")


async def _only_message(stream: Stream, limit: int = MAX_REQUEST_BYTES) -> bytes:
    message = await _next_message(stream, limit)
    if message is None or await stream.receive(1):
        raise _StatusError(code_pb2.UNIMPLEMENTED, "this call takes exactly one message")
    return message


def _parsed(kind: type[M], message: bytes) -> M:
    try:
        return kind.FromString(message)
    except DecodeError:
        raise _StatusError(code_pb2.INTERNAL, f"the request is no {kind.__name__}") from None


def _send(stream: Stream, message: bytes) -> None:
    stream.send(_HEADERS, _PREFIX.pack(False, len(message)) + message)


def _status(code: int, message: str, more: Iterable[tuple[str, str]] = ()) -> Headers:
    fields = [("grpc-status", str(code)), ("grpc-message", quote(message.strip(), " :/,'")), *more]
    return [(name.encode(), value.encode()) for name, value in fields]


@lru_cache(maxsize=16)
def _refusal(
    cause: Reason | Trouble, message: str, retry_after: float | None, *facts: tuple[str, str]
) -> Headers:
    """Kept, since a full queue gives many calls in a row the same refusal."""
    refusal = Refusal(cause, message, retry_after, **dict(facts))
    status = status_pb2.Status(code=refusal.code, message=message)
    for detail in refusal.details():
        status.details.add().Pack(detail)
    details = "grpc-status-details-bin", b64encode(status.SerializeToString()).decode().rstrip("=")
    return _status(refusal.code, message, [details, *grpc_trailers(refusal)])


def _health_of(health: Health, service: str) -> HealthCheckResponse:
    if service not in ("", *SERVICES):
        return HealthCheckResponse(status="SERVICE_UNKNOWN")
    return HealthCheckResponse(status="NOT_SERVING" if health.trouble(service) else "SERVING")


async def _check(health: Health, stream: Stream) -> Headers:
    response = _health_of(health, _parsed(HealthCheckRequest, await _only_message(stream)).service)
    if response.status == HealthCheckResponse.SERVICE_UNKNOWN:
        raise _StatusError(code_pb2.NOT_FOUND, "there is no such service")
    _send(stream, response.SerializeToString())
    return _OK


async def _watch(health: Health, stream: Stream) -> Headers:
    service, told = _parsed(HealthCheckRequest, await _only_message(stream)).service, None
    while True:
        health.poll()  # Or a change that only this call saw could be undone unnoticed.
        if (response := _health_of(health, service)) != told:
            _send(stream, response.SerializeToString())
            told = response
        await health.changed.wait()


class _Symbols:
    """The default pool, but that it finds the file of a method too, which grpcurl asks for."""

    def __getattr__(self, name: str) -> Any:
        return getattr(descriptor_pool.Default(), name)

    def FindFileContainingSymbol(self, symbol: str) -> Any:
        pool = descriptor_pool.Default()
        try:
            return pool.FindFileContainingSymbol(symbol)
        except KeyError:
            return pool.FindMethodByName(symbol).containing_service.file


async def _reflect(stream: Stream) -> Headers:
    async def requests() -> AsyncIterator[reflection_pb2.ServerReflectionRequest]:
        while (message := await _next_message(stream)) is not None:
            yield _parsed(reflection_pb2.ServerReflectionRequest, message)

    names, pool = [*SERVICES, _HEALTH, reflection.SERVICE_NAME], cast(Any, _Symbols())
    servicer: Any = reflection.aio.ReflectionServicer(names, pool)
    async for response in servicer.ServerReflectionInfo(requests(), None):
        _send(stream, response.SerializeToString())
        await stream.drain()
    return _OK

"""The API over gRPC, with health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import lru_cache
from typing import Any, NoReturn

import grpc
from google.protobuf import descriptor_pool
from google.rpc import status_pb2
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2
from grpc_status import rpc_status

from engine_service.api.refusals import Refusal
from engine_service.api.routes import AI_SERVICE, ROUTES, SERVICES, Route
from engine_service.jobs.contract import Trouble
from engine_service.server.encodings import BINARY
from engine_service.server.exchange import (
    READ_LIMIT,
    REQUEST_ID_HEADER,
    Backend,
    Exchange,
    grpc_trailers,
)
from engine_service.server.http_connections import HEADER_SECONDS
from rollwright_core.games.errors import Reason

Context = grpc.aio.ServicerContext[bytes, bytes]

_REFLECTION_V1 = "grpc.reflection.v1.ServerReflection"


def grpc_server(
    backend: Backend, health_servicer: Any, share_port: bool, max_connections: int
) -> grpc.aio.Server:
    server = grpc.aio.server(
        options=[
            ("grpc.so_reuseport", share_port),
            ("grpc.enable_channelz", 0),
            ("grpc.max_receive_message_length", READ_LIMIT),
            # Past these, gRPC cancels calls that a busy loop has yet to take, and clients do not
            # retry a cancelled call.
            ("grpc.server.max_pending_requests", 100_000),
            ("grpc.server.max_pending_requests_hard_limit", 100_000),
            # Clients may ping every 10 s, with or without a call; half of that allows for jitter.
            ("grpc.http2.min_ping_interval_without_data_ms", 5000),
            ("grpc.keepalive_permit_without_calls", 1),
            ("grpc.server_handshake_timeout_ms", round(HEADER_SECONDS * 1000)),
            ("grpc.max_allowed_incoming_connections", max_connections),
        ]
    )
    for service in SERVICES:
        handlers = {r.method: _handler(backend, r) for r in ROUTES if r.service == service}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
        # Then gRPC hands over a call to each method at once. Older versions ignore this.
        server.add_registered_method_handlers(service, handlers)
    health_pb2_grpc.add_HealthServicer_to_server(health_servicer, server)
    _add_reflection(server)
    return server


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


def _add_reflection(server: grpc.aio.Server) -> None:
    """grpcio has only v1alpha, whose messages are those of v1 under another name."""
    names = [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME]
    pool: Any = _Symbols()
    reflection.enable_server_reflection(names, server, pool)
    handler: Any = grpc.stream_stream_rpc_method_handler(
        reflection.aio.ReflectionServicer(names, pool).ServerReflectionInfo,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    v1 = grpc.method_handlers_generic_handler(_REFLECTION_V1, {"ServerReflectionInfo": handler})
    server.add_generic_rpc_handlers([v1])


def _handler(backend: Backend, route: Route) -> "grpc.RpcMethodHandler[bytes, bytes]":
    asks_ai = route.service == AI_SERVICE

    def begin(context: Context) -> Exchange:
        headers: dict[str, Any] = dict(context.invocation_metadata() or ())
        # A rule call is over too soon to need a deadline, and is not logged unless it fails.
        timeout = context.time_remaining() if asks_ai else None
        exchange = Exchange(backend, "grpc", route, headers, timeout)
        if asks_ai:
            context.set_trailing_metadata(((REQUEST_ID_HEADER, exchange.request_id),))
        return exchange

    async def respond(body: bytes, context: Context) -> bytes:
        exchange = begin(context)
        try:
            return await exchange.respond(body, BINARY)
        except Refusal as refusal:
            await _abort(context, exchange, refusal)

    async def stream(body: bytes, context: Context) -> AsyncIterator[bytes]:
        exchange = begin(context)
        try:
            async with aclosing(exchange.stream(body, BINARY)) as responses:
                async for response in responses:
                    yield response
        except Refusal as refusal:
            await _abort(context, exchange, refusal)

    if route.streams:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(respond)


async def _abort(context: Context, exchange: Exchange, refusal: Refusal) -> NoReturn:
    code, trailers = _status(
        refusal.cause, refusal.message, refusal.retry_after, *refusal.facts.items()
    )
    await context.abort(
        code, refusal.message, (*trailers, (REQUEST_ID_HEADER, exchange.request_id))
    )


@lru_cache(maxsize=16)
def _status(
    cause: Reason | Trouble, message: str, retry_after: float | None, *facts: tuple[str, str]
) -> tuple[grpc.StatusCode, tuple[Any, ...]]:
    """Kept, since a full queue gives many calls in a row the same refusal."""
    refusal = Refusal(cause, message, retry_after, **dict(facts))
    status = status_pb2.Status(code=refusal.code, message=refusal.message)
    for detail in refusal.details():
        status.details.add().Pack(detail)
    rich = rpc_status.to_status(status)
    return rich.code, (*rich.trailing_metadata, *grpc_trailers(refusal))

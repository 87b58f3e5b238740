"""The API over gRPC, with health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, NoReturn

import grpc
from google.rpc import status_pb2
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from engine_service.api.refusals import Refusal
from engine_service.api.routes import AI_SERVICE, ROUTES, SERVICES, Route
from engine_service.server.dispatch import (
    READ_LIMIT,
    REASON_HEADER,
    REQUEST_ID_HEADER,
    Backend,
    Exchange,
)
from engine_service.server.encodings import BINARY

Context = grpc.aio.ServicerContext[bytes, bytes]


def grpc_server(backend: Backend, health_servicer: Any, share_port: bool) -> grpc.aio.Server:
    server = grpc.aio.server(
        options=[
            ("grpc.so_reuseport", share_port),
            ("grpc.max_receive_message_length", READ_LIMIT),
            # Past these, gRPC cancels calls that a busy loop has yet to take, and clients do not
            # retry a cancelled call.
            ("grpc.server.max_pending_requests", 100_000),
            ("grpc.server.max_pending_requests_hard_limit", 100_000),
        ]
    )
    for service in SERVICES:
        handlers = {r.method: _handler(backend, r) for r in ROUTES if r.service == service}
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service, handlers)])
    health_pb2_grpc.add_HealthServicer_to_server(health_servicer, server)
    reflection.enable_server_reflection(
        [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    return server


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
    status = status_pb2.Status(code=refusal.code, message=refusal.message)
    for detail in refusal.details():
        status.details.add().Pack(detail)
    trailers: list[tuple[str, str | bytes]] = [
        ("grpc-status-details-bin", status.SerializeToString()),
        (REASON_HEADER, refusal.reason),
        (REQUEST_ID_HEADER, exchange.request_id),
    ]
    if refusal.retry_after is not None or not refusal.retryable:
        # gRPC's own retries wait this long, and take a negative wait to mean "do not".
        wait = -1 if refusal.retry_after is None else round(refusal.retry_after * 1000)
        trailers.append(("grpc-retry-pushback-ms", str(wait)))
    await context.abort(grpc.StatusCode[refusal.status], refusal.message, tuple(trailers))

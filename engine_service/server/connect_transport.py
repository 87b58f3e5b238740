"""The API over HTTP: the Connect protocol, gRPC-Web, and streams as one JSON reply."""

import math
from base64 import b64encode
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from contextvars import ContextVar
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.json_format import MessageToDict
from starlette.responses import JSONResponse, Response

from engine_service.api.refusals import Refusal
from engine_service.api.routes import ROUTES, Route
from engine_service.server.encodings import BINARY, JSON, Encoding, protobuf_py_type
from engine_service.server.exchange import (
    READ_LIMIT,
    REASON_HEADER,
    REQUEST_ID_HEADER,
    Backend,
    Exchange,
    grpc_trailers,
    too_large,
)

Body = tuple[bytes, Encoding]
Context = RequestContext[Any, Any]

GRPC_WEB = "application/grpc-web"

_FRAMED = (GRPC_WEB, "application/connect")
_FRAME_HEADER_BYTES = 5
_LAST_MESSAGE_IS_THE_RESULT = {"Rollout"}
_EXCHANGE = ContextVar[Exchange]("exchange")


@dataclass(frozen=True)
class _Codec:
    """Hands bytes through, so that decoding fails, and is counted, as it is over gRPC."""

    subtype: str
    encoding: Encoding

    def name(self) -> str:
        return self.subtype

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[Body]) -> Body:
        return bytes(data), self.encoding


@dataclass(frozen=True)
class _Interceptor:
    """Runs before a call's body is read, and gives any refusal the form of its protocol."""

    backend: Backend

    async def on_start(self, context: Context) -> None:
        route, headers = ROUTES[context.method.name], context.request_headers
        timeout = None if context.timeout_ms is None else context.timeout_ms / 1000
        exchange = Exchange(self.backend, "http", route, headers, timeout)
        context.response_headers[REQUEST_ID_HEADER] = exchange.request_id
        _EXCHANGE.set(exchange)
        size = int(headers.get("content-length", 0))
        size -= _FRAME_HEADER_BYTES if headers["content-type"].startswith(_FRAMED) else 0
        try:
            exchange.authenticate()
            if size > route.max_bytes:
                raise too_large(route, size)
        except Refusal as refusal:
            await self.on_end(None, context, exchange.refused(refusal))

    async def on_end(self, token: None, context: Context, error: Exception | None) -> None:
        if not isinstance(error, Refusal):
            return
        if context.request_headers["content-type"].startswith(GRPC_WEB):
            context.response_trailers.update(grpc_trailers(error))
        else:
            context.response_headers.update(refusal_headers(error))
            if context.method.stream_type is StreamType.SERVER_STREAM:  # Its headers may have gone.
                context.response_trailers.update(refusal_headers(error))
        raise connect_error(error)


class ConnectApp(ConnectASGIApplication[Backend]):
    def __init__(self, backend: Backend, endpoint: Callable[[Route], Any]) -> None:
        super().__init__(
            service=backend,
            endpoints=lambda _: {route.path: endpoint(route) for route in ROUTES.values()},
            interceptors=[_Interceptor(backend)],
            read_max_bytes=READ_LIMIT,
            # Replies are small and repetitive: a higher level costs CPU and saves little.
            compressions=[GzipCompression(level=1)],
            codecs=[_Codec("proto", BINARY), _Codec("json", JSON)],
        )

    @property
    def path(self) -> str:
        return "/"


def as_declared(route: Route) -> Any:
    async def respond(body: Body, context: Context) -> bytes:
        return await _EXCHANGE.get().respond(*body)

    def stream(body: Body, context: Context) -> AsyncIterator[bytes]:
        return _EXCHANGE.get().stream(*body)

    if route.streams:
        return Endpoint.server_stream(_method(route, StreamType.SERVER_STREAM), stream)
    return Endpoint.unary(_method(route, StreamType.UNARY), respond)


def as_one_json_reply(route: Route) -> Any:
    """A stream for a client that knows no framing. One that fails midway is only its error."""

    async def respond(body: Body, context: Context) -> bytes:
        only_last = route.method in _LAST_MESSAGE_IS_THE_RESULT
        messages: list[bytes] = []
        async with aclosing(_EXCHANGE.get().stream(*body)) as responses:
            async for response in responses:
                if only_last:
                    messages.clear()
                messages.append(response)
        return messages[-1] if only_last else b'{"messages":[%b]}' % b",".join(messages)

    return Endpoint.unary(_method(route, StreamType.UNARY), respond)


def _method(route: Route, stream_type: StreamType) -> MethodInfo[Any, Any]:
    return MethodInfo(
        name=route.method,
        service_name=route.service,
        input=route.request_type,
        output=route.response_type,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=stream_type,
    )


def refusal_headers(refusal: Refusal) -> dict[str, str]:
    headers = {REASON_HEADER: refusal.reason}
    if refusal.retry_after is not None:
        headers["retry-after"] = str(math.ceil(refusal.retry_after))
    return headers


def connect_error(refusal: Refusal) -> ConnectError:
    # Given a message of its own protobuf library, Connect adds it as plain JSON, in `debug`.
    details = [
        protobuf_py_type(detail.DESCRIPTOR).from_binary(detail.SerializeToString())
        for detail in refusal.details()
    ]
    return ConnectError(Code(refusal.status.lower()), refusal.message, details)


def error_response(
    refusal: Refusal, status: HTTPStatus, code: str = "invalid_argument", **headers: str
) -> Response:
    """A refusal in Connect's form, for a request that never reaches its library."""
    details = [
        {
            "type": detail.DESCRIPTOR.full_name,
            "value": b64encode(detail.SerializeToString()).decode().rstrip("="),
            "debug": MessageToDict(detail),
        }
        for detail in refusal.details()
    ]
    body = {"code": code, "message": refusal.message, "details": details}
    return JSONResponse(body, status, refusal_headers(refusal) | headers)

"""The API over the Connect protocol."""

import math
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import Headers, RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from protobuf.wkt import Any as AnyMessage

from engine_service.api.refusals import Refusal
from engine_service.api.routes import ROUTES, Route
from engine_service.server.dispatch import (
    READ_LIMIT,
    REASON_HEADER,
    REQUEST_ID_HEADER,
    Backend,
    Exchange,
)
from engine_service.server.encodings import BINARY, JSON, Encoding

Body = tuple[bytes, Encoding]
Context = RequestContext[Any, Any]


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


class ConnectApp(ConnectASGIApplication[Backend]):
    def __init__(self, backend: Backend) -> None:
        super().__init__(
            service=backend,
            endpoints=lambda _: {route.path: _endpoint(backend, route) for route in ROUTES},
            read_max_bytes=READ_LIMIT,
            # Replies are small and repetitive: a higher level costs CPU and saves little.
            compressions=[GzipCompression(level=1)],
            codecs=[_Codec("proto", BINARY), _Codec("json", JSON)],
        )

    @property
    def path(self) -> str:
        return "/"


def _endpoint(backend: Backend, route: Route) -> Any:
    def begin(context: Context) -> Exchange:
        timeout = None if context.timeout_ms is None else context.timeout_ms / 1000
        exchange = Exchange(backend, "http", route, context.request_headers, timeout)
        context.response_headers[REQUEST_ID_HEADER] = exchange.request_id
        return exchange

    async def respond(body: Body, context: Context) -> bytes:
        try:
            return await begin(context).respond(*body)
        except Refusal as refusal:
            raise _error(refusal, context.response_headers) from None

    async def stream(body: Body, context: Context) -> AsyncIterator[bytes]:
        headers = context.response_headers
        try:
            async with aclosing(begin(context).stream(*body)) as responses:
                async for response in responses:
                    headers = context.response_trailers
                    yield response
        except Refusal as refusal:
            raise _error(refusal, headers) from None

    method: MethodInfo[Any, Any] = MethodInfo(
        name=route.method,
        service_name=route.service,
        input=route.request_type,
        output=route.response_type,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if route.streams else StreamType.UNARY,
    )
    return (
        Endpoint.server_stream(method, stream) if route.streams else Endpoint.unary(method, respond)
    )


def refusal_headers(refusal: Refusal) -> dict[str, str]:
    headers = {REASON_HEADER: refusal.reason}
    if refusal.retry_after is not None:
        headers["retry-after"] = str(math.ceil(refusal.retry_after))
    return headers


def _error(refusal: Refusal, headers: Headers) -> ConnectError:
    headers.update(refusal_headers(refusal))
    details = [
        AnyMessage(
            type_url=f"type.googleapis.com/{detail.DESCRIPTOR.full_name}",
            value=detail.SerializeToString(),
        )
        for detail in refusal.details()
    ]
    return ConnectError(Code(refusal.status.lower()), refusal.message, details)

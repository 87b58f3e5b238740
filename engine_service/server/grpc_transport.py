"""The API over gRPC.

grpc.aio's server would take more CPU for each call than the rules do.
"""

import re
from base64 import b64encode
from contextlib import aclosing
from functools import lru_cache, partial

from google.rpc import code_pb2, status_pb2

from engine_service.api.refusals import Refusal
from engine_service.api.routes import AI_SERVICE, ROUTES, Route
from engine_service.jobs.contract import Trouble
from engine_service.server.encodings import BINARY
from engine_service.server.exchange import (
    REQUEST_ID_HEADER,
    Backend,
    Exchange,
    grpc_trailers,
    too_large,
)
from engine_service.server.grpc_messages import (
    HEADERS,
    OK,
    Method,
    StatusError,
    TooLargeError,
    only_message,
    send,
    status_trailers,
)
from engine_service.server.grpc_standard import standard_methods
from engine_service.server.health import Health
from engine_service.server.http2 import Headers, Http2Server, Stream
from rollwright_core.games.errors import Reason

_TIMEOUT = re.compile(r"([0-9]{1,8})([HMSmun])")
_UNITS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}


def grpc_server(backend: Backend, health: Health, max_connections: int) -> Http2Server:
    methods: dict[str, Method] = {r.path: partial(_call, backend, r) for r in ROUTES.values()}
    methods |= standard_methods(health)

    async def respond(stream: Stream) -> None:
        if not stream.headers.get("content-type", "").startswith("application/grpc"):
            stream.end([(b":status", b"415")], ())
            return
        try:
            if not (method := methods.get(stream.headers.get(":path", ""))):
                raise StatusError(code_pb2.UNIMPLEMENTED, "there is no such call")
            trailers = await method(stream)
        except StatusError as error:
            trailers = status_trailers(*error.args)
        except TimeoutError:
            trailers = status_trailers(
                code_pb2.DEADLINE_EXCEEDED, "the request took too long to come"
            )
        stream.end(HEADERS, trailers)

    return Http2Server(respond, max_connections)


async def _call(backend: Backend, route: Route, stream: Stream) -> Headers:
    asks_ai = route.service == AI_SERVICE
    # A rule call is over too soon to need a deadline, and is not logged unless it fails.
    given = _TIMEOUT.fullmatch(stream.headers.get("grpc-timeout", "")) if asks_ai else None
    timeout = int(given[1]) * _UNITS[given[2]] if given else None
    exchange = Exchange(backend, "grpc", route, stream.headers, timeout)
    trailers: Headers = OK
    try:
        body = await _request(exchange, route, stream)
        if route.streams:
            async with aclosing(exchange.stream(body, BINARY)) as responses:
                async for response in responses:
                    send(stream, response)
                    await stream.drain()
        else:
            send(stream, await exchange.respond(body, BINARY))
        if not asks_ai:
            return trailers
    except Refusal as why:
        trailers = _refusal(why.cause, why.message, why.retry_after, *why.facts.items())
    return (*trailers, (REQUEST_ID_HEADER.encode(), exchange.request_id.encode()))


async def _request(exchange: Exchange, route: Route, stream: Stream) -> bytes:
    """Nothing is awaited or inflated for a caller with no key, or past the route's limit."""
    try:
        exchange.authenticate()
        return await only_message(stream, min(route.max_bytes, BINARY.max_bytes))
    except TooLargeError as error:
        raise exchange.refused(too_large(route, error.size, BINARY.max_bytes)) from None
    except Refusal as refusal:
        raise exchange.refused(refusal) from None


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
    return status_trailers(refusal.code, message, [details, *grpc_trailers(refusal)])

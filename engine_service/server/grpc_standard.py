"""The services that gRPC tools expect of any server: health checks and reflection."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Any, TypeVar, cast

from google.protobuf import descriptor_pool
from google.protobuf.message import DecodeError, Message
from google.rpc import code_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection, reflection_pb2

from engine_service.api.routes import SERVICES
from engine_service.server.grpc_messages import (
    OK,
    Method,
    StatusError,
    next_message,
    only_message,
    send,
)
from engine_service.server.health import Health
from engine_service.server.http2 import Headers, Stream

M = TypeVar("M", bound=Message)
_HEALTH = "grpc.health.v1.Health"


def standard_methods(health: Health) -> dict[str, Method]:
    methods: dict[str, Method] = {}
    methods[f"/{_HEALTH}/Check"] = partial(_check, health)
    methods[f"/{_HEALTH}/Watch"] = partial(_watch, health)
    # grpcio has only v1alpha, whose messages are those of v1 under another name.
    for version in ("v1", "v1alpha"):
        methods[f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"] = _reflect
    return methods


def _parsed(kind: type[M], message: bytes) -> M:
    try:
        return kind.FromString(message)
    except DecodeError:
        raise StatusError(code_pb2.INTERNAL, f"the request is no {kind.__name__}") from None


def _health_of(health: Health, service: str) -> HealthCheckResponse:
    if service not in ("", *SERVICES):
        return HealthCheckResponse(status="SERVICE_UNKNOWN")
    return HealthCheckResponse(status="NOT_SERVING" if health.trouble(service) else "SERVING")


async def _check(health: Health, stream: Stream) -> Headers:
    response = _health_of(health, _parsed(HealthCheckRequest, await only_message(stream)).service)
    if response.status == HealthCheckResponse.SERVICE_UNKNOWN:
        raise StatusError(code_pb2.NOT_FOUND, "there is no such service")
    send(stream, response.SerializeToString())
    return OK


async def _watch(health: Health, stream: Stream) -> Headers:
    service, told = _parsed(HealthCheckRequest, await only_message(stream)).service, None
    while True:
        health.poll()  # Or a change that only this call saw could be undone unnoticed.
        if (response := _health_of(health, service)) != told:
            send(stream, response.SerializeToString())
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
        while (message := await next_message(stream)) is not None:
            yield _parsed(reflection_pb2.ServerReflectionRequest, message)

    names, pool = [*SERVICES, _HEALTH, reflection.SERVICE_NAME], cast(Any, _Symbols())
    servicer: Any = reflection.aio.ReflectionServicer(names, pool)
    async for response in servicer.ServerReflectionInfo(requests(), None):
        send(stream, response.SerializeToString())
        await stream.drain()
    return OK

"""The life of one serving process: start, answer, drain."""

import asyncio
import contextlib
import gc
import resource
import sys
import time
from collections.abc import Callable

import uvloop

from engine_service.api.warming import warm_at_start
from engine_service.jobs.contract import CarrierError
from engine_service.jobs.scheduler import Carrier
from engine_service.processes import tracing
from engine_service.processes.tasks import stop_signal, until_one_ends
from engine_service.server import ports
from engine_service.server.api_keys import ApiKeys
from engine_service.server.exchange import Backend
from engine_service.server.grpc_transport import grpc_server
from engine_service.server.health import Health
from engine_service.server.hosts import only_for_known_hosts
from engine_service.server.http_connections import HttpServer
from engine_service.server.http_site import http_site
from engine_service.server.metrics import QueueGauges, count_lag, expect_bugs
from engine_service.server.settings import AiReady, Listening, News, Pulse, Settings, StartError
from rollwright_core.table.sealing import TokenKeys

Tell = Callable[[News], None]

_WATCH_SECONDS = 0.25
_LEAVING_SECONDS = 3.0
_LULL_SECONDS = 1.0
_LAST_REPLIES_SECONDS = 0.2
_EXIT_SECONDS = 0.8
_SPARE_FILES = 64
_SWITCH_SECONDS = 0.0001
"""The loop waits this long for a busy thread's GIL after each system call. Python's own is 5 ms."""


def run(settings: Settings, tell: Tell) -> None:
    """Serve until SIGTERM or SIGINT."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        uvloop.run(_run(settings, tell))
    except CarrierError as error:
        raise StartError(str(error)) from None


async def _run(settings: Settings, tell: Tell) -> None:
    stop = stop_signal()
    tracing.start("rollwright-engine")
    carrier = _carrier(settings)
    try:
        await _serve(settings, carrier, tell, stop)
    finally:
        await carrier.close()


def _carrier(settings: Settings) -> Carrier:
    # Imported here, so that a server with no Redis spends no time or memory on Celery.
    if settings.redis_url:
        from engine_service.jobs.celery import CeleryCarrier

        return CeleryCarrier(
            settings.redis_url,
            settings.key_prefix,
            settings.max_queue_seconds,
            settings.start_without_redis,
        )
    from engine_service.jobs.local import LocalCarrier

    return LocalCarrier(
        settings.workers,
        settings.max_queue_seconds,
        weights=settings.weights,
        log_level=settings.log_level,
        log_format=settings.log_format,
    )


async def _serve(settings: Settings, carrier: Carrier, tell: Tell, stop: asyncio.Event) -> None:
    host, shared = settings.host, settings.processes > 1
    api_keys = ApiKeys(settings.api_keys, settings.api_keys_file, settings.api_key_lines)
    backend = Backend(carrier, api_keys, TokenKeys(settings.token_keys, not settings.no_seal))
    health = Health(carrier)
    socket = ports.listen(host, settings.http_port, "--http-port", shared)
    grpc_socket = ports.listen(host, settings.grpc_port, "--grpc-port", shared)
    await carrier.start()
    warm_at_start()
    max_connections = _connections_per_port()
    grpc = grpc_server(backend, health, max_connections)
    site = only_for_known_hosts(http_site(backend, health, settings.cors_origins), settings)
    http = HttpServer(site, max_connections, settings.drain_seconds)
    await grpc.start(grpc_socket)
    serving_http = asyncio.create_task(http.serve([socket]))
    # What is loaded by now stays for good, and walking it would make every full collection slow.
    gc.freeze()
    tell(Listening(grpc_socket.getsockname()[1], socket.getsockname()[1]))
    try:
        await until_one_ends(
            stop.wait(),
            asyncio.shield(serving_http),
            _watch(carrier, health, shared=bool(settings.redis_url)),
            _await_ai(carrier, tell, stop),
            api_keys.keep_reloading(),
            *([_keep_pulsing(tell)] if shared else []),
        )
    finally:
        seconds = settings.drain_seconds
        give_up = time.perf_counter() + seconds - min(_EXIT_SECONDS, seconds / 3)
        health.stopping = True
        health.poll()
        await _let_callers_leave(backend, min(_LEAVING_SECONDS, seconds / 2))
        http.should_exit = True
        draining = [serving_http, asyncio.create_task(grpc.drain())]
        await asyncio.wait(draining, timeout=max(give_up - time.perf_counter(), 0))
        # Calls that still wait for the AI get an answer that invites a retry, not a cut line.
        await carrier.close()
        await asyncio.wait(draining, timeout=_LAST_REPLIES_SECONDS)
        http.close_all()
        grpc.close_all()
        await asyncio.wait(draining)
        tracing.stop(min(max(give_up - time.perf_counter(), _LAST_REPLIES_SECONDS), 2))


def _connections_per_port() -> int:
    """Few enough that one port, when full, leaves files for the other and for the AI."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):  # macOS has a limit that it does not state.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return max(min(files, 2**20) - _SPARE_FILES, 16) // 2


async def _let_callers_leave(backend: Backend, seconds: float) -> None:
    """Serve on while a proxy notices our health."""
    give_up = time.perf_counter() + seconds
    while (left := min(backend.last_call + _LULL_SECONDS, give_up) - time.perf_counter()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(left)


async def _await_ai(carrier: Carrier, tell: Tell, stop: asyncio.Event) -> None:
    await carrier.ready()
    tell(AiReady())
    await stop.wait()


async def _keep_pulsing(tell: Tell) -> None:
    while True:
        tell(Pulse())
        await asyncio.sleep(1)


async def _watch(carrier: Carrier, health: Health, shared: bool) -> None:
    gauges = QueueGauges(shared)
    expect_bugs()
    while True:
        gauges.update(carrier)
        health.poll()
        due = time.perf_counter() + _WATCH_SECONDS
        await asyncio.sleep(_WATCH_SECONDS)
        count_lag(max(time.perf_counter() - due, 0))

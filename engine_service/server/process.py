"""The life of one serving process: start, answer, drain."""

import asyncio
import contextlib
import gc
import itertools
import signal
import time
from collections.abc import Callable, Iterator

import uvicorn
import uvloop

from engine_service.api.games.catalogue import MAPPINGS
from engine_service.games.catalogue import GAMES
from engine_service.jobs.contract import Carrier, CarrierError
from engine_service.server import ports
from engine_service.server.dispatch import Backend
from engine_service.server.grpc_transport import grpc_server
from engine_service.server.health import Health
from engine_service.server.http_site import http_site
from engine_service.server.keys import Keys
from engine_service.server.metrics import QueueGauges, count_lag, expect_bugs
from engine_service.server.settings import AiReady, Listening, Settings, StartError
from engine_service.table.sealing import TokenKeys
from rollwright.v1.engine_pb2 import LegalMovesResponse, NewGameRequest

Report = Callable[[Listening | AiReady], None]

_WATCH_SECONDS = 0.25
_LEAVING_SECONDS = 3.0
_LULL_SECONDS = 1.0


def run(settings: Settings, report: Report, lifeline: int | None = None) -> None:
    """Serve until SIGTERM or SIGINT, or until the pipe `lifeline` closes."""
    try:
        uvloop.run(_run(settings, report, lifeline))
    except CarrierError as error:
        raise StartError(str(error)) from None


async def _run(settings: Settings, report: Report, lifeline: int | None) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def orphaned(pipe: int) -> None:
        loop.remove_reader(pipe)
        stop.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop.set)
    if lifeline is not None:
        loop.add_reader(lifeline, orphaned, lifeline)
    carrier = _carrier(settings)
    try:
        await _serve(settings, carrier, report, stop)
    finally:
        await carrier.close()


def _carrier(settings: Settings) -> Carrier:
    # Imported here, so that a server with no Redis spends no time or memory on Celery.
    if settings.redis_url:
        from engine_service.jobs.celery import CeleryCarrier

        return CeleryCarrier(settings.redis_url, settings.key_prefix, settings.max_queue_seconds)
    from engine_service.jobs.local import LocalCarrier

    return LocalCarrier(
        settings.workers,
        settings.max_queue_seconds,
        log_level=settings.log_level,
        log_format=settings.log_format,
    )


class _HttpServer(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are ours: both transports drain together."""
        yield


async def _serve(settings: Settings, carrier: Carrier, report: Report, stop: asyncio.Event) -> None:
    host, shared = settings.host, settings.processes > 1
    backend = Backend(carrier, Keys(settings.api_keys), TokenKeys(settings.token_keys))
    health = Health(carrier)
    socket = ports.listen(host, settings.http_port, "--http-port", shared)
    if not shared:
        # gRPC would explain a taken port in several lines of its own.
        ports.free_port(host, settings.grpc_port, "--grpc-port")
    await carrier.start()
    _warm_rules()
    grpc = grpc_server(backend, health.servicer, shared)
    try:
        grpc_port = grpc.add_insecure_port(ports.authority(host, settings.grpc_port))
    except RuntimeError:
        where = ports.authority(host, settings.grpc_port)
        raise StartError(f"cannot listen on {where} (--grpc-port)") from None
    http = _HttpServer(
        uvicorn.Config(
            http_site(backend, health, settings.cors_origins),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            # Longer than proxies keep an idle connection, so that they are the ones to close it.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=round(settings.drain_seconds) + 1,
        )
    )
    await health.publish()
    await grpc.start()
    serving_http = asyncio.create_task(http.serve([socket]))
    # What is loaded by now stays for good, and walking it would make every full collection slow.
    gc.freeze()
    report(Listening(grpc_port, socket.getsockname()[1]))
    duties = [
        asyncio.create_task(stop.wait()),
        asyncio.create_task(_watch(carrier, health, shared=bool(settings.redis_url))),
        asyncio.create_task(_await_ai(carrier, report, stop)),
    ]
    try:
        ended, _ = await asyncio.wait([*duties, serving_http], return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()
    finally:
        for task in duties:
            task.cancel()
        await health.stop()
        give_up = time.perf_counter() + settings.drain_seconds
        await _let_callers_leave(backend, min(_LEAVING_SECONDS, settings.drain_seconds / 2))
        http.should_exit = True
        draining = [serving_http, asyncio.create_task(grpc.stop(settings.drain_seconds + 1))]
        await asyncio.wait(draining, timeout=max(give_up - time.perf_counter(), 0))
        # Calls that still wait for the AI get an answer that invites a retry, not a cut line.
        await carrier.close()
        await asyncio.wait(draining)


async def _let_callers_leave(backend: Backend, seconds: float) -> None:
    """Serve on while a proxy notices our health: stopping cancels calls that have just arrived."""
    give_up = time.perf_counter() + seconds
    while (left := min(backend.last_call + _LULL_SECONDS, give_up) - time.perf_counter()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(left)


async def _await_ai(carrier: Carrier, report: Report, stop: asyncio.Event) -> None:
    await carrier.ready()
    report(AiReady())
    await stop.wait()


async def _watch(carrier: Carrier, health: Health, shared: bool) -> None:
    gauges = QueueGauges(shared)
    expect_bugs()
    while True:
        await health.publish()
        gauges.update(carrier)
        due = time.perf_counter() + _WATCH_SECONDS
        await asyncio.sleep(_WATCH_SECONDS)
        count_lag(max(time.perf_counter() - due, 0))


def _warm_rules() -> None:
    """Load or compile every kernel now, and not in the middle of someone's call."""
    for name, game in GAMES.items():
        mapping = MAPPINGS[name]
        state = game.new(mapping.read_options(getattr(NewGameRequest(), name)))
        dice = itertools.cycle(range(1, 7))
        for _ in range(4):
            state = game.draw(game.unpack(game.pack(state)), dice) if not state.dice else state
            mapping.write_step_graph(LegalMovesResponse(), state)
            move = game.parse_move(state, game.legal_moves(state)[0].notation)
            state = game.apply(state, game.check_move(state, move))

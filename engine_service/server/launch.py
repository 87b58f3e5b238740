"""Runs a server as one process or as several on the same ports, with one page of metrics."""

import asyncio
import logging
import math
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial

import uvloop
from msgspec.structs import replace
from prometheus_client import REGISTRY, CollectorRegistry, make_asgi_app, multiprocess

from engine_service.processes.children import keep_running, readable
from engine_service.processes.tasks import stop_signal, until_one_ends
from engine_service.server import ports
from engine_service.server.api_keys import latest_lines
from engine_service.server.child import Child
from engine_service.server.hosts import only_for_known_hosts
from engine_service.server.http_connections import HttpServer
from engine_service.server.settings import AiReady, Listening, News, Settings, StartError
from engine_service.server.token_keys import default_token_keys, kept_token_keys

FROZEN_SECONDS = 15.0
"""A serving process that is silent for this long is replaced."""

_MAX_SCRAPERS = 16

_log = logging.getLogger(__name__)


def launch(settings: Settings, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or SIGINT. `announce` gets the addresses once calls are answered."""
    host = ports.resolve(settings.host)
    settings = replace(settings, host=host)
    chosen = [p for p in (settings.grpc_port, settings.http_port, settings.metrics_port) if p]
    if len(set(chosen)) < len(chosen):
        raise StartError("--grpc-port, --http-port and --metrics-port must differ")
    if not settings.token_keys:
        own = kept_token_keys(host) if settings.no_seal else default_token_keys(host)
        settings = replace(settings, token_keys=own)
    if not (settings.api_keys or settings.api_keys_file) and not ports.is_loopback(host):
        _log.warning("Open to the network with no API keys: anyone can call", extra={"host": host})
    if settings.weights and settings.redis_url:
        _log.warning("With Redis, --weights does nothing here: give it to each worker")
    registry = REGISTRY if settings.processes == 1 else CollectorRegistry()
    metrics = ""
    if settings.metrics_port is not None:
        socket = ports.listen(host, settings.metrics_port, "--metrics-port")
        page = make_asgi_app(registry)
        keyless = replace(settings, api_keys=(), api_keys_file=None)  # The page asks for none.
        guarded = only_for_known_hosts(page, keyless) if ports.is_loopback(host) else page
        scraping = HttpServer(guarded, _MAX_SCRAPERS).serve([socket])
        threading.Thread(target=uvloop.run, args=[scraping], daemon=True).start()
        metrics = f", metrics on http://{ports.authority(host, socket.getsockname()[1])}/metrics"

    def report(step: News) -> None:
        if isinstance(step, AiReady):
            _log.info("The AI is ready")
        elif isinstance(step, Listening):
            grpc, http = (ports.authority(host, p) for p in (step.grpc_port, step.http_port))
            announce(f"Rollwright is serving gRPC on {grpc}, HTTP on http://{http}{metrics}")
            if not settings.redis_url:
                _log.info("Starting the AI, which is slow the first time; AI calls wait for it")

    if settings.processes == 1:
        # Imported here, so that a supervisor stays small.
        from engine_service.server.process import run

        run(settings, report)
    else:
        with tempfile.TemporaryDirectory(prefix="rollwright-metrics-") as folder:
            multiprocess.MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
            asyncio.run(_supervise(settings, folder, report))


async def _supervise(settings: Settings, folder: str, report: Callable[[News], None]) -> None:
    """Keep the processes running. The kernel spreads connections over them."""
    settings = replace(
        settings,
        grpc_port=ports.free_port(settings.host, settings.grpc_port, "--grpc-port"),
        http_port=ports.free_port(settings.host, settings.http_port, "--http-port"),
        workers=math.ceil(settings.workers / settings.processes),
    )
    heard = Counter[type]()

    def hear(news: News) -> None:
        nonlocal settings
        heard[type(news)] += 1
        if heard[type(news)] == settings.processes:
            report(news)
        if heard[Listening] >= settings.processes:
            # One that failed to start for want of Redis would stop the rules in all of them.
            settings = replace(settings, start_without_redis=True)
        # A new process falls back on these, and must not bring back a key that was revoked.
        lines = latest_lines(settings.api_keys_file, settings.api_key_lines)
        settings = replace(settings, api_key_lines=lines)

    run = partial(keep_running, "A serving process", lambda: _run(settings, folder, hear))
    await until_one_ends(stop_signal().wait(), *(run() for _ in range(settings.processes)))


async def _run(settings: Settings, metrics_folder: str, hear: Callable[[News], None]) -> int:
    child = Child(settings, {"PROMETHEUS_MULTIPROC_DIR": metrics_folder})
    patience = None  # A first start compiles.
    try:
        while True:
            if not await readable(child.reports.fileno(), patience):
                _log.warning("A serving process has stopped responding, and will be killed")
                child.process.kill()
            if not (news := child.next_report()):
                break
            hear(news)
            patience = FROZEN_SECONDS
    finally:
        child.stop()
        status = await asyncio.to_thread(child.wait)
    if not patience:
        raise StartError(f"a serving process ended with status {status} as it started")
    multiprocess.mark_process_dead(child.process.pid, metrics_folder)  # type: ignore[no-untyped-call]
    return status

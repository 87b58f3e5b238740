"""Runs a server as one process or as several on the same ports, with one page of metrics."""

import contextlib
import logging
import math
import os
import select
import signal
import socket
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from msgspec.structs import replace
from prometheus_client import REGISTRY, CollectorRegistry, make_wsgi_app, multiprocess

from engine_service.jobs.processes import Restarts
from engine_service.server import ports
from engine_service.server.api_keys import latest_lines
from engine_service.server.child import Child
from engine_service.server.settings import AiReady, Listening, News, Settings, StartError
from engine_service.server.token_keys import default_token_keys

FROZEN_SECONDS = 15.0
"""A serving process that is silent for this long is replaced."""

_log = logging.getLogger(__name__)


def launch(settings: Settings, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or SIGINT. `announce` gets the addresses once calls are answered."""
    # We fork only to run another program, and gRPC's fork handlers may write to the log as we do.
    # It reads this as it is imported.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    host = ports.resolve(settings.host)
    settings = replace(settings, host=host)
    chosen = [p for p in (settings.grpc_port, settings.http_port, settings.metrics_port) if p]
    if len(set(chosen)) < len(chosen):
        raise StartError("--grpc-port, --http-port and --metrics-port must differ")
    if not (settings.token_keys or settings.no_seal):
        settings = replace(settings, token_keys=default_token_keys(host))
    if not (settings.api_keys or settings.api_keys_file) and not ports.is_loopback(host):
        _log.warning("Open to the network with no API keys: anyone can call", extra={"host": host})
    if settings.weights and settings.redis_url:
        _log.warning("With Redis, --weights does nothing here: give it to each worker")
    registry = REGISTRY if settings.processes == 1 else CollectorRegistry()
    metrics = ""
    if settings.metrics_port is not None:
        port = ports.free_port(host, settings.metrics_port, "--metrics-port")
        _serve_metrics(host, port, registry)
        metrics = f", metrics on http://{ports.authority(host, port)}/metrics"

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
            _supervise(settings, folder, report)


class _Slot:
    """A place for one serving process."""

    def __init__(self) -> None:
        self.child: Child | None = None
        self.restarts = Restarts("A serving process")
        self.due = math.inf
        """When it must be heard from again."""


def _supervise(settings: Settings, metrics_folder: str, report: Callable[[News], None]) -> None:
    """Keep the processes running. The kernel spreads connections over them."""
    settings = replace(
        settings,
        grpc_port=ports.free_port(settings.host, settings.grpc_port, "--grpc-port"),
        http_port=ports.free_port(settings.host, settings.http_port, "--http-port"),
        workers=math.ceil(settings.workers / settings.processes),
    )
    variables = {"PROMETHEUS_MULTIPROC_DIR": metrics_folder}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    slots = [_Slot() for _ in range(settings.processes)]
    heard = Counter[type]()

    def listen_to(slot: _Slot, child: Child) -> None:
        if news := child.next_report():
            slot.restarts.working()
            slot.due = time.monotonic() + FROZEN_SECONDS
            heard[type(news)] += 1
            if heard[type(news)] == len(slots):
                report(news)
            return
        slot.child, slot.due = None, math.inf
        status = child.wait()
        slot.restarts.ended(status)
        if slot.restarts.false_starts:
            raise StartError(f"a serving process ended with status {status} as it started")
        multiprocess.mark_process_dead(child.process.pid, metrics_folder)  # type: ignore[no-untyped-call]

    try:
        while True:
            if heard[Listening] >= len(slots):
                # One that failed to start for want of Redis would stop the rules in all of them.
                settings = replace(settings, start_without_redis=True)
            # A new process falls back on these, and must not bring back a key that was revoked.
            lines = latest_lines(settings.api_keys_file, settings.api_key_lines)
            settings = replace(settings, api_key_lines=lines)
            children = []
            for slot in slots:
                slot.child = slot.child or Child(settings, variables)
                children.append(slot.child)
            readable, _, _ = select.select([child.reports for child in children], [], [], 1)
            for slot, child in zip(slots, children, strict=True):
                if child.reports in readable:
                    listen_to(slot, child)
                elif time.monotonic() > slot.due:
                    _log.warning("A serving process has stopped responding, and will be killed")
                    child.process.kill()
                    slot.due = math.inf
    except KeyboardInterrupt:
        pass
    finally:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_IGN)
        children = [slot.child for slot in slots if slot.child]
        for child in children:
            child.stop()
        for child in children:
            child.wait()


class _Scrape(WSGIRequestHandler):
    timeout = 2

    def handle(self) -> None:
        with contextlib.suppress(OSError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def _serve_metrics(host: str, port: int, registry: CollectorRegistry) -> None:
    """One scrape at a time, so that silent connections wait in the kernel, and take no files."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    kind = type("Server", (WSGIServer,), {"address_family": family, "request_queue_size": 128})
    server: WSGIServer = make_server(host, port, make_wsgi_app(registry), kind, _Scrape)
    threading.Thread(target=server.serve_forever, daemon=True).start()

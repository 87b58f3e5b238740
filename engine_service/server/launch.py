"""Runs a server as one process or as several on the same ports, with one page of metrics."""

import logging
import math
import select
import signal
import tempfile
from collections.abc import Callable

from msgspec.structs import replace
from prometheus_client import REGISTRY, CollectorRegistry, multiprocess, start_http_server

from engine_service.server import ports
from engine_service.server.child import Child
from engine_service.server.settings import AiReady, Listening, Settings, StartError

_log = logging.getLogger(__name__)


def launch(settings: Settings, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or SIGINT. `announce` gets the addresses once calls are answered."""
    host = ports.resolve(settings.host)
    settings = replace(settings, host=host)
    chosen = [p for p in (settings.grpc_port, settings.http_port, settings.metrics_port) if p]
    if len(set(chosen)) < len(chosen):
        raise StartError("--grpc-port, --http-port and --metrics-port must differ")
    if not settings.api_keys and not ports.is_loopback(host):
        _log.warning("Open to the network with no API keys: anyone can call", extra={"host": host})
    registry = REGISTRY if settings.processes == 1 else CollectorRegistry()
    metrics = ""
    if settings.metrics_port is not None:
        port = ports.free_port(host, settings.metrics_port, "--metrics-port")
        start_http_server(port, host, registry)
        metrics = f", metrics on http://{ports.authority(host, port)}/metrics"

    def report(step: Listening | AiReady) -> None:
        if isinstance(step, AiReady):
            _log.info("The AI is ready")
        else:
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


def _supervise(
    settings: Settings, metrics_folder: str, report: Callable[[Listening | AiReady], None]
) -> None:
    """Keep the processes running. The kernel spreads connections over them."""
    settings = replace(
        settings,
        grpc_port=ports.free_port(settings.host, settings.grpc_port, "--grpc-port"),
        http_port=ports.free_port(settings.host, settings.http_port, "--http-port"),
        workers=math.ceil(settings.workers / settings.processes),
    )
    variables = {"PROMETHEUS_MULTIPROC_DIR": metrics_folder}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    children: list[Child] = []
    listening: set[Child] = set()
    steps: list[type] = []
    try:
        while True:
            while len(children) < settings.processes:
                children.append(Child(settings, variables))
            readable, _, _ = select.select([child.reports for child in children], [], [])
            child = next(child for child in children if child.reports in readable)
            if step := child.next_report():
                listening.add(child)
                steps.append(type(step))
                if steps.count(type(step)) == settings.processes:
                    report(step)
                continue
            child.stop()
            status = child.wait()
            if child not in listening:
                raise StartError(f"a serving process ended with status {status} as it started")
            _log.warning("A serving process ended; starting another", extra={"status": status})
            children.remove(child)
            listening.remove(child)
            multiprocess.mark_process_dead(child.process.pid, metrics_folder)  # type: ignore[no-untyped-call]
    except KeyboardInterrupt:
        pass
    finally:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_IGN)
        for child in children:
            child.stop()
        for child in children:
            child.wait()

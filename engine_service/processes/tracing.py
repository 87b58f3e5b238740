"""OpenTelemetry traces. Unless the standard variables ask for them, none of it is even imported.

A span's parent is always passed by hand, as a W3C `traceparent`: one task of the event loop or of
Celery may be working for many calls.
"""

import logging
import os
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

Attributes = Mapping[str, str | int | float | bool]

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_GRPC = "application/grpc"
_OUR_FAULTS = ("INTERNAL", "UNKNOWN", "UNAVAILABLE", "DEADLINE_EXCEEDED")

_provider: "TracerProvider | None" = None

log = logging.getLogger(__name__)


def wanted() -> bool:
    exporter = os.environ.get("OTEL_TRACES_EXPORTER", "").lower()
    if exporter == "none" or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return False
    return exporter == "otlp" or any(map(os.environ.get, _ENDPOINTS))


def start(service: str) -> None:
    """Export this process's spans, if that is wanted. Call it after any fork."""
    global _provider
    if not wanted():
        return
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        log.warning("No traces will be sent: they need `pip install 'rollwright[otel]'`")
        return
    protocol = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or os.environ.get(
        "OTEL_EXPORTER_OTLP_PROTOCOL"
    )
    if protocol and protocol != "http/protobuf":
        log.warning("Traces are sent as http/protobuf, usually to port 4318, not as %s", protocol)
    resource = Resource.create({"service.name": service}).merge(OTELResourceDetector().detect())
    _provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    _provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))


def stop(seconds: float = 1.0) -> None:
    """Send what is left, without letting a collector that is down hold up the exit."""
    if _provider:
        sending = threading.Thread(target=_provider.shutdown, daemon=True)
        sending.start()
        sending.join(seconds)


class Span:
    """Made by `call_span` or `child_span`."""

    def __init__(
        self, name: str, kind: str, headers: Mapping[str, str], attributes: Attributes
    ) -> None:
        from opentelemetry import propagate, trace
        from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

        assert _provider
        w3c = TraceContextTextMapPropagator()
        # Callers speak whatever OTEL_PROPAGATORS names.
        parent = propagate.extract(headers) if kind == "SERVER" else w3c.extract(headers)
        tracer = _provider.get_tracer("rollwright")
        self._span = tracer.start_span(name, parent, trace.SpanKind[kind], attributes)
        carried: dict[str, str] = {}
        w3c.inject(carried, trace.set_span_in_context(self._span))
        self.traceparent = carried["traceparent"]

    def end(self, facts: Mapping[str, Any] | None = None, error: str | None = None) -> None:
        from opentelemetry.trace import StatusCode

        self._span.set_attributes(_ours(facts or {}))
        if error:
            self._span.set_status(StatusCode.ERROR, error)
        self._span.end()


class CallSpan(Span):
    """Of a call to the API, by OpenTelemetry's conventions for RPC."""

    def __init__(self, method: str, headers: Mapping[str, str]) -> None:
        # gRPC-Web is gRPC too.
        self._grpc = headers.get("content-type", "").startswith(_GRPC)
        system = "grpc" if self._grpc else "connectrpc"
        super().__init__(
            method, "SERVER", headers, {"rpc.system.name": system, "rpc.method": method}
        )

    def end_call(self, code: str, facts: Mapping[str, Any]) -> None:
        status = code if self._grpc else code.lower().replace("cancelled", "canceled")
        error = {"error.type": status} if code in _OUR_FAULTS else {}
        self._span.set_attributes({**error, "rpc.status_code": status})
        self.end(facts, code if error else None)


def call_span(service: str, method: str, headers: Mapping[str, str]) -> CallSpan | None:
    """In its caller's trace, if it has one."""
    return CallSpan(f"{service}/{method}", headers) if _provider else None


def child_span(
    name: str, kind: str, traceparent: str | None, facts: Mapping[str, Any]
) -> Span | None:
    if not (_provider and traceparent):
        return None
    return Span(name, kind, {"traceparent": traceparent}, _ours(facts))


def _ours(facts: Mapping[str, Any]) -> Attributes:
    return {f"rollwright.{name}": value for name, value in facts.items()}


def log_fields(request_id: str, traceparent: str | None) -> dict[str, object]:
    """What ties a line of the log to its call."""
    if traceparent:
        return {"request_id": request_id, "trace_id": traceparent.split("-")[1]}
    return {"request_id": request_id}

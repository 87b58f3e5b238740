"""Traces, as a collector on loopback receives them."""

import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from engine_service.processes import tracing
from harness.http import fetch, post
from harness.servers import eventually, running_server
from harness.workers import running_worker
from tests.support.calls import START

TRACE, CALLER = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


@pytest.fixture
def collector():
    """Its URL, and each span's service and message, by its name."""
    spans = {}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            for batch in ExportTraceServiceRequest.FromString(body).resource_spans:
                resource = {a.key: a.value.string_value for a in batch.resource.attributes}
                for span in batch.scope_spans[0].spans:
                    spans[span.name] = resource["service.name"], span
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", spans
        server.shutdown()


@pytest.mark.parametrize("carrier", ["celery", pytest.param("local", marks=pytest.mark.faults)])
def test_one_trace_runs_from_the_caller_into_the_search(collector, carrier, request):
    url, spans = collector
    variables = {"OTEL_EXPORTER_OTLP_ENDPOINT": url, "OTEL_BSP_SCHEDULE_DELAY": "50"}
    flags = ["--log-level", "debug", "--key-prefix", "tracing:"]
    with ExitStack() as stack:
        logs = []
        if carrier == "celery":
            redis_url = request.getfixturevalue("redis_url")
            worker = stack.enter_context(running_worker(redis_url, *flags, wait=False, **variables))
            logs.append(worker.log_file)
            flags += ["--redis-url", redis_url]
        server = stack.enter_context(running_server(*flags, OTEL_SERVICE_NAME="ours", **variables))
        logs.append(server.log)
        eventually(lambda: fetch(f"{server.url}/healthz/ai").status == 200)
        move = {"state": START, "dice": [3, 1], "level": 5}
        reply = post(
            server, "AiService/ChooseMove", move, {"traceparent": f"00-{TRACE}-{CALLER}-01"}
        )
        assert reply.status == 200
        eventually(lambda: len(spans) == 3, 60)
        entries = [json.loads(line) for log in logs for line in log.read_text().splitlines()]
        services, (call, job, search) = zip(
            *(spans[name] for name in ("rollwright.v1.AiService/ChooseMove", "job", "search")),
            strict=True,
        )
        assert post(server, "AiService/ChooseMove", move, {"traceparent": "rubbish"}).status == 200

    assert {span.trace_id.hex() for span in (call, job, search)} == {TRACE}
    parents = [span.parent_span_id for span in (call, job, search)]
    assert parents == [bytes.fromhex(CALLER), call.span_id, job.span_id]
    assert services == ("ours", "ours", "rollwright-worker" if carrier == "celery" else "ours")
    assert {a.key: a.value.int_value for a in search.attributes}["rollwright.level"] == 5
    assert {a.key: a.value.string_value for a in call.attributes if "rpc" in a.key} == {
        "rpc.system.name": "connectrpc",
        "rpc.method": "rollwright.v1.AiService/ChooseMove",
        "rpc.status_code": "ok",
    }
    traced = {entry["logger"].split(".")[0] for entry in entries if entry.get("trace_id") == TRACE}
    assert traced == {"engine_service", "ai_worker"}


@pytest.mark.parametrize(
    ("variables", "wanted"),
    [
        ({"OTEL_COLLECTOR_PORT": "tcp://127.0.0.1:4318"}, False),
        ({"OTEL_TRACES_EXPORTER": "otlp"}, True),
        ({"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "http://127.0.0.1:1"}, True),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x", "OTEL_TRACES_EXPORTER": "none"}, False),
        ({"OTEL_EXPORTER_OTLP_ENDPOINT": "x", "OTEL_SDK_DISABLED": "true"}, False),
    ],
)
def test_only_the_standard_variables_turn_traces_on(monkeypatch, variables, wanted):
    monkeypatch.setattr(tracing.os, "environ", variables)
    assert tracing.wanted() == wanted

"""Clients that are silent, slow or that ping."""

import contextlib
import select
import socket
import time
from contextlib import ExitStack

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from engine_service.server.http_connections import HEADER_SECONDS
from harness.http import fetch, post
from harness.servers import ROLLWRIGHT, eventually, running_server
from rollwright import Client

pytestmark = pytest.mark.faults

HALF_A_HEADER = b"POST /rollwright.v1.EngineService/ListGames HTTP/1.1\r\nhost: [::1]\r\ncontent-"
HALF_A_BODY = HALF_A_HEADER + b"type: application/json\r\ncontent-length: 100\r\n\r\n{"
WHOLE = b"GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n"


def connect(address, sending=b""):
    port = int(address.removesuffix("/metrics").rpartition(":")[2])
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    connection.sendall(sending)
    return connection


def closed(connection):
    with contextlib.suppress(ConnectionError):
        while select.select([connection], [], [], 0)[0]:
            if not connection.recv(65536):
                return True
        return False
    return True


def test_a_connection_that_sends_no_whole_request_is_closed_and_an_idle_one_is_kept(server):
    with ExitStack() as stack:
        idle = stack.enter_context(connect(server.url, WHOLE))

        late = [stack.enter_context(connect(server.url, some)) for some in (b"", HALF_A_HEADER)]
        late.append(stack.enter_context(connect(server.url, WHOLE)))
        assert late[-1].recv(65536)
        late[-1].sendall(HALF_A_HEADER)
        late.append(stack.enter_context(connect(server.address)))
        eventually(lambda: all(map(closed, late)), 40)
        assert not closed(idle)


def test_more_silent_connections_than_files_take_down_no_port():
    limited = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", *ROLLWRIGHT]
    with running_server("--metrics-port", 0, command=limited) as server, ExitStack() as stack:
        for _ in range(260):
            stack.enter_context(connect(server.url))
        assert post(server, "EngineService/ListGames", {}).status == 200
        with Client(server.address, retries=0, timeout=60) as client:
            assert client.list_games().games
        for _ in range(260):
            stack.enter_context(connect(server.metrics_url))
            stack.enter_context(connect(server.address))
        assert post(server, "EngineService/ListGames", {}).status == 200
        assert fetch(server.metrics_url).status == 200
        assert "Traceback" not in server.log.read_text()


def test_a_half_sent_body_does_not_hold_up_the_drain():
    with running_server("--drain-seconds", 3) as server, connect(server.url, HALF_A_BODY) as half:
        assert fetch(f"{server.url}/healthz").status == 200
        start = time.monotonic()
        assert server.stop() == 0
        assert closed(half)
        assert "Traceback" not in server.log.read_text()
        assert "timeout graceful shutdown exceeded" not in server.log.read_text()
        assert time.monotonic() - start > 2  # It was given its time.


def test_a_client_may_ping_through_a_long_call(server):
    # By default a server hangs up at the third ping that comes within five minutes of another.
    options = [("grpc.keepalive_time_ms", 1000), ("grpc.http2.max_pings_without_data", 0)]
    with grpc.insecure_channel(server.address, options) as channel:
        watch = HealthStub(channel).Watch(HealthCheckRequest(), timeout=HEADER_SECONDS + 2)
        with pytest.raises(grpc.RpcError) as caught:
            list(watch)
    assert caught.value.code() == grpc.StatusCode.DEADLINE_EXCEEDED

"""gRPC's own protocol: by grpcio's client, and frame by frame for what that never sends."""

import gzip
import socket
from contextlib import closing

import grpc
import ngh2
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from engine_service.api.limits import MAX_BINARY_REQUEST_BYTES
from harness.servers import running_server
from rollwright import GetGameRequest, GetGameResponse, ReadRecordRequest
from tests.support.calls import START

GET_GAME = "/rollwright.v1.EngineService/GetGame"
REQUEST = GetGameRequest(state=START).SerializeToString()


@pytest.fixture(scope="module")
def server(redis_url):
    with running_server("--redis-url", redis_url, "--key-prefix", "grpc:") as server:
        yield server
    assert server.process.returncode == 0


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(server.address) as channel:
        yield channel
    assert "Traceback" not in server.log.read_text()


def framed(message, compressed=False):
    return bytes([compressed]) + len(message).to_bytes(4) + message


class Frames:
    def __init__(self, server):
        host, port = server.address.split(":")
        self.socket = socket.create_connection((host, port), timeout=60)
        self.close = self.socket.close
        self.session = ngh2.Connection(ngh2.Role.CLIENT)
        self.session.initiate_connection()

    def send(self, *parts, path=GET_GAME, **more):
        fields = {":method": "POST", ":scheme": "http", ":path": path, ":authority": "localhost"}
        fields |= {"content-type": "application/grpc"} | more
        stream = self.session.send_request([(k.encode(), v.encode()) for k, v in fields.items()])
        for part in parts:
            self.session.send_data(stream, part)
            self.socket.sendall(self.session.data_to_send())
        self.session.end_stream(stream)
        return stream

    def replies(self, stream):
        """Each block of headers, up to the stream's end."""
        blocks = []
        while True:
            self.socket.sendall(self.session.data_to_send())
            data = self.socket.recv(65536)
            assert data, "the connection was closed"
            self.session.receive_data(data)
            for event in self.session.events():
                if getattr(event, "stream_id", None) == stream:
                    if isinstance(event, ngh2.StreamClosed):
                        return blocks
                    blocks += [dict(event.headers)] if hasattr(event, "headers") else []


@pytest.fixture
def frames(server, channel):
    with closing(Frames(server)) as frames:
        yield frames


@pytest.mark.parametrize("compression", grpc.Compression)
def test_a_request_may_be_compressed(channel, compression):
    request = GetGameRequest(state=START + " " * 5000).SerializeToString()
    reply = channel.unary_unary(GET_GAME)(request, compression=compression)
    assert GetGameResponse.FromString(reply).game.backgammon.position_id == START


@pytest.mark.parametrize("compression", [None, grpc.Compression.Gzip])
@pytest.mark.parametrize("size", [MAX_BINARY_REQUEST_BYTES, 6 * MAX_BINARY_REQUEST_BYTES])
def test_a_huge_request_is_refused_and_its_connection_goes_on(channel, size, compression):
    request = ReadRecordRequest(content=bytes(size)).SerializeToString()
    with pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary("/rollwright.v1.RecordService/ReadRecord")(
            request, compression=compression
        )
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert f"{MAX_BINARY_REQUEST_BYTES} bytes at most" in caught.value.details()
    assert channel.unary_unary(GET_GAME)(REQUEST)


def test_thousands_of_calls_share_a_connection_and_as_many_may_be_cancelled(channel):
    watches = [HealthStub(channel).Watch(HealthCheckRequest()) for _ in range(1500)]
    assert {next(watch).status for watch in watches} == {HealthCheckResponse.SERVING}
    kept = watches.pop()
    for watch in watches:
        watch.cancel()
    assert channel.unary_unary(GET_GAME)(REQUEST)
    assert kept.cancel()


def test_health_knows_no_other_service(channel):
    other = HealthCheckRequest(service="other")
    assert next(HealthStub(channel).Watch(other)).status == HealthCheckResponse.SERVICE_UNKNOWN
    with pytest.raises(grpc.RpcError) as caught:
        HealthStub(channel).Check(other)
    assert caught.value.code() == grpc.StatusCode.NOT_FOUND


def test_a_message_may_come_a_byte_at_a_time(frames):
    stream = frames.send(*(bytes([byte]) for byte in framed(REQUEST)))
    assert frames.replies(stream)[1] == {b"grpc-status": b"0"}


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (framed(b""), {}, "INVALID_ARGUMENT"),
        (framed(REQUEST), {"path": "/no/Such"}, "UNIMPLEMENTED"),
        (b"", {}, "UNIMPLEMENTED"),
        (framed(REQUEST) * 2, {}, "UNIMPLEMENTED"),
        (framed(REQUEST)[:3], {}, "INTERNAL"),
        (framed(REQUEST)[:-1], {}, "INTERNAL"),
        (framed(REQUEST, True), {"grpc-encoding": "snappy"}, "UNIMPLEMENTED"),
        (framed(REQUEST, True), {"grpc-encoding": "gzip"}, "INTERNAL"),
        (framed(gzip.compress(REQUEST, mtime=0)[:-9], True), {"grpc-encoding": "gzip"}, "INTERNAL"),
        (framed(b"\xff"), {"path": "/grpc.health.v1.Health/Check"}, "INTERNAL"),
    ],
)
def test_a_failure_is_trailers_alone_so_that_clients_may_retry_it(frames, body, headers, status):
    (only,) = frames.replies(frames.send(body, **headers))
    assert int(only[b"grpc-status"]) == grpc.StatusCode[status].value[0]
    assert frames.replies(frames.send(framed(REQUEST)))[1] == {b"grpc-status": b"0"}


def test_other_protocols_are_turned_away(server, frames):
    (only,) = frames.replies(frames.send(b"{}", **{"content-type": "application/json"}))
    assert only[b":status"] == b"415"
    with closing(Frames(server)) as other:
        other.socket.sendall(b"GET / HTTP/1.1\r\nhost: localhost\r\n\r\n")
        assert b"HTTP" not in other.socket.makefile("rb").read()


def test_a_drain_answers_a_call_that_has_begun_and_then_closes(redis_url):
    with running_server("--redis-url", redis_url) as server, closing(Frames(server)) as frames:
        frames.replies(frames.send(framed(REQUEST)))
        begun = frames.send(framed(REQUEST))  # Its end is yet to be written.
        server.process.terminate()
        while not any(isinstance(e, ngh2.GoAwayReceived) for e in frames.session.events()):
            frames.session.receive_data(frames.socket.recv(65536))
        assert frames.replies(begun)[1] == {b"grpc-status": b"0"}
        assert server.process.wait(30) == 0
        assert "Traceback" not in server.log.read_text()

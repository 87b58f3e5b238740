"""What one gRPC client can take from the rest. The server runs here, with its limits made small."""

import asyncio
import gzip
import socket
from collections import defaultdict
from types import SimpleNamespace

import ngh2
import pytest

from engine_service.api.limits import MAX_REQUEST_BYTES
from engine_service.server import http2
from engine_service.server.api_keys import ApiKeys
from engine_service.server.exchange import Backend
from engine_service.server.grpc_transport import grpc_server
from engine_service.server.health import Health
from tests.support.carriers import until

LIST_GAMES = "/rollwright.v1.EngineService/ListGames"
CHECK, WATCH = "/grpc.health.v1.Health/Check", "/grpc.health.v1.Health/Watch"
EMPTY = bytes(5)
REFUSED = ngh2.ErrorCode.REFUSED_STREAM


def prefix(size, compressed=False):
    return bytes([compressed]) + size.to_bytes(4)


class Peer(asyncio.Protocol):
    def __init__(self, window):
        self.session = ngh2.Connection(ngh2.Role.CLIENT)
        self.session.initiate_connection({ngh2.Setting.INITIAL_WINDOW_SIZE: window})
        self.data, self.ends, self.closed = defaultdict(bytes), {}, False

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, exc):
        self.closed = True

    def data_received(self, data):
        self.session.receive_data(data)
        self.transport.write(self.session.data_to_send())
        for event in self.session.events():
            if isinstance(event, ngh2.DataReceived):
                self.data[event.stream_id] += event.data
            elif isinstance(event, ngh2.StreamReset):
                self.ends.setdefault(event.stream_id, event.error_code)
            elif b"grpc-status" in dict(getattr(event, "headers", ())):
                self.ends[event.stream_id] = dict(event.headers)

    def send(self, path, body, end=True, key="a-key"):
        fields = {":method": "POST", ":scheme": "http", ":path": path, ":authority": "localhost"}
        fields |= {"content-type": "application/grpc", "grpc-encoding": "gzip"}
        fields |= {"authorization": f"Bearer {key}"}
        stream = self.session.send_request([(k.encode(), v.encode()) for k, v in fields.items()])
        self.session.send_data(stream, body, end_stream=end)
        self.transport.write(self.session.data_to_send())
        return stream

    async def call(self, *request, **more):
        """The trailers, or the code of the reset."""
        stream = self.send(*request, **more)
        await until(lambda: stream in self.ends)
        return self.ends[stream]


@pytest.fixture
def health():
    return Health(SimpleNamespace(trouble=lambda: None))


@pytest.fixture
async def connect(health, monkeypatch, caplog):
    monkeypatch.setattr(http2, "CONNECTION_BYTES", 100_000)
    server = grpc_server(Backend(None, ApiKeys(["a-key"], None, ())), health, max_connections=3)
    listener, peers = socket.create_server(("127.0.0.1", 0)), []
    address = listener.getsockname()
    await server.start(listener)

    async def connect(window=65_535):
        _, peer = await asyncio.get_running_loop().create_connection(lambda: Peer(window), *address)
        peers.append(peer)
        return peer

    yield connect
    server.close_all()
    await server.drain()
    await until(lambda: all(peer.closed for peer in peers))
    assert "Traceback" not in caplog.text


async def test_half_sent_requests_share_a_budget_and_give_it_back(connect):
    peer, half = await connect(), prefix(60_000) + bytes(40_000)
    held = [peer.send(CHECK, half, end=False) for _ in range(3)]
    await until(lambda: peer.ends)
    assert list(peer.ends.values()) == [REFUSED]
    for stream in set(held) - set(peer.ends):
        peer.session.reset_stream(stream)
    for _ in range(3):
        assert await peer.call(CHECK, prefix(60_000) + bytes(60_000)) != REFUSED


async def test_unread_replies_count_against_the_budget(connect, monkeypatch):
    monkeypatch.setattr(http2, "CONNECTION_BYTES", 2000)
    reading, unread = await connect(), await connect(window=0)
    for _ in range(10):
        assert await reading.call(LIST_GAMES, EMPTY) == {b"grpc-status": b"0"}
        unread.send(LIST_GAMES, EMPTY)
    await until(lambda: REFUSED in unread.ends.values())


async def test_a_half_sent_request_times_out(connect, monkeypatch):
    monkeypatch.setattr(http2, "BODY_SECONDS", 0.05)
    assert (await (await connect()).call(CHECK, prefix(9), end=False))[b"grpc-status"] == b"4"


async def test_the_key_is_checked_before_the_body_comes(connect):
    end = await (await connect()).call(LIST_GAMES, prefix(9), end=False, key="wrong")
    assert end[b"rollwright-reason"] == b"ERROR_REASON_UNAUTHENTICATED"


async def test_a_request_is_inflated_no_further_than_its_routes_limit(connect):
    # Inflating it all would find that its end is missing.
    peer, cut = await connect(), gzip.compress(bytes(4 * MAX_REQUEST_BYTES))[:-9]
    body = prefix(len(cut), compressed=True) + cut
    assert (await peer.call(LIST_GAMES, body))[b"rollwright-reason"] == b"ERROR_REASON_TOO_LARGE"
    assert (await peer.call(CHECK, body))[b"grpc-status"] == b"8"


async def test_watches_sleep_until_health_changes(connect, health):
    peer, asked, trouble = await connect(), [], health.trouble
    watches = [peer.send(WATCH, EMPTY) for _ in range(20)]
    await until(lambda: len(peer.data) == 20)
    health.trouble = lambda service: asked.append(service) or trouble(service)
    await asyncio.sleep(0.3)
    assert not asked
    health.stopping = True
    health.poll()
    serving_then_not = prefix(2) + b"\x08\x01" + prefix(2) + b"\x08\x02"
    await until(lambda: all(peer.data[watch] == serving_then_not for watch in watches))


async def test_on_a_full_port_the_longest_idle_connection_makes_room(connect):
    busy, recent, idle = [await connect() for _ in range(3)]
    busy.send(WATCH, EMPTY)
    await until(lambda: busy.data)
    for peer in (idle, recent):
        await peer.call(CHECK, EMPTY)
    new = await connect()
    await until(lambda: idle.closed or new.closed)
    assert await new.call(CHECK, EMPTY) == {b"grpc-status": b"0"}
    assert [busy.closed, recent.closed, idle.closed] == [False, False, True]

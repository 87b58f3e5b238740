"""An HTTP/2 server with no TLS, on libnghttp2. Each request is a task, cancelled if it is reset."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Awaitable, Callable, Sequence
from itertools import chain
from typing import Any

import ngh2

from engine_service.server.http_connections import BODY_SECONDS, HEADER_SECONDS

Headers = Sequence[tuple[bytes, bytes]]

CONNECTION_BYTES = 64 * 1024 * 1024
"""For the requests that a connection has in hand, and the replies that its client has not read."""

_WINDOW_BYTES = 4 * 1024 * 1024
_UNSENT_BYTES = 64 * 1024
_SETTINGS = {
    # So many that overload is met by our refusals, and not by a queue in the client.
    ngh2.Setting.MAX_CONCURRENT_STREAMS: 10_000,
    ngh2.Setting.INITIAL_WINDOW_SIZE: _WINDOW_BYTES,
}
# Every deadline that passes behind a proxy is a reset on the proxy's one connection.
_CONFIGURATION = ngh2.Configuration(stream_reset_rate_limit=(100_000, 10_000))
_NOTICE_SECONDS = 0.1
_LINGER_SECONDS = 0.5

log = logging.getLogger(__name__)


class Stream:
    """One request and its response."""

    __slots__ = (
        "_connection",
        "answered",
        "arrival",
        "body",
        "ended",
        "headers",
        "held",
        "id",
        "task",
    )
    task: asyncio.Task[None]

    def __init__(self, connection: "_Connection", request: ngh2.RequestReceived) -> None:
        self._connection, self.id = connection, request.stream_id
        self.headers = {k.decode("latin-1"): v.decode("latin-1") for k, v in request.headers}
        self.body = bytearray()
        """What has come and has not been taken."""
        self.ended = request.end_stream
        self.answered = False
        self.held = 0
        self.arrival: asyncio.Event | None = None

    async def receive(self, size: int) -> bool:
        """Wait until `body` has so many bytes, or no more will come. Says whether it has.

        Raises `TimeoutError` if the client takes too long.
        """
        if len(self.body) < size and not self.ended:
            async with asyncio.timeout(BODY_SECONDS):
                while len(self.body) < size and not self.ended:
                    self.arrival = asyncio.Event()
                    await self.arrival.wait()
        return len(self.body) >= size

    def hold(self, size: int) -> None:
        """Count bytes until the request is over. If there is no room, this ends its task."""
        if not self._connection.admit(self, size):
            raise asyncio.CancelledError

    def take(self, data: bytes, ended: bool) -> None:
        self.body += data
        self.ended = ended
        if self.arrival:
            self.arrival.set()

    def send(self, headers: Headers, data: bytes) -> None:
        """`headers` go before the first data."""
        self.hold(0)
        if not self.answered:
            self.answered = True
            self._connection.session.send_response(self.id, headers)
        self._connection.session.send_data(self.id, data)
        self._connection.flush_soon()

    async def drain(self) -> None:
        while self._connection.session.queued_body_size(self.id) > _UNSENT_BYTES:
            await self._connection.flushed.wait()

    def end(self, headers: Headers, trailers: Headers) -> None:
        """If no data was sent, the two go as one."""
        if self.answered:
            self._connection.session.send_trailers(self.id, trailers)
        else:
            self._connection.session.send_response(self.id, [*headers, *trailers], end_stream=True)
        self._connection.flush_soon()


class Http2Server:
    def __init__(self, respond: Callable[[Stream], Awaitable[None]], max_connections: int) -> None:
        self.respond, self.max_connections = respond, max_connections
        self.connections: set[_Connection] = set()
        self.silent: dict[_Connection, None] = {}
        """Those with no request in hand, the longest silent first."""

    async def start(self, listener: socket.socket) -> None:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._server = await asyncio.get_running_loop().create_server(
            lambda: _Connection(self), sock=listener, backlog=2048
        )

    async def drain(self) -> None:
        """Take no more requests, and return when those in hand are answered."""
        self._server.close()
        # The first word lets requests that are on their way still count.
        for say in (ngh2.Connection.send_shutdown_notice, ngh2.Connection.send_goaway):
            for connection in list(self.connections):
                with contextlib.suppress(ngh2.NGH2Error):
                    say(connection.session)
                connection.flush_soon()
            await asyncio.sleep(_NOTICE_SECONDS if self.connections else 0)
        while self.connections:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    def close_all(self) -> None:
        for connection in list(self.connections):
            connection.abort()


class _Connection(asyncio.Protocol):
    def __init__(self, server: Http2Server) -> None:
        self.session = ngh2.Connection(ngh2.Role.SERVER, _CONFIGURATION)
        self._server = server
        self._loop = asyncio.get_running_loop()
        self._streams: dict[int, Stream] = {}
        self._held = 0
        self.flushed = asyncio.Event()
        self._flushing = self._paused = self._over = False

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.Transport = transport
        self.session.initiate_connection(_SETTINGS)
        self.session.set_local_window_size(_WINDOW_BYTES)
        self.flush_soon()
        server = self._server
        server.connections.add(self)
        server.silent[self] = None
        self._handshake = self._loop.call_later(HEADER_SECONDS, self.abort)
        if len(server.connections) > server.max_connections:
            next(iter(server.silent)).abort()

    def abort(self) -> None:
        self.connection_lost(None)
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        self._handshake.cancel()
        self._server.silent.pop(self, None)
        self._server.connections.discard(self)

    def pause_writing(self) -> None:
        self._paused = True
        self._transport.pause_reading()  # A client that reads nothing is given no more work.

    def resume_writing(self) -> None:
        self._paused = False
        self._transport.resume_reading()
        self.flush_soon()

    def data_received(self, data: bytes) -> None:
        if self._over:
            return
        try:
            self.session.receive_data(data)
        except ngh2.NGH2Error:
            self.abort()
        else:
            self._take_events()
            self.flush_soon()

    def admit(self, stream: Stream, size: int) -> bool:
        """Count so many more bytes as the stream's, or reset it if they do not fit."""
        if stream.id not in self._streams:
            return False
        stream.held += size
        self._held += size
        if self._held + self.session.queued_body_size() <= CONNECTION_BYTES:
            return True
        # Clients retry a refused stream.
        codes = ngh2.ErrorCode
        self._reset(stream, codes.ENHANCE_YOUR_CALM if stream.answered else codes.REFUSED_STREAM)
        self._cancel(stream)
        return False

    def flush_soon(self) -> None:
        """After the tasks that are ready, so that calls which came together leave in one write."""
        if not self._flushing:
            self._flushing = True
            self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        self._flushing = False
        if self._over or self._paused or self._transport.is_closing():
            return
        self._transport.write(self.session.data_to_send())
        self._take_events()
        self.flushed.set()
        self.flushed.clear()

    def _take_events(self) -> None:
        for event in self.session.events():
            match event:
                case ngh2.RequestReceived():
                    new = self._streams[event.stream_id] = Stream(self, event)
                    new.task = self._loop.create_task(self._respond(new))
                    self._server.silent.pop(self, None)
                    self.admit(new, sum(map(len, chain(*event.headers))))
                case ngh2.DataReceived() if stream := self._streams.get(event.stream_id):
                    if self.admit(stream, len(event.data)):
                        stream.take(event.data, event.end_stream)
                case ngh2.TrailersReceived() if stream := self._streams.get(event.stream_id):
                    stream.take(b"", ended=True)
                case ngh2.StreamClosed() if stream := self._streams.get(event.stream_id):
                    self._cancel(stream)
                case ngh2.SettingsReceived():
                    self._handshake.cancel()
                case ngh2.ConnectionClosed() if not self._transport.is_closing():
                    # Closing over input that is on its way would take our last replies with it.
                    self._end()
                    self._transport.write_eof()
                    self._loop.call_later(_LINGER_SECONDS, self._transport.close)

    async def _respond(self, stream: Stream) -> None:
        try:
            await self._server.respond(stream)
        except Exception as error:
            if not isinstance(error, ngh2.NGH2Error):  # That is a client who has just gone.
                log.exception("A request failed")
            self._reset(stream, ngh2.ErrorCode.INTERNAL_ERROR)
        finally:
            self._forget(stream)
            del stream.task  # With no cycle, both are freed at once.

    def _reset(self, stream: Stream, code: ngh2.ErrorCode) -> None:
        with contextlib.suppress(ngh2.NGH2Error):
            self.session.reset_stream(stream.id, code)
        self.flush_soon()

    def _cancel(self, stream: Stream) -> None:
        self._forget(stream)  # A task that has not begun will run no `finally`.
        stream.body.clear()
        stream.task.cancel()

    def _forget(self, stream: Stream) -> None:
        if self._streams.pop(stream.id, None):
            self._held -= stream.held
            if not self._streams:
                self._server.silent[self] = None

    def _end(self) -> None:
        self._over = True
        for stream in list(self._streams.values()):
            self._cancel(stream)

"""An HTTP server that closes silent connections, so that they cannot use up the process's files."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEADER_SECONDS = 10.0
BODY_SECONDS = 60.0
IDLE_SECONDS = 75
"""Longer than proxies keep an idle connection, so that they are the ones to close it."""


class HttpServer(uvicorn.Server):
    """uvicorn itself times only the pause after a response."""

    def __init__(self, app: ASGIApp, max_connections: int, drain_seconds: float = 0) -> None:
        config = uvicorn.Config(
            app,
            http=type("Protocol", (_Protocol,), {"guard": self}),
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=round(drain_seconds) + 1,
        )
        super().__init__(config)
        self._limit = max_connections
        self._open: set[asyncio.Transport] = set()
        self._deadlines: dict[asyncio.Transport, float] = {}
        """Of those whose client's turn it is, the longest waiting first."""

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are ours: both transports drain together."""
        yield

    def add(self, transport: asyncio.Transport) -> None:
        self._open.add(transport)
        self.expect(transport, HEADER_SECONDS)
        if len(self._open) > self._limit:
            self._close(next(iter(self._deadlines)))

    def remove(self, transport: asyncio.Transport) -> None:
        self._open.discard(transport)
        self._deadlines.pop(transport, None)

    def expect(self, transport: asyncio.Transport, seconds: float | None) -> None:
        """The client has this long to go on. None: it is our turn."""
        self._deadlines.pop(transport, None)
        if seconds is not None and transport in self._open:
            self._deadlines[transport] = time.monotonic() + seconds

    async def on_tick(self, counter: int) -> bool:
        if counter % 10 == 0:
            now = time.monotonic()
            for transport in [t for t, deadline in self._deadlines.items() if deadline < now]:
                self._close(transport)
        return await super().on_tick(counter)

    def close_all(self) -> None:
        for transport in list(self._open):
            self._close(transport)

    def _close(self, transport: asyncio.Transport) -> None:
        self.remove(transport)
        transport.abort()  # `close` would wait for a client that does not read.


class _Protocol(HttpToolsProtocol):
    guard: HttpServer
    _unanswered = 0
    """Requests read whole, less responses sent. A refusal may be sent before the body has come."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.guard.add(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.guard.remove(self.transport)
        super().connection_lost(exc)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._expect(HEADER_SECONDS)

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._expect(BODY_SECONDS)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._unanswered += 1
        self._expect(IDLE_SECONDS)

    def on_response_complete(self) -> None:
        self._unanswered -= 1
        self._expect(IDLE_SECONDS)
        super().on_response_complete()

    def _expect(self, seconds: float) -> None:
        self.guard.expect(self.transport, None if self._unanswered > 0 else seconds)

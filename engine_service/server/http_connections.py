"""Closes HTTP connections that send no request, so that they cannot use up the process's files."""

import asyncio
import time
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEADER_SECONDS = 10.0
BODY_SECONDS = 60.0
IDLE_SECONDS = 75.0
"""Longer than proxies keep an idle connection, so that they are the ones to close it."""


class Connections:
    """The HTTP port's connections. uvicorn times only the pause after a response."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._open: set[asyncio.Transport] = set()
        self._deadlines: dict[asyncio.Transport, float] = {}
        """Of those whose client's turn it is, the longest waiting first."""

    def protocol(self) -> type[asyncio.Protocol]:
        """For uvicorn's `http` setting."""
        return type("Protocol", (_Protocol,), {"guard": self})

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

    async def keep_closing_late_ones(self) -> None:
        while True:
            await asyncio.sleep(1)
            now = time.monotonic()
            for transport in [t for t, deadline in self._deadlines.items() if deadline < now]:
                self._close(transport)

    def close_all(self) -> None:
        for transport in list(self._open):
            self._close(transport)

    def _close(self, transport: asyncio.Transport) -> None:
        self.remove(transport)
        transport.abort()  # `close` would wait for a client that does not read.


class _Protocol(HttpToolsProtocol):
    guard: Connections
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

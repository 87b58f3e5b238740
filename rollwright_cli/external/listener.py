"""The socket. It is on loopback only, since the protocol has no keys."""

from collections.abc import Callable
from contextlib import suppress
from socket import socket
from socketserver import BaseRequestHandler, ThreadingTCPServer
from typing import Any

from rollwright_cli.external.protocol import ExternalPlayer

HOST = "127.0.0.1"
_LONGEST_LINE = 4096


class Listener(ThreadingTCPServer):
    """Answers each connection in a thread of its own."""

    allow_reuse_address = True
    daemon_threads = True

    player: ExternalPlayer
    """Set before serving: the port is taken first, as the AI can be slow to start."""

    def __init__(self, port: int, complain: Callable[[str], None]) -> None:
        super().__init__((HOST, port), BaseRequestHandler)
        self._complain = complain

    def finish_request(self, request: Any, client_address: Any) -> None:
        with suppress(ConnectionError):
            self._converse(request)

    def _converse(self, connection: socket) -> None:
        waiting = b""
        while received := connection.recv(_LONGEST_LINE):
            waiting += received
            while b"\n" in waiting:
                raw, _, waiting = waiting.partition(b"\n")
                line = raw.decode(errors="replace").strip("\0 \t\r")
                if line.lower() in ("exit", "quit"):
                    return
                # GNU Backgammon sends each line with the zero that ends its string.
                self._send(connection, self.player.reply(line, waiting.startswith(b"\0")))
            if len(waiting) > _LONGEST_LINE:
                self._send(connection, f"Error: a line has {_LONGEST_LINE} bytes at most")
                return

    def _send(self, connection: socket, reply: str) -> None:
        if reply.startswith("Error:"):
            self._complain(reply)
        connection.sendall(f"{reply}\n".encode())

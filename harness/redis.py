"""A real Redis, from the `redis-server` on PATH."""

import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from typing import Self

import redis

PASSWORD = "not-for-any-log"


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class RedisProcess:
    """Has a password, stores nothing, and keeps its address over `stop` and `start`."""

    def __init__(self, options: Sequence[str] = (), *, port: int = 0) -> None:
        self.port = port or free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.command = ["redis-server", "--port", str(self.port), "--save", ""]
        self.command += ["--requirepass", PASSWORD, *options]
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def client(self) -> redis.Redis:
        return redis.Redis.from_url(self.url, decode_responses=True, socket_timeout=5)

    def launch(self) -> None:
        self.process = subprocess.Popen(
            [*self.command, "--bind", "127.0.0.1"],
            stdout=subprocess.DEVNULL,
            cwd=tempfile.gettempdir(),
        )

    def start(self) -> None:
        self.launch()
        give_up = time.monotonic() + 30
        with self.client() as client:
            while True:
                try:
                    client.ping()
                    return
                except redis.ConnectionError:
                    if time.monotonic() > give_up:
                        self.stop()
                        raise
                    time.sleep(0.02)

    def stop(self) -> None:
        """Kill it, with all that it holds."""
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None

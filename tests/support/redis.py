"""A real Redis: in a container where Docker answers, else `redis-server` on PATH."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import cache

import docker
import pytest
import redis

IMAGE = os.environ.get("ROLLWRIGHT_TEST_REDIS_IMAGE", "redis:7.4-alpine")
PASSWORD = "not-for-any-log"


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@cache
def docker_answers() -> bool:
    try:
        return bool(docker.from_env(timeout=5).ping())
    except (docker.errors.DockerException, OSError):
        return False


class RedisServer:
    """Has a password, stores nothing, and keeps its address over `stop` and `start`."""

    def __init__(
        self, options: Sequence[str] = (), *, port: int = 0, container: bool | None = None
    ) -> None:
        self.in_container = docker_answers() if container is None else container
        if not self.in_container and not shutil.which("redis-server"):
            pytest.skip("needs Redis: Docker does not answer, and redis-server is not on PATH")
        self.port = port or free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self._command = ["redis-server", "--port", str(self.port), "--save", ""]
        self._command += ["--requirepass", PASSWORD, *options]
        self._container = None
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "RedisServer":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def client(self) -> redis.Redis:
        return redis.Redis.from_url(self.url, decode_responses=True, socket_timeout=5)

    def start(self) -> None:
        if self.in_container:
            from testcontainers.core.container import DockerContainer

            self._container = DockerContainer(IMAGE, command=self._command)
            self._container.ports[str(self.port)] = ("127.0.0.1", self.port)
            self._container.start()
        else:
            self.process = subprocess.Popen(
                [*self._command, "--bind", "127.0.0.1"],
                stdout=subprocess.DEVNULL,
                cwd=tempfile.gettempdir(),
            )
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
        if self._container:
            self._container.stop()
        if self.process:
            self.process.kill()
            self.process.wait()
        self._container = self.process = None

    def restart(self) -> None:
        self.stop()
        self.start()


@pytest.fixture(scope="session")
def redis_url() -> Iterator[str]:
    """One Redis for the whole run: keep tests apart with a key prefix."""
    with RedisServer() as server:
        yield server.url


@pytest.fixture
def redis_server() -> Iterator[RedisServer]:
    """A Redis that the test may stop and start."""
    with RedisServer() as server:
        yield server

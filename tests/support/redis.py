"""A real Redis: in a container where Docker answers, else `redis-server` on PATH."""

import os
import shutil
from collections.abc import Iterator, Sequence
from functools import cache

import docker
import pytest

from harness.redis import PASSWORD as PASSWORD
from harness.redis import RedisProcess
from harness.redis import free_port as free_port

IMAGE = os.environ.get("ROLLWRIGHT_TEST_REDIS_IMAGE", "redis:7.4-alpine")


@cache
def docker_answers() -> bool:
    try:
        return bool(docker.from_env(timeout=5).ping())
    except (docker.errors.DockerException, OSError):
        return False


class RedisServer(RedisProcess):
    def __init__(
        self, options: Sequence[str] = (), *, port: int = 0, container: bool | None = None
    ) -> None:
        super().__init__(options, port=port)
        self.in_container = docker_answers() if container is None else container
        if not self.in_container and not shutil.which("redis-server"):
            pytest.skip("needs Redis: Docker does not answer, and redis-server is not on PATH")
        self._container = None

    def launch(self) -> None:
        if not self.in_container:
            super().launch()
            return
        from testcontainers.core.container import DockerContainer

        self._container = DockerContainer(IMAGE, command=self.command)
        self._container.ports[str(self.port)] = ("127.0.0.1", self.port)
        self._container.start()

    def stop(self) -> None:
        if self._container:
            self._container.stop()
        self._container = None
        super().stop()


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

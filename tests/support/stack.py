"""The Compose stack of deploy/, built and started through testcontainers."""

import contextlib
import os
import secrets
import subprocess
from collections.abc import Iterator
from pathlib import Path

import docker
from docker.models.containers import Container
from prometheus_client.parser import text_string_to_metric_families
from testcontainers.compose import DockerCompose

from harness.redis import free_port
from rollwright import Client
from tests.support.certificates import make_certificate

DEPLOY = Path(__file__).parents[2] / "deploy"
PREBUILT = os.environ.get("ROLLWRIGHT_TEST_IMAGE")
"""An image to test, in place of building one from the checkout."""
IMAGE = PREBUILT or "rollwright:test"
RATE_LIMIT = 20

_FETCH = "import sys, urllib.request as u; print(u.urlopen(sys.argv[1]).read().decode())"


def build_image() -> None:
    if not PREBUILT:
        command = ["docker", "compose", "build", "engine"]
        subprocess.run(
            command, cwd=DEPLOY, env=os.environ | {"ROLLWRIGHT_IMAGE": IMAGE}, check=True
        )


class Stack:
    """On free loopback ports, under a project name of its own."""

    def __init__(self, folder: Path) -> None:
        self.project = f"rollwright-test-{secrets.token_hex(3)}"
        self.api_key = secrets.token_hex(16)
        self.certificate, key = make_certificate(folder, "IP:127.0.0.1")
        for name, text in {
            "tls.pem": self.certificate.read_text() + key.read_text(),
            "api-keys": f"{self.api_key} name=acme",
        }.items():
            (folder / name).write_text(text)
            (folder / name).chmod(0o644)
        grpc_port, http_port, tls_port = free_port(), free_port(), free_port()
        self.address = f"127.0.0.1:{grpc_port}"
        self.url = f"http://127.0.0.1:{http_port}"
        self.tls_address = f"127.0.0.1:{tls_port}"
        self.ipv6_prefix = f"fd00:{secrets.token_hex(2)}:{secrets.token_hex(2)}"
        self._env_file = folder / "stack.env"
        self._env_file.write_text(
            f"COMPOSE_PROJECT_NAME={self.project}\n"
            f"ROLLWRIGHT_IMAGE={IMAGE}\n"
            "ROLLWRIGHT_LOG_LEVEL=warning\n"
            f"ROLLWRIGHT_GRPC_PORT={grpc_port}\n"
            f"ROLLWRIGHT_HTTP_PORT={http_port}\n"
            f"ROLLWRIGHT_TLS_PORT={self.tls_address}\n"
            f"ROLLWRIGHT_RATE_LIMIT={RATE_LIMIT}\n"
            f"ROLLWRIGHT_SECRETS={folder}\n"
            f"ROLLWRIGHT_IPV6_SUBNET={self.ipv6_prefix}::/48\n"
        )
        self._docker = docker.from_env()
        self.compose = self._compose("compose.yaml")

    def _compose(self, *files: str) -> DockerCompose:
        return DockerCompose(DEPLOY, list(files), env_file=str(self._env_file))

    def go_public(self) -> None:
        self.run("down", "--timeout", "0")  # A network cannot gain IPv6 while it is in use.
        self.compose = self._compose("compose.yaml", "compose.public.yaml", "compose.ipv6.yaml")
        self.compose.start()

    def run(self, *arguments: str) -> str:
        """Any `docker compose` command; returns its output."""
        command = [*self.compose.docker_compose_command(), *arguments]
        done = subprocess.run(command, cwd=DEPLOY, capture_output=True, text=True, timeout=200)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def containers(self, service: str) -> list[Container]:
        labels = [f"com.docker.compose.project={self.project}"]
        labels += [f"com.docker.compose.service={service}"]
        found = self._docker.containers.list(filters={"label": labels})
        return sorted(found, key=lambda container: container.name)

    def client(self, **options) -> Client:
        return Client(self.address, **options)


@contextlib.contextmanager
def running_stack(folder: Path) -> Iterator[Stack]:
    build_image()
    stack = Stack(folder)
    try:
        stack.compose.start()
        yield stack
    except subprocess.CalledProcessError:
        print(stack.run("logs", "--tail", "40"))
        raise
    finally:
        stack.run("down", "--volumes", "--timeout", "0")


def inside(container: Container, *command: str) -> str:
    status, output = container.exec_run(command)
    assert status == 0, output
    return output.decode()


def samples(engine: Container) -> list:
    page = inside(engine, "python3", "-c", _FETCH, "http://127.0.0.1:9090/metrics")
    return [sample for family in text_string_to_metric_families(page) for sample in family.samples]


def metric(engine: Container, name: str, **labels: str) -> float:
    found = [s for s in samples(engine) if s.name == name and labels.items() <= s.labels.items()]
    return sum(sample.value for sample in found)

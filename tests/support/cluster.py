"""The Helm chart of deploy/, in a throw-away one-node cluster."""

import json
import os
import secrets
import subprocess
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from harness.http import fetch
from rollwright import Client
from tests.support.stack import DEPLOY, IMAGE

CHART = DEPLOY / "helm"
HAPROXY_IMAGE = "rollwright-haproxy:test"
REDIS_IMAGE = os.environ.get("ROLLWRIGHT_REDIS_IMAGE", "redis:7.4-alpine")

# Two cores hold every pod twice over.
_SMALL = {"resources": {"requests": {"cpu": "10m"}}}
_LIGHT_LOAD = ["--rate=20", "--duration=5", "--mix=rules=1,5=1", "--deadline=20", "--json"]
VALUES = {
    "image": IMAGE,
    "imagePullPolicy": "Never",
    "secrets": {"apiKeys": "keys"},
    "service": {"type": "NodePort"},
    "env": {"ROLLWRIGHT_LOG_LEVEL": "warning", "A_LARGE_NUMBER": 2_000_000},
    "engine": {"minReadySeconds": 3, **_SMALL},
    "worker": _SMALL,
    "proxy": {"image": HAPROXY_IMAGE, **_SMALL},
    "redis": {"image": REDIS_IMAGE, **_SMALL},
    "load": {"args": _LIGHT_LOAD, **_SMALL},
}


def run(*command: object, stdin: str | None = None) -> str:
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def load_images() -> None:
    base = os.environ.get("ROLLWRIGHT_HAPROXY_IMAGE", "haproxy:3.0")
    # Whatever stands in for the official image must have its stop signal.
    run("docker", "build", "--tag", HAPROXY_IMAGE, "-", stdin=f"FROM {base}\nSTOPSIGNAL SIGUSR1")
    for image in (IMAGE, HAPROXY_IMAGE, REDIS_IMAGE):
        run("load-image", image)


class Release:
    """Named `rollwright`, in a namespace of its own that admits only restricted pods."""

    def __init__(self, folder: Path) -> None:
        self.namespace = f"test-{secrets.token_hex(3)}"
        self.api_key = secrets.token_hex(16)
        self._values = folder / "values.json"
        self._values.write_text(json.dumps(VALUES))
        run("kubectl", "create", "namespace", self.namespace)
        restricted = "pod-security.kubernetes.io/enforce=restricted"
        run("kubectl", "label", "namespace", self.namespace, restricted)
        self.put_secret("keys", {"api-keys": f"{self.api_key} name=acme"})

    def kubectl(self, *arguments: object, stdin: str | None = None) -> str:
        return run("kubectl", "--namespace", self.namespace, *arguments, stdin=stdin)

    def helm(self, command: str, *arguments: object) -> str:
        return run("helm", command, "--namespace", self.namespace, "rollwright", *arguments)

    def upgrade(self, *flags: str) -> None:
        self.helm("upgrade", CHART, "--install", "--values", self._values, "--timeout=10m", *flags)

    def put_secret(self, name: str, files: dict[str, str]) -> None:
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}
        self.kubectl("apply", "--filename=-", stdin=json.dumps(secret | {"stringData": files}))

    def get(self, *arguments: str) -> dict:
        return json.loads(self.kubectl("get", *arguments, "--output=json"))

    def pods(self, component: str) -> dict[str, dict]:
        """The status of each, by name, those that are stopping included."""
        found = self.get("pods", f"--selector=app.kubernetes.io/component={component}")["items"]
        return {pod["metadata"]["name"]: pod["status"] for pod in found}

    def settle(self, component: str) -> None:
        self.kubectl("rollout", "status", f"deployment/rollwright-{component}", "--timeout=5m")

    def metric(self, name: str, **labels: str) -> list[float]:
        """Each engine's sum."""
        pages = (
            fetch(f"http://{pod['podIP']}:9090/metrics") for pod in self.pods("engine").values()
        )
        return [
            sum(
                sample.value
                for family in text_string_to_metric_families(page.body.decode())
                for sample in family.samples
                if sample.name == name and labels.items() <= sample.labels.items()
            )
            for page in pages
        ]

    def _node_port(self, name: str) -> str:
        ports = self.get("service/rollwright")["spec"]["ports"]
        return next(f"127.0.0.1:{port['nodePort']}" for port in ports if port["name"] == name)

    @property
    def address(self) -> str:
        return self._node_port("grpc")

    @property
    def url(self) -> str:
        return f"http://{self._node_port('http')}"

    def client(self, **options) -> Client:
        return Client(self.address, **{"api_key": self.api_key, "timeout": 60, **options})

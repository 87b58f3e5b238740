"""Runs the real `rollwright serve`."""

import atexit
import os
import re
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROLLWRIGHT = [sys.executable, "-m", "rollwright_cli"]

# Servers keep a token key in the state folder. Ours share one that is not the user's own.
_STATE = tempfile.TemporaryDirectory(prefix="rollwright-state-")
os.environ["XDG_STATE_HOME"] = _STATE.name
atexit.register(_STATE.cleanup)


def rollwright_of(checkout):
    """The command as another checkout has it, run on our Python and libraries."""
    root = Path(checkout).resolve()
    if not (root / "engine_service").is_dir():
        raise FileNotFoundError(f"{root} is not a checkout of Rollwright")
    path = f"PYTHONPATH={root}:{root}/clients/python/src"
    scripts = tomllib.loads((root / "pyproject.toml").read_text())["project"]["scripts"]
    package = scripts["rollwright"].rpartition(".")[0]
    return ["env", path, "PYTHONDONTWRITEBYTECODE=1", sys.executable, "-P", "-m", package]


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    url: str
    metrics_url: str | None
    log: Path

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        return stop(self.process)


def stop(process):
    process.terminate()
    try:
        return process.wait(30)
    finally:
        process.kill()


def eventually(condition, seconds=240):
    """Wait for `condition()` to be true. The limit allows for a first compile on a busy machine."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never came true"
        time.sleep(0.05)
    return value


def clean_environment(**variables):
    """Ours, less any setting that would point a command at someone's real services."""
    ours = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ROLLWRIGHT_", "OTEL_")) or name == "ROLLWRIGHT_CACHE_DIR"
    }
    return ours | variables


@contextmanager
def running_server(*flags, command=ROLLWRIGHT, cwd=None, **variables):
    """A server on free ports with one local worker, unless `flags` say otherwise."""
    defaults = ["--grpc-port", "0", "--http-port", "0", "--workers", "1"]
    with (
        tempfile.NamedTemporaryFile(suffix=".log") as log,
        subprocess.Popen(
            [*command, "serve", *defaults, *map(str, flags)],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            cwd=cwd,
            env=clean_environment(**variables),
        ) as process,
    ):
        try:
            line = process.stdout.readline()
            found = re.search(r"gRPC on (\S+), HTTP on (\S+?)(?:, metrics on (\S+))?$", line)
            assert found, f"the server did not start: {line}{Path(log.name).read_text()}"
            yield Server(process, *found.groups(), Path(log.name))
        finally:
            stop(process)

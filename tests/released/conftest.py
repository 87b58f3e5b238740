"""The last release, installed from git's history with the dependencies that it locked."""

import io
import json
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness.http import fetch
from harness.servers import clean_environment, eventually, running_server

RELEASES = ("6d4d838", "4e67123")
RELEASE = RELEASES[-1]
ROOT = Path(__file__).parents[2]
KEY_FILE = ROOT / "tests/golden/token.key"
PROGRAMS = Path(__file__).with_name("programs")


def unpack(release, folder):
    archive = subprocess.run(["git", "archive", release], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs a clone with commit {release} in its history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@dataclass(frozen=True)
class Version:
    source: Path
    scripts: Path

    @property
    def rollwright(self):
        return [str(self.scripts / "rollwright")]

    def run(self, *command):
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, env=clean_environment()
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def command(self, *arguments):
        return self.run(*self.rollwright, *arguments)

    def python(self, *arguments):
        return self.run(self.scripts / "python", *arguments)

    def program(self, name, *arguments):
        """Run one of programs/, and return the JSON that it prints."""
        return json.loads(self.python(PROGRAMS / name, *arguments))


@pytest.fixture(scope="session")
def new():
    return Version(ROOT, Path(sys.executable).parent)


@pytest.fixture(scope="session")
def old(new):
    folder = ROOT / ".tools" / f"released-{RELEASE}"
    old = Version(folder / "source", folder / "venv/bin")
    if not (folder / "installed").exists():
        unpack(RELEASE, old.source)
        new.python("-m", "venv", "--clear", "--without-pip", folder / "venv")
        uv = ["-m", "uv", "pip", "install", "--system-certs", "--python", folder / "venv"]
        new.python(*uv, "--constraint", old.source / "requirements.lock", old.source)
        (folder / "installed").touch()
    return old


def serving(version):
    """With one key, so that both give the same tokens."""
    flags = "--metrics-port", 0, "--token-key-file", KEY_FILE
    with running_server(*flags, command=version.rollwright) as server:
        eventually(lambda: fetch(f"{server.url}/healthz/ai").status == 200, 600)
        yield server


@pytest.fixture(scope="session")
def old_server(old):
    yield from serving(old)


@pytest.fixture(scope="session")
def new_server(new):
    yield from serving(new)

"""The packages as users get them: built, installed and run outside the checkout."""

import re
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from harness.servers import running_server
from harness.workers import running_worker
from rollwright import Client, Ending
from tests.support.calls import fetch, play_out

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]

ROOT = Path(__file__).parents[2]
GAMES = [{"backgammon": {}}, *({"tandem": {"players": players}} for players in (2, 3, 4))]
PIP = ("pip", "--python", "venv", "install", "--no-compile")
UV = ("uv", "pip", "install", "--python", "./venv", "--system-certs")


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_of(project, folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, project)
    (wheel,) = folder.glob("*.whl")
    return wheel


def install(what, folder, installer=PIP):
    """Into a new environment, with whatever versions of its dependencies are picked today."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    run(sys.executable, "-m", *installer, what, cwd=folder)
    return folder / "venv/bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return wheel_of(ROOT, tmp_path_factory.mktemp("built"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def rollwright(request, wheel, tmp_path_factory):
    source, installer = (wheel, PIP) if request.param == "wheel" else (f"git+{ROOT.as_uri()}", UV)
    return install(source, tmp_path_factory.mktemp(request.param), installer) / "rollwright"


@pytest.mark.parametrize("with_redis", [False, True])
def test_an_installed_server_plays_every_game(rollwright, with_redis, redis_url, tmp_path):
    flags = []
    with ExitStack() as stack:
        if with_redis:
            prefix = ["--key-prefix", f"{tmp_path.name}:"]
            stack.enter_context(running_worker(redis_url, *prefix, program=[str(rollwright)]))
            flags = ["--redis-url", redis_url, *prefix]
        server = stack.enter_context(running_server(*flags, command=[rollwright], cwd=tmp_path))
        client = stack.enter_context(Client(server.address, timeout=240))
        for options in GAMES:
            game = client.new_game(**options, seed=1).game
            game = play_out(client, client.choose_move(game.state, level=7, apply=True).game)
            assert game.result.ending == Ending.ENDING_FINISHED
        assert [fetch(server.url + path).status for path in ("/", "/openapi.json")] == [200, 200]


def test_the_readmes_library_example_runs_from_an_install(rollwright, tmp_path):
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    (example,) = [code for code in examples if "import rollwright_core" in code]
    where, outcome = run(
        rollwright.with_name("python"), "-Ic", f"{example}print(rw.__file__)", cwd=tmp_path
    ).splitlines()[::-1]
    assert re.fullmatch("Player [01] wins", outcome)
    assert Path(where).is_relative_to(rollwright.parents[1])


def test_the_weights_in_the_wheel_are_under_10_mb(wheel):
    with zipfile.ZipFile(wheel) as archive:
        files = [f for f in archive.infolist() if f.filename.startswith("rollwright_core/")]
    weights = [f for f in files if not f.filename.endswith((".py", ".typed"))]
    assert {Path(f.filename).name for f in weights} >= {"backgammon.weights", "tandem.weights"}
    assert sum(f.file_size for f in weights) < 10e6


def test_the_client_installs_alone_and_plays_its_example(server, tmp_path):
    programs = install(wheel_of(ROOT / "clients/python", tmp_path), tmp_path)
    frozen = run(sys.executable, "-m", "pip", "--python", programs / "python", "freeze")
    installed = {line.split("==")[0].lower() for line in frozen.split("\n")}
    assert "grpcio" in installed
    assert not installed & {"numba", "numpy", "celery", "redis", "uvicorn", "connectrpc"}
    example = ROOT / "clients/python/examples/play.py"
    output = run(programs / "python", example, server.address, cwd=tmp_path)
    assert output.count(" wins ") == 2
    assert "ERROR_REASON_BLOCKED" in output

import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from ai_worker import compilers
from harness.servers import eventually, running_server
from rollwright import Client
from tests.support.calls import fetch

pytest_plugins = ["tests.support.redis"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """One process compiles the AI while the other runs what needs none, so that only one does."""
    first = (
        "tests/core/ai/test_signature.py",
        "tests/core/games/",
        "tests/core/table/",
        "tests/core/records/",
        "tests/service/jobs/",
        "",
    )
    served = {item.path for item in items if "server" in item.fixturenames}

    def place(item):
        folder = [item.nodeid.startswith(path) for path in first].index(True)
        return len(first) - 1 if item.path in served else folder

    if "PYTEST_XDIST_WORKER" in os.environ:
        items.sort(key=place)


def pytest_collection_finish():
    # A full garbage collection of all that is imported would stall some test's event loop.
    gc.freeze()
    # BLAS's threads spin while they wait for a core that the other process has.
    threadpool_limits(1)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"a skip is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def cases():
    """The folder of outside cases, for tests marked `shared`."""
    folder = Path(__file__).parents[2] / "shared" / "cases"
    if not folder.is_dir():
        pytest.skip(f"{folder} is missing")
    return folder


@pytest.fixture(scope="session")
def server():
    """One `rollwright serve` with a local worker, for every test that leaves it as it was."""
    # A server is ready before all has compiled, and many tests have no time to wait for the rest.
    compilers.run([("game", game) for game in compilers.uncompiled_games()])
    # The bound on its queue is in seconds, and a slow machine must not make it refuse a call.
    with running_server("--max-queue-seconds", 60) as server:
        eventually(lambda: fetch(f"{server.url}/healthz/ai").status == 200)
        yield server


@pytest.fixture(scope="session")
def client(server):
    with Client(server.address, timeout=240) as client:
        yield client

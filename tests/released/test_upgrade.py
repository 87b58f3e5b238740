"""A fleet is upgraded from the release as docs/queue.md says: new workers first, old ones last."""

from contextlib import ExitStack

import pytest

from harness.http import fetch
from harness.servers import eventually, running_server
from harness.workers import running_worker
from rollwright import Client
from tests.support.calls import START, refused

pytestmark = [pytest.mark.released, pytest.mark.timeout(900)]

OTHER_VERSION = "workers are of another version"


def assert_answers(engine):
    eventually(lambda: fetch(f"{engine.url}/healthz/ai").status == 200)
    with Client(engine.address, timeout=120, retries=0) as client:
        for _ in range(10):
            assert client.choose_move(START, dice=(3, 1), level=6).move.notation == "8/5 6/5"


def assert_sees_only_the_other_format(engine):
    eventually(lambda: OTHER_VERSION in fetch(f"{engine.url}/healthz/ai").body.decode(), 60)
    assert fetch(f"{engine.url}/healthz/ai").status == 503
    with Client(engine.address, timeout=120, retries=0) as client:
        with refused("NO_WORKERS", OTHER_VERSION, "UNAVAILABLE"):
            client.choose_move(START, dice=(3, 1))
        assert len(client.legal_moves(START, dice=(3, 1)).moves) == 16


def test_each_engine_uses_only_workers_of_its_own_job_format(old, new, redis_server):
    url = redis_server.url
    with ExitStack() as fleet:
        old_engine, new_engine = (
            fleet.enter_context(running_server("--redis-url", url, command=version.rollwright))
            for version in (old, new)
        )
        old_worker = fleet.enter_context(running_worker(url, program=old.rollwright))
        assert_answers(old_engine)
        assert_sees_only_the_other_format(new_engine)

        new_worker = fleet.enter_context(running_worker(url, program=new.rollwright))
        assert_answers(new_engine)
        assert_answers(old_engine)

        old_worker.kill()
        assert_sees_only_the_other_format(old_engine)
        assert_answers(new_engine)
        assert "Traceback" not in old_worker.log() + new_worker.log()

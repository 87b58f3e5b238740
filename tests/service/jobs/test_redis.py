"""What is in Redis, and how a wrong set-up is reported."""

import asyncio
import base64
import json
import pickle
import re
import subprocess
import time
from pathlib import Path

import pytest

from engine_service.jobs import broker, task_message
from engine_service.jobs.celery import CeleryCarrier
from engine_service.jobs.contract import CarrierError, Share, Trouble
from engine_service.jobs.scheduler import Terms
from engine_service.jobs.wire import FORMAT, Job, Lane
from harness.servers import eventually
from tests.support.carriers import (
    ask,
    ask_soon,
    celery_carrier,
    gist,
    new_prefix,
    scripted_worker,
    until,
)
from tests.support.certificates import make_certificate
from tests.support.redis import PASSWORD, RedisServer, free_port
from tests.support.scripted import COMMAND, question, tries

PREFIX = "ours:"


@pytest.fixture(scope="module")
def fleet():
    with (
        RedisServer() as server,
        scripted_worker(server.url, PREFIX, "--log-level", "debug") as worker,
    ):
        yield server, worker


@pytest.fixture
async def carrier(fleet):
    async with celery_carrier(fleet[0].url, PREFIX) as carrier:
        yield carrier


async def test_every_key_has_the_prefix_and_expires(fleet, carrier, tmp_path):
    held = question(diary=tmp_path / "diary", awaits=tmp_path / "key")
    calls = [ask_soon(carrier, held)]
    await until(lambda: tries(tmp_path / "diary"))
    calls += [ask_soon(carrier, question()), ask_soon(carrier, question(), bulk=True)]
    await until(lambda: carrier.backlog().jobs == 2)
    assert carrier.backlog().oldest_seconds > 0
    with fleet[0].client() as redis:
        lives = {key: redis.ttl(key) for key in redis.scan_iter()}
        await carrier.close()  # So that the reports stay unread
        (tmp_path / "key").touch()
        await until(lambda: not redis.exists(f"ours:ledger.v{FORMAT}"))
        lives |= {key: redis.ttl(key) for key in redis.scan_iter()}
    await asyncio.gather(*calls)
    kinds = {key.split(".")[0].removeprefix(PREFIX) for key in lives}
    assert kinds == {"jobs", "ledger", "totals", "workers", "replies"}
    assert all(key.startswith(PREFIX) and life > 0 for key, life in lives.items())


async def test_the_queue_is_bounded_across_servers_and_a_flood_spares_redis(
    fleet, carrier, tmp_path
):
    held = question(level=8, diary=tmp_path / "diary", awaits=tmp_path / "key")
    calls = [ask_soon(carrier, held) for _ in range(5)]
    async with celery_carrier(fleet[0].url, PREFIX) as other:
        await until(lambda: other.backlog().jobs == 4)
        assert gist(await ask(other, question())) == [Trouble.QUEUE_FULL]
        with fleet[0].client() as redis:
            redis.config_resetstat()
            for _ in range(200):
                assert gist(await ask(other, question())) == [Trouble.QUEUE_FULL]
            assert redis.info("commandstats").get("cmdstat_evalsha", {"calls": 0})["calls"] < 100
        (tmp_path / "key").touch()
        await asyncio.gather(*calls)
        await asyncio.sleep(0.06)
        assert gist(await ask(other, question())) == ["move"]


async def test_reports_that_piled_up_behind_a_busy_loop_are_read_together(fleet, carrier, tmp_path):
    calls = [ask_soon(carrier, question(awaits=tmp_path / "key", level=7)) for _ in range(40)]
    await until(lambda: carrier.backlog().jobs == 39)
    with fleet[0].client() as redis:
        redis.config_resetstat()
        (tmp_path / "key").touch()
        eventually(lambda: not redis.exists(f"ours:ledger.v{FORMAT}"), 30)  # This blocks the loop.
        assert [gist(await call) for call in calls] == [["move"]] * 40
        assert redis.info("commandstats")["cmdstat_blpop"]["calls"] < 10


async def test_waiting_moves_share_tasks_and_each_caller_gets_their_own(fleet, carrier, tmp_path):
    held = ask_soon(carrier, question(diary=tmp_path / "diary", awaits=tmp_path / "key", level=7))
    await until(lambda: tries(tmp_path / "diary"))
    names = [str(number) for number in range(40)]
    calls = [ask_soon(carrier, question(name)) for name in names]
    await until(lambda: carrier.backlog().work_seconds > 0.025 + 40 * 0.001)
    # Each is first taken for 1 ms, and a task holds up to 5 ms of them.
    assert carrier.backlog().jobs <= 11
    calls.pop().cancel()
    (tmp_path / "key").touch()
    assert [gist(await call)[0] for call in calls] == names[:-1]
    await held


async def test_a_move_that_kills_its_worker_spares_those_that_shared_its_task(carrier):
    questions = question("a"), question(then="die"), question("b")
    calls = [ask_soon(carrier, one, seconds=90) for one in questions]
    assert [gist(await call)[0] for call in calls] == ["a", Trouble.JOB_FAILED, "b"]


async def test_a_hasty_move_does_not_get_a_patient_one_refused(carrier, tmp_path):
    held = question(level=8, diary=tmp_path / "diary", awaits=tmp_path / "key")
    calls = [ask_soon(carrier, held) for _ in range(4)]
    await until(lambda: carrier.backlog().jobs == 3)
    hasty, patient = (ask_soon(carrier, question(), seconds=seconds) for seconds in (3, 30))
    assert gist(await hasty) == [Trouble.QUEUE_FULL]
    (tmp_path / "key").touch()
    assert gist(await patient) == ["move"]
    await asyncio.gather(*calls)


async def test_a_share_holds_across_engines(fleet, carrier):
    share = Share("acme", 0.005)
    assert gist(await ask(carrier, question(level=8), share=share)) == ["move"]
    async with celery_carrier(fleet[0].url, PREFIX) as other:
        assert gist(await ask(other, question(), share=share)) == [Trouble.SHARE_USED]
    with fleet[0].client() as redis:
        assert redis.ttl("ours:shares") > 0
        redis.delete("ours:shares")


async def test_a_worker_reports_what_celery_cost_it(carrier):
    job = Job("id", 30.0, (question(),))
    result = await (await carrier.submit(job, Terms(Lane.QUICK, 0.01, None, None, None, print)))
    assert 0 < result.overhead <= 0.005


async def test_a_full_redis_shows_before_any_call_fails_and_passes(fleet, carrier):
    with fleet[0].client() as redis:
        redis.config_set("maxmemory", 1)
        try:
            await until(lambda: carrier.backlog().redis_full)
            assert await ask(carrier, question()) == [carrier.trouble()]
            assert carrier.trouble().message == "the AI's queue, Redis, is out of memory"
        finally:
            redis.config_set("maxmemory", 0)
    await until(lambda: not carrier.trouble())
    assert gist(await ask(carrier, question())) == ["move"]


async def test_the_documented_rights_are_enough(redis_server, tmp_path):
    page = (Path(__file__).parents[3] / "docs/operations.md").read_text()
    url = f"redis://rollwright:PASSWORD@127.0.0.1:{redis_server.port}/1"
    with redis_server.client() as redis:
        redis.execute_command(*re.search(r"ACL SETUSER[^`]+", page)[0].split())
        with scripted_worker(url, "rollwright:"):
            async with celery_carrier(url, "rollwright:") as carrier:
                held = question(diary=tmp_path / "diary", awaits=tmp_path / "key")
                call = ask_soon(carrier, held, share=Share("acme", 1))
                await until(lambda: tries(tmp_path / "diary"))
                cancelled = ask_soon(carrier, question())
                await until(lambda: carrier.backlog().jobs == 1)
                cancelled.cancel()
                await until(lambda: carrier.backlog().jobs == 0)
                (tmp_path / "key").touch()
                assert gist(await call) == ["move"]
        # redis-py introduces itself with CLIENT, and goes on if it may not.
        assert {entry["object"].partition("|")[0] for entry in redis.acl_log()} <= {"client"}


@pytest.mark.parametrize("command", ["time", "lpush", "blpop"])
async def test_an_engine_that_lacks_a_right_says_so_at_start(fleet, command):
    with fleet[0].client() as redis:
        redis.execute_command(f"ACL SETUSER engine reset on >secret ~* +@all -{command}")
    url = f"redis://engine:secret@127.0.0.1:{fleet[0].port}"
    with pytest.raises(CarrierError, match=r"no permissions|can't run this command"):
        await CeleryCarrier(url, PREFIX, 2.0).start()


@pytest.mark.parametrize("skew", [-3600, 3600])
async def test_a_server_whose_clock_is_wrong_gets_full_answers(carrier, monkeypatch, skew):
    true_time = time.time
    monkeypatch.setattr(time, "time", lambda: true_time() + skew)
    (answer,) = await ask(carrier, question(seconds=0.01))
    assert not answer.cut_short


class Toucher:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


async def test_nothing_is_unpickled_and_rubbish_stops_nobody(fleet, carrier, tmp_path):
    pickled = pickle.dumps(([Toucher(tmp_path / "unpickled")], {}, {}))
    message = {
        "headers": {"task": task_message.TASK, "id": "1"},
        "body": base64.b64encode(pickled).decode(),
        "content-type": "application/x-python-serialize",
        "content-encoding": "binary",
        "properties": {"delivery_tag": "1", "delivery_info": {}, "body_encoding": "base64"},
    }
    keys = broker.RedisKeys(PREFIX)
    with fleet[0].client() as redis:
        redis.lpush(keys.queue(Lane.QUICK), json.dumps(message), "rubbish")
        redis.lpush(keys.replies(carrier.name), pickled)
    assert gist(await ask(carrier, question())) == ["move"]
    assert "application/x-python-serialize" in fleet[1].log()
    assert not (tmp_path / "unpickled").exists()


async def test_the_request_id_follows_the_job_into_the_workers_log(fleet, carrier):
    await ask(carrier, question())
    entries = [json.loads(line) for line in fleet[1].log().splitlines()]
    assert entries[-1]["request_id"] == "request-7"
    assert PASSWORD not in fleet[1].log()


async def test_workers_under_another_prefix_are_not_seen(fleet):
    async with celery_carrier(fleet[0].url, "theirs:") as carrier:
        assert await ask(carrier, question()) == [carrier.trouble()]
        assert carrier.trouble().message == "no AI worker of this release is running"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:hunter2@127.0.0.1:{closed}", "Connect"),
        ("redis://:hunter2@127.0.0.1:{port}", "invalid username-password"),
        ("redis://127.0.0.1:{port}", "it needs a password"),
        ("redis://:{password}@127.0.0.1:{port}/99", "DB index is out of range"),
        ("redis://:hunter2/x@127.0.0.1:{port}", "must look like"),
        ("redis://127.0.0.1:{port}/zero", "must look like"),
        ("redis://127.0.0.1:{port}?password=hunter2", "only options"),
        ("redis://:hunter2@127.0..1:{port}", "must look like"),
        ("redis://:hunter2\udcff@127.0.0.1:{port}", "must look like"),
        ("rediss://127.0.0.1:{port}?ssl_keyfile=LICENSE", "needs an ssl_certfile"),
        ("rediss://127.0.0.1:{port}?ssl_ca_certs=no/such/file", "cannot read .* ssl_ca_certs"),
        ("rediss://127.0.0.1:{port}?ssl_ca_certs=%00", "cannot read .* ssl_ca_certs"),
    ],
)
async def test_an_unusable_redis_is_one_line_without_the_password(fleet, url, cause):
    url = url.format(port=fleet[0].port, closed=free_port(), password=PASSWORD)
    with pytest.raises(CarrierError, match=cause) as raised:
        await CeleryCarrier(url, PREFIX, 2.0).start()
    assert not any(text in str(raised.value) for text in ("hunter2", PASSWORD, "\n"))


def test_a_worker_without_redis_ends_with_one_line():
    port = free_port()
    command = [*COMMAND, "worker", "--redis-url", f"redis://:hunter2@127.0.0.1:{port}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.startswith(f"Error: cannot use Redis at 127.0.0.1:{port}: ")
    assert "hunter2" not in line


def test_a_prefix_under_which_celery_would_drop_every_job_is_refused(redis_url):
    with scripted_worker(redis_url, "é:", wait=False) as worker:
        assert worker.process.wait(60) == 1
        assert worker.log() == "Error: the key prefix must be ASCII\n"


def test_a_worker_that_is_warming_up_never_has_a_health_file(redis_url):
    with scripted_worker(redis_url, new_prefix(), wait=False, SCRIPTED_WARM_UP="600") as worker:
        # With no pause, so as to see one that is there for a moment.
        while not worker.log():
            assert not any(worker.health_file.exists() for _ in range(10_000))
        assert "Warming up" in worker.log()


@pytest.mark.faults
async def test_a_worker_with_damaged_weights_says_so(redis_url, monkeypatch):
    monkeypatch.setenv("SCRIPTED_START_ERROR", "contact.npz is damaged")
    with scripted_worker(redis_url, new_prefix(), "--log-level", "error", wait=False) as worker:
        assert worker.process.wait(60) == 1
        assert worker.log() == "Error: the AI cannot start: contact.npz is damaged\n"


@pytest.mark.faults
def test_a_worker_whose_celery_cannot_start_gives_up(redis_server):
    with redis_server.client() as redis:
        redis.execute_command("ACL SETUSER default -llen")
    with scripted_worker(redis_server.url, PREFIX, wait=False) as worker:
        assert worker.process.wait(60) == 1
        assert "no permissions" in worker.log()
        assert worker.log().endswith("Error: Celery cannot start: the log above says why\n")


@pytest.mark.faults
async def test_rediss_works_and_checks_the_certificate(tmp_path):
    certificate, key = make_certificate(tmp_path, "IP:127.0.0.1")
    port = free_port()
    options = ["--tls-port", str(port), "--tls-auth-clients", "no"]
    options += ["--tls-cert-file", str(certificate), "--tls-key-file", str(key)]
    url = f"rediss://:{PASSWORD}@127.0.0.1:{port}"
    trusting = f"{url}?ssl_ca_certs={certificate}"
    with RedisServer(options, container=False), scripted_worker(trusting, PREFIX):
        async with celery_carrier(trusting, PREFIX) as carrier:
            assert gist(await ask(carrier, question())) == ["move"]
        for doubtful in (url, trusting.replace("127.0.0.1", "localhost")):
            with pytest.raises(CarrierError, match="certificate verify failed"):
                await CeleryCarrier(doubtful, PREFIX, 2.0).start()

"""Celery workers and Redis are killed, frozen and stopped."""

import asyncio
import os
import signal
import time

import pytest

from engine_service.jobs.broker import HEARTBEAT_SECONDS, PRESUMED_DEAD_SECONDS, RedisKeys
from engine_service.jobs.contract import Trouble
from rollwright_core.questions import Answer
from tests.support.carriers import (
    ask,
    ask_soon,
    celery_carrier,
    gist,
    gone,
    new_prefix,
    scripted_worker,
    until,
)
from tests.support.redis import PASSWORD, RedisServer, free_port
from tests.support.scripted import question, tries

pytestmark = pytest.mark.faults


@pytest.fixture
def prefix():
    return new_prefix()


@pytest.fixture
def diary(tmp_path):
    return tmp_path / "diary"


async def test_a_killed_workers_job_is_answered_by_another_within_ten_seconds(
    redis_url, prefix, diary
):
    with scripted_worker(redis_url, prefix) as one, scripted_worker(redis_url, prefix) as other:
        async with celery_carrier(redis_url, prefix) as carrier:
            call = ask_soon(carrier, question(then="hang once", diary=diary), seconds=10)
            await until(lambda: tries(diary))
            (one if os.getpgid(tries(diary)[0]) == one.process.pid else other).kill()
            assert gist(await call) == ["move"]
            assert len(set(tries(diary))) == 2
            await until(lambda: carrier.backlog().workers == 1)
            await until(lambda: carrier.backlog().work_seconds == 0)


async def test_a_job_given_to_a_frozen_worker_is_answered_by_another(redis_url, prefix):
    with scripted_worker(redis_url, prefix, concurrency=2) as worker:
        async with celery_carrier(redis_url, prefix) as carrier:
            await until(lambda: carrier.backlog().workers == 2)
            worker.children()[0].suspend()
            calls = [ask_soon(carrier, question(seconds=0.1), seconds=10) for _ in range(4)]
            assert [gist(await call) for call in calls] == [["move"]] * 4


async def test_a_worker_that_is_killed_again_and_again_still_counts_as_alive(redis_url, prefix):
    with scripted_worker(redis_url, prefix):
        async with celery_carrier(redis_url, prefix) as carrier:
            start = time.monotonic()
            while time.monotonic() - start < PRESUMED_DEAD_SECONDS + 1:
                assert gist(await ask(carrier, question(then="die"))) == [Trouble.JOB_FAILED]


async def test_a_hung_process_is_ended_and_replaced(redis_url, prefix, diary):
    with scripted_worker(redis_url, prefix):
        async with celery_carrier(redis_url, prefix) as carrier:
            assert gist(await ask(carrier, question(then="hang once", diary=diary))) == ["move"]
            assert gone(tries(diary)[0])


async def test_a_long_wait_in_the_queue_is_not_taken_for_a_lost_job(redis_url, prefix, diary):
    with scripted_worker(redis_url, prefix):
        async with celery_carrier(redis_url, prefix) as carrier:
            calls = [ask_soon(carrier, question(seconds=30, diary=diary)) for _ in range(3)]
            assert [(await call)[0].cut_short for call in calls] == [True] * 3
            await ask(carrier, question())
            assert len(tries(diary)) == 3


async def test_when_the_last_worker_dies_waiting_calls_hear_of_it(redis_url, prefix, diary):
    with scripted_worker(redis_url, prefix) as worker:
        async with celery_carrier(redis_url, prefix) as carrier:
            hang = question(then="hang once", diary=diary)
            calls = [ask_soon(carrier, hang) for _ in range(2)]
            await until(lambda: tries(diary))
            worker.kill()
            assert [gist(await call) for call in calls] == [[Trouble.NO_WORKERS]] * 2


async def test_sigterm_finishes_the_job_in_hand_and_takes_no_other(redis_url, prefix, diary):
    key = diary.with_name("key")
    with scripted_worker(redis_url, prefix) as worker:
        async with celery_carrier(redis_url, prefix) as carrier:
            first = ask_soon(carrier, question(diary=diary, awaits=key))
            await until(lambda: tries(diary))
            second = ask_soon(carrier, question(diary=diary))
            await until(lambda: carrier.backlog().jobs == 1)
            worker.process.terminate()
            await until(carrier.trouble)
            key.touch()
            assert gist(await first) + gist(await second) == ["move", Trouble.NO_WORKERS]
            assert worker.process.wait(30) == 0
            assert len(tries(diary)) == 1
            assert gone(tries(diary)[0])
            assert not worker.health_file.exists()


async def test_a_worker_that_stops_among_others_loses_no_job(redis_url, prefix, caplog):
    with scripted_worker(redis_url, prefix) as leaving, scripted_worker(redis_url, prefix):
        async with celery_carrier(redis_url, prefix) as carrier:
            os.killpg(leaving.process.pid, signal.SIGINT)  # As Ctrl-C does
            while leaving.process.poll() is None:
                await asyncio.sleep(0.3)
                assert gist(await ask(carrier, question())) == ["move"]
        assert leaving.process.returncode == 0
        assert '"level": "info"' in leaving.log()
        assert "Traceback" not in leaving.log()
    assert "died" not in caplog.text


async def test_no_process_outlives_a_supervisor_that_is_killed(redis_url, prefix):
    with scripted_worker(redis_url, prefix, concurrency=2) as worker:
        children = worker.children()
        assert len(children) == 2
        worker.process.kill()
        await until(lambda: all(gone(child.pid) for child in children))


async def test_service_resumes_unaided_after_redis_restarts(redis_server, prefix, diary, caplog):
    with scripted_worker(redis_server.url, prefix, concurrency=2) as worker:
        async with celery_carrier(redis_server.url, prefix) as carrier:
            for key in map(diary.with_name, "ab"):
                call = ask_soon(carrier, question(diary=diary, awaits=key))
                await until(lambda: tries(diary))
                diary.unlink()
                redis_server.stop()
                key.touch()
                assert gist(await call) == [Trouble.BROKER_UNAVAILABLE]
                assert await ask(carrier, question()) == [carrier.trouble()]
                assert carrier.trouble().trouble == Trouble.BROKER_UNAVAILABLE
                await asyncio.sleep(2)
                redis_server.start()
                await until(lambda: carrier.backlog().workers == 2, seconds=20)
                assert gist(await ask(carrier, question())) == ["move"]
        assert PASSWORD not in worker.log() + caplog.text
        assert "Traceback" not in worker.log()
        assert '"critical"' not in worker.log()


async def test_service_resumes_unaided_after_a_failover(prefix):
    """The address passes to a new primary, and the old one keeps its connections as a replica."""
    with (
        RedisServer(container=False) as old,
        old.client() as redis,
        scripted_worker(old.url, prefix) as worker,
    ):
        async with celery_carrier(old.url, prefix) as carrier:
            redis.config_set("port", free_port(), "masterauth", PASSWORD)
            with RedisServer(port=old.port, container=False):
                redis.replicaof("127.0.0.1", old.port)
                await until(lambda: "is back" in worker.log() and not carrier.trouble(), seconds=20)
                assert gist(await ask(carrier, question())) == ["move"]


async def test_an_engine_leaves_a_primary_that_was_demoted_before_its_address_moved(prefix):
    with RedisServer(container=False) as old, old.client() as redis:
        async with celery_carrier(old.url, prefix) as carrier:
            # A job that expires on the replica, where no survey can write it off.
            redis.zadd(RedisKeys(prefix).script_keys[0], {"1:1:engine:1": (time.time() + 1) * 1e6})
            redis.replicaof("127.0.0.1", free_port())
            await until(lambda: carrier.trouble().trouble is Trouble.BROKER_UNAVAILABLE)
            await asyncio.sleep(2)
            redis.config_set("port", free_port())
            with RedisServer(port=old.port, container=False):
                await until(lambda: carrier.trouble().trouble is Trouble.NO_WORKERS, seconds=20)


@pytest.mark.parametrize("command", ["brpop", "rpush"])
async def test_a_worker_that_may_not_take_or_answer_jobs_is_not_healthy(
    redis_server, prefix, command
):
    with redis_server.client() as redis:
        redis.execute_command("ACL SETUSER worker on >secret ~* +@all")
        url = f"redis://worker:secret@127.0.0.1:{redis_server.port}"
        with scripted_worker(url, prefix) as worker:
            async with celery_carrier(redis_server.url, prefix) as carrier:
                redis.execute_command(f"ACL SETUSER worker -{command}")
                await until(carrier.trouble)
                assert carrier.trouble().trouble is Trouble.NO_WORKERS
                assert time.time() - worker.health_file.stat().st_mtime > 2 * HEARTBEAT_SECONDS
                assert worker.log().count('"critical"') < 10  # It is not forked flat out.
                redis.execute_command("ACL SETUSER worker +@all")
                await until(lambda: not carrier.trouble())
                assert gist(await ask(carrier, question())) == ["move"]


@pytest.mark.parametrize("when", ["idle", "searching"])
async def test_the_only_process_is_replaced_if_it_is_frozen(redis_url, prefix, diary, when):
    with scripted_worker(redis_url, prefix) as worker:
        async with celery_carrier(redis_url, prefix) as carrier:
            (frozen,) = worker.children()
            if when == "idle":
                frozen.suspend()
            call = ask_soon(carrier, question(seconds=1, diary=diary))
            if when == "searching":
                await until(lambda: tries(diary))
                frozen.suspend()
            assert gist(await call) == ["move"]
            assert gone(frozen.pid)
            assert "stopped responding" in worker.log()


async def test_a_frozen_redis_is_unavailable_until_it_thaws(prefix):
    with RedisServer(container=False) as server, scripted_worker(server.url, prefix):
        async with celery_carrier(server.url, prefix) as carrier:
            server.process.send_signal(signal.SIGSTOP)
            assert gist(await ask(carrier, question())) == [Trouble.BROKER_UNAVAILABLE]
            await until(carrier.trouble)
            assert await ask(carrier, question()) == [carrier.trouble()]
            await asyncio.sleep(3)
            server.process.send_signal(signal.SIGCONT)
            await until(lambda: not carrier.trouble(), seconds=20)
            assert gist(await ask(carrier, question())) == ["move"]


async def test_a_redis_that_is_out_of_memory_is_unavailable_until_it_has_room(redis_server, prefix):
    with scripted_worker(redis_server.url, prefix), redis_server.client() as redis:
        async with celery_carrier(redis_server.url, prefix) as carrier:
            redis.config_set("maxmemory", 1)
            assert gist(await ask(carrier, question())) == [Trouble.BROKER_UNAVAILABLE]
            redis.config_set("maxmemory", 0)
            await until(lambda: not carrier.trouble())
            assert gist(await ask(carrier, question())) == ["move"]


async def test_under_ten_times_overload_what_is_admitted_is_answered_in_full(redis_url, prefix):
    with scripted_worker(redis_url, prefix):
        async with celery_carrier(redis_url, prefix) as carrier:
            job = question(seconds=0.1, level=7)
            await ask(carrier, *[job] * 10)
            calls, start = [], time.monotonic()
            for number in range(400):
                await asyncio.sleep(start + number * 0.01 - time.monotonic())
                calls.append(ask_soon(carrier, job, seconds=4))
            flood_seconds = time.monotonic() - start
            results = [(await call)[0] for call in calls]
    admitted = [result for result in results if gist([result]) != [Trouble.QUEUE_FULL]]
    # Ten a second while the flood lasts, and the two seconds of work that the queue may hold.
    assert 32 <= len(admitted) <= 10 * (flood_seconds + 2) + 5
    assert all(isinstance(result, Answer) and not result.cut_short for result in admitted)

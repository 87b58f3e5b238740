"""What we assume of Celery's and kombu's insides. Run these before raising either's upper bound."""

import subprocess
import sys
from importlib.metadata import requires

import pytest
from celery.exceptions import WorkerShutdown
from celery.worker import state
from msgspec import json
from packaging.requirements import Requirement
from packaging.version import Version
from redis import Redis

from ai_worker import celery_internals
from ai_worker.celery_app import make_app
from engine_service.jobs.broker import RedisKeys
from engine_service.jobs.redis_address import Address
from engine_service.jobs.task_message import QUEUE, TASK, task_message
from engine_service.jobs.wire import Job, Lane, Task, Ticket
from tests.support.carriers import new_prefix
from tests.support.scripted import question


@pytest.mark.filterwarnings("ignore")
def test_kombu_reads_our_messages_lowest_lane_first(redis_url):
    keys, job = RedisKeys(new_prefix()), Job('0 \0 "queued":0', 1.5, (question(),))
    tasks = [Task(Ticket("00ff", 10, lane, 0.0), (job,)) for lane in Lane]
    with Redis.from_url(redis_url) as redis:
        for task in reversed(tasks):
            redis.lpush(keys.queue(task.ticket.lane), task_message(task).stamped(1234))
    with make_app(Address(redis_url), keys.prefix).connection_for_read() as connection:
        for task in tasks:
            message = connection.default_channel.basic_get(QUEUE, no_ack=True)
            assert message.headers == {"queued": 1234, "task": TASK, "id": "00ff-10"}
            (text,), _, _ = message.decode()
            assert json.decode(text, type=Task) == task


def test_draining_stops_celerys_loop(monkeypatch):
    monkeypatch.setattr(state, "should_stop", None)
    state.maybe_shutdown()
    celery_internals.drain()
    with pytest.raises(WorkerShutdown):
        state.maybe_shutdown()


def test_a_plain_server_imports_no_celery_redis_or_trace_exporter():
    program = """
import sys
from rollwright_cli.commands import options, serve
from engine_service.server import process, settings
assert options.usable_cores() >= 1
process._carrier(settings.Settings())
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "engine_service.jobs.local" in loaded
    assert not {"celery", "kombu", "redis", "opentelemetry.sdk"} & set(loaded)


def test_we_allow_no_later_redis_than_kombu_does():
    def upper_bounds(package):
        needs = [need for need in map(Requirement, requires(package)) if need.name == "redis"]
        return {Version(s.version) for need in needs for s in need.specifier if s.operator == "<"}

    assert max(upper_bounds("rollwright")) <= min(upper_bounds("kombu"))

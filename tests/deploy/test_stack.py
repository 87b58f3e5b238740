"""The stack as users start it. The tests share one, and the last ones open it to the public."""

import json
import re
import ssl
import time
import urllib.request
from urllib.error import HTTPError

import grpc
import pytest
from testcontainers.core.container import DockerContainer

from rollwright import Client, InvalidInputError, RollwrightError, UnavailableError
from rollwright.v1 import errors_pb2
from tests.support.calls import fetch, post
from tests.support.redis import docker_answers, free_port
from tests.support.servers import eventually
from tests.support.stack import DEPLOY, IMAGE, RATE_LIMIT, inside, metric, running_stack, samples
from tests.support.traffic import GAMES, Traffic, play

pytestmark = [pytest.mark.containers, pytest.mark.timeout(900)]

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    if not docker_answers():
        pytest.skip("Docker does not answer")
    with running_stack(tmp_path_factory.mktemp("secrets")) as stack:
        yield stack


@pytest.fixture(autouse=True)
def logs_on_failure(stack, request):
    failures = request.session.testsfailed
    yield
    if request.session.testsfailed > failures:
        print(stack.run("logs", "--timestamps", "--tail", "60"))


def calls_seen(stack):
    return [
        metric(e, "rollwright_calls_total", method="ListGames") for e in stack.containers("engine")
    ]


def every_engine_is_used(stack, client):
    before = calls_seen(stack)
    for _ in range(12):
        client.list_games()
    return all(now > then for now, then in zip(calls_seen(stack), before, strict=True))


def workers_seen(stack):
    return metric(stack.containers("engine")[0], "rollwright_workers")


def test_both_games_are_played_through_the_proxy(stack):
    with stack.client(retries=0) as client:
        for options in GAMES:
            play(client, options, seed=1)


def test_http_and_the_board_are_served(stack):
    answer = post(stack, "AiService/ChooseMove", {"state": OPENING}).json
    assert answer["move"]["notation"] == "8/5 6/5"
    assert fetch(f"{stack.url}/").status == fetch(f"{stack.url}/healthz/ai").status == 200


def test_an_error_keeps_its_reason_through_the_proxy(stack):
    with stack.client() as client, pytest.raises(InvalidInputError) as raised:
        client.apply_move(OPENING, "13/12 13/10")
    assert raised.value.reason == errors_pb2.ERROR_REASON_BLOCKED


def test_nothing_was_compiled_after_the_build(stack):
    with stack.client() as client:
        for options in GAMES:
            client.choose_move(client.new_game(**options).game.state, level=8)
    listing = "cd {} && find . -type f | sort | xargs md5sum"
    for container in stack.containers("engine") + stack.containers("worker"):
        level = inside(container, "sh", "-c", "ls /opt/rollwright/kernels | tail -n 1").strip()
        built = inside(container, "sh", "-c", listing.format(f"/opt/rollwright/kernels/{level}"))
        assert ".nbc" in built
        assert inside(container, "sh", "-c", listing.format("/tmp/kernels")) == built


def test_the_image_serves_alone_on_a_lesser_processors_kernels(stack):
    """Read-only, with no /tmp to compile into and no Redis."""
    engine = stack.containers("engine")[0]
    least = inside(engine, "sh", "-c", "ls /opt/rollwright/kernels | head -n 1").strip()
    port = free_port()
    alone = DockerContainer(IMAGE, command="serve --workers 1", read_only=True)
    alone.with_env("ROLLWRIGHT_CPU_LEVEL", least).ports["50051"] = ("127.0.0.1", port)
    with alone, Client(f"127.0.0.1:{port}", timeout=120, retries=100) as client:
        for options in GAMES:
            assert client.choose_move(client.new_game(**options).game.state).candidates


def test_containers_are_confined_and_only_the_proxy_is_published(stack):
    for service in ("redis", "engine", "worker", "proxy"):
        for container in stack.containers(service):
            assert inside(container, "id", "-u") == "10001\n"
            assert container.attrs["HostConfig"]["ReadonlyRootfs"]
            hosts = {port["HostIp"] for ports in container.ports.values() for port in ports or ()}
            assert hosts == ({"127.0.0.1"} if service == "proxy" else set())


def test_redis_has_a_secret_password_and_a_limit_and_evicts_nothing(stack):
    (redis,) = stack.containers("redis")
    password = inside(redis, "cat", "/run/redis/password")
    assert len(password) == 48
    assert b"NOAUTH" in redis.exec_run(["redis-cli", "ping"]).output
    memory = inside(redis, "redis-cli", "-a", password, "info", "memory").split()
    assert {"maxmemory_policy:noeviction", "maxmemory_human:256.00M"} <= set(memory)
    assert password not in stack.run("logs") + stack.run("config")


def test_every_engine_passes_the_proxys_health_checks(stack):
    assert "is DOWN" not in stack.run("logs", "proxy")


def test_the_alerts_name_only_metrics_that_exist(stack):
    named = re.findall(r"rollwright_\w+", (DEPLOY / "prometheus" / "alerts.yml").read_text())
    assert set(named) <= {sample.name for sample in samples(stack.containers("engine")[0])}


def test_the_load_profile_is_one_command(stack):
    light = ["--rate", "10", "--duration", "3", "--mix", "rules=1,5=1", "--deadline", "20"]
    report = stack.run("run", "--rm", "load", *light, "--json")
    assert json.loads(report)["passed"]
    assert "ChooseMove level 5" in report


def test_one_connection_is_balanced_by_call_and_follows_scaling(stack):
    up = ["up", "--wait", "--no-recreate"]
    with stack.client(retries=0) as client, Traffic(stack.address):
        assert every_engine_is_used(stack, client)
        stack.run(*up, "--scale", "engine=3", "--scale", "worker=3")
        assert len(stack.containers("engine")) == workers_seen(stack) == 3
        eventually(lambda: every_engine_is_used(stack, client))
        stack.run(*up)
        assert len(stack.containers("engine")) == workers_seen(stack) == 2


def test_no_game_is_lost_when_a_worker_an_engine_and_redis_are_killed(stack):
    worker, engine, redis = (stack.containers(name)[0] for name in ("worker", "engine", "redis"))
    with Traffic(stack.address) as traffic, stack.client(retries=0) as client:
        worker.kill()
        traffic.flows()
        engine.kill()
        traffic.flows()
        redis.kill()
        eventually(lambda: fetch(f"{stack.url}/healthz/ai").status == 503)
        with pytest.raises(UnavailableError) as raised:
            client.choose_move(OPENING, timeout=1)
        assert raised.value.reason == errors_pb2.ERROR_REASON_BROKER_UNAVAILABLE
        assert len(client.legal_moves(OPENING).moves) == 16
        assert fetch(f"{stack.url}/healthz").status == 200
        redis.start()
        traffic.flows()
        stack.run("up", "--wait", "--no-recreate")
        eventually(lambda: every_engine_is_used(stack, client))


class TestInPublic:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def opened(cls, stack):
        stack.go_public()

    @pytest.fixture(autouse=True)
    def rested(self):
        time.sleep(2)  # For the rate limit to forget the last test

    def connect(self, stack, **options):
        credentials = grpc.ssl_channel_credentials(stack.certificate.read_bytes())
        return Client(stack.tls_address, tls=credentials, **options)

    def post(self, stack, **headers):
        trust = ssl.create_default_context(cafile=stack.certificate)
        url = f"https://{stack.tls_address}/rollwright.v1.EngineService/ListGames"
        request = urllib.request.Request(
            url, b"{}", {"content-type": "application/json", **headers}
        )
        with urllib.request.urlopen(request, timeout=30, context=trust) as response:
            return json.load(response)

    def test_grpc_and_http_share_a_tls_port_and_need_the_key(self, stack):
        with self.connect(stack, api_key=stack.api_key) as client:
            assert client.choose_move(OPENING).move.notation == "8/5 6/5"
        assert len(self.post(stack, authorization=f"Bearer {stack.api_key}")["games"]) == 2
        with self.connect(stack) as client, pytest.raises(RollwrightError) as raised:
            client.list_games()
        assert raised.value.code == grpc.StatusCode.UNAUTHENTICATED
        with pytest.raises(HTTPError, match="401"):
            self.post(stack)

    def test_a_grpc_caller_who_is_too_fast_is_told_when_to_come_back(self, stack):
        answered = []
        with (
            self.connect(stack, api_key=stack.api_key, retries=0) as client,
            pytest.raises(UnavailableError) as raised,
        ):
            answered.extend(client.list_games() for _ in range(50 * RATE_LIMIT))
        assert len(answered) >= RATE_LIMIT
        assert raised.value.code == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert raised.value.reason == errors_pb2.ERROR_REASON_RATE_LIMITED
        assert raised.value.retry_after == 1
        with self.connect(stack, api_key=stack.api_key) as client:
            assert all(client.list_games().games for _ in range(RATE_LIMIT))

    def test_an_http_caller_who_is_too_fast_is_told_when_to_come_back(self, stack):
        key = f"Bearer {stack.api_key}"
        with pytest.raises(HTTPError, match="429") as raised:
            [self.post(stack, authorization=key) for _ in range(50 * RATE_LIMIT)]
        assert raised.value.headers["retry-after"] == "1"
        assert json.load(raised.value)["code"] == "resource_exhausted"

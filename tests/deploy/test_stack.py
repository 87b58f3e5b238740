"""The stack as users start it. The tests share one, and the last ones open it to the public."""

import json
import os
import ssl
import subprocess
import time
import urllib.request
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.error import HTTPError
from urllib.parse import urlsplit

import grpc
import pytest
from testcontainers.core.container import DockerContainer

from harness.http import fetch, post
from harness.redis import free_port
from harness.servers import eventually
from rollwright import Client, InvalidInputError, RollwrightError, UnavailableError
from rollwright.v1 import engine_pb2, errors_pb2
from tests.support.redis import docker_answers
from tests.support.stack import IMAGE, RATE_LIMIT, inside, metric, running_stack
from tests.support.traffic import GAMES, Traffic, play

pytestmark = [pytest.mark.containers, pytest.mark.timeout(900)]

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
GRPC_WEB = "application/grpc-web+proto"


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


def test_the_loopback_port_answers_under_no_strangers_name(stack):
    assert post(stack, "EngineService/ListGames", {}, {"host": "example.org"}).status == 403


def test_an_error_keeps_its_reason_through_the_proxy(stack):
    with stack.client() as client, pytest.raises(InvalidInputError) as raised:
        client.apply_move(OPENING, "13/12 13/10")
    assert raised.value.reason == errors_pb2.ERROR_REASON_BLOCKED


@pytest.mark.parametrize("options", GAMES[1:3])
def test_analysis_streams_and_records_pass_through_the_proxy(stack, options):
    with stack.client(timeout=120) as client:
        state = client.new_game(seed=1, **options).game.state
        best = client.analyse_position(state, include_rolls=True).candidates[0].move
        *_, result = client.rollout(state, moves=[best.notation], trials=36, level=5)
        assert result.candidates[0].trials == 36
        assert "<svg" in client.render_board(state, move=best).svg
        record = client.apply_moves(state, [best]).record
        assert client.replay_record(record).games
        assert list(client.review_record(record))[-1].HasField("summary")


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
    alone = DockerContainer(IMAGE, command="serve --workers 1 --no-seal", read_only=True)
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


def test_a_worker_has_half_the_cpu_weight_of_the_rest(stack):
    shares = {
        service: stack.containers(service)[0].attrs["HostConfig"]["CpuShares"]
        for service in ("worker", "engine", "proxy", "redis")
    }
    assert shares == {"worker": 512, "engine": 1024, "proxy": 1024, "redis": 1024}


def test_hanging_up_on_a_batch_stops_it(stack):
    def total(name, **labels):
        return sum(metric(engine, name, **labels) for engine in stack.containers("engine"))

    with stack.client() as client:
        states = [client.new_game(tandem={}, seed=seed).game.state for seed in range(256)]
    batch = json.dumps({"requests": [{"state": state, "level": 8} for state in states]})
    with closing(HTTPConnection(urlsplit(stack.url).netloc)) as connection:
        path = "/rollwright.v1.AiService/ChooseMoves"
        connection.request("POST", path, batch, {"content-type": "application/json"})
        eventually(lambda: total("rollwright_queue_work_seconds"), 60)
    eventually(lambda: total("rollwright_calls_total", method="ChooseMoves"))
    assert total("rollwright_calls_total", method="ChooseMoves", code="CANCELLED") == 1
    eventually(lambda: not total("rollwright_queue_work_seconds"), 60)
    assert total("rollwright_calls_total", method="ChooseMoves") == 1


def load(stack):
    light = ["--rate", "10", "--duration", "3", "--mix", "rules=1,5=1", "--deadline", "20"]
    report = stack.run("run", "--rm", "load", *light, "--json")
    assert json.loads(report)["passed"]
    assert "ChooseMove level 5" in report


def test_one_connection_is_balanced_by_call_and_follows_scaling_that_a_load_test_keeps(stack):
    up = ["up", "--wait", "--no-recreate"]
    with stack.client(retries=0) as client, Traffic(stack.address):
        assert every_engine_is_used(stack, client)
        stack.run(*up, "--scale", "engine=3", "--scale", "worker=3")
        eventually(lambda: len(stack.containers("engine")) == workers_seen(stack) == 3, 30)
        eventually(lambda: every_engine_is_used(stack, client))
        load(stack)
        assert len(stack.containers("engine")) == len(stack.containers("worker")) == 3
        stack.run(*up)
        eventually(lambda: len(stack.containers("engine")) == workers_seen(stack) == 2, 30)


def test_up_waits_for_engines_that_are_slow_to_come_back(stack):
    def proxy_health():
        return stack.containers("proxy")[0].attrs["State"]["Health"]

    stack.run("stop", "--timeout", "0", "engine")
    eventually(lambda: proxy_health()["FailingStreak"] > 3, 60)
    assert proxy_health()["Status"] == "healthy"
    stack.run("up", "--wait", "--no-recreate")
    with stack.client() as client:
        eventually(lambda: not proxy_health()["FailingStreak"], 30)
        eventually(lambda: every_engine_is_used(stack, client), 30)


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
            client.choose_move(OPENING)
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
    def earlier_token(cls, stack):
        with stack.client() as client:
            token = client.new_game(backgammon={}).game.state
        stack.go_public()
        return token

    def test_tokens_are_sealed_with_a_key_that_outlives_every_container(self, stack, earlier_token):
        assert earlier_token.startswith("rw3_")
        with self.connect(stack, api_key=stack.api_key) as client:
            assert client.get_game(earlier_token).game.state == earlier_token

    @pytest.fixture(autouse=True)
    def rested(self):
        time.sleep(2)  # For the rate limit to forget the last test

    def connect(self, stack, **options):
        credentials = grpc.ssl_channel_credentials(stack.certificate.read_bytes())
        return Client(stack.tls_address, tls=credentials, **options)

    def open(self, stack, body, headers):
        trust = ssl.create_default_context(cafile=stack.certificate)
        url = f"https://{stack.tls_address}/rollwright.v1.EngineService/ListGames"
        request = urllib.request.Request(url, body, headers)
        return urllib.request.urlopen(request, timeout=30, context=trust)

    def post(self, stack, **headers):
        with self.open(stack, b"{}", {"content-type": "application/json", **headers}) as response:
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

    def grpc_web(self, stack):
        """An empty `ListGames`. Returns the response's headers and body."""
        headers = {"content-type": GRPC_WEB, "authorization": f"Bearer {stack.api_key}"}
        with self.open(stack, bytes(5), headers) as response:
            return response.headers, response.read()

    def test_the_load_test_has_the_key(self, stack):
        load(stack)

    def test_grpc_web_is_served_and_is_refused_in_its_own_form(self, stack):
        headers, body = self.grpc_web(stack)
        assert headers["content-type"] == GRPC_WEB
        length = int.from_bytes(body[1:5])
        assert len(engine_pb2.ListGamesResponse.FromString(body[5 : 5 + length]).games) == 2
        assert b"grpc-status:0" in body[5 + length :].replace(b" ", b"")
        answers = (self.grpc_web(stack)[0] for _ in range(50 * RATE_LIMIT))
        refusal = next(headers for headers in answers if headers["grpc-status"] == "8")
        assert refusal["content-type"] == GRPC_WEB
        assert refusal["access-control-allow-origin"] == "*"

    def test_each_ipv6_network_has_a_rate_limit_of_its_own(self, stack):
        """From the host's end of the stack's network: what Docker does before that is untested."""
        if os.geteuid():
            pytest.skip("needs root, to give the stack's bridge more addresses")
        (proxy,) = stack.containers("proxy")
        (network,) = proxy.attrs["NetworkSettings"]["Networks"].values()
        trust = ssl.create_default_context(cafile=stack.certificate)
        trust.check_hostname = False

        def status(connection):
            connection.request("GET", "/healthz")
            response = connection.getresponse()
            response.read()
            return response.status

        callers = []
        for end in ("1::1", "1::2", "2::1"):
            source = f"{stack.ipv6_prefix}:{end}"
            bridge = f"br-{network['NetworkID'][:12]}"
            subprocess.run(["ip", "address", "add", source, "dev", bridge, "nodad"], check=True)
            options = {"context": trust, "source_address": (source, 0), "timeout": 30}
            callers.append(HTTPSConnection(network["GlobalIPv6Address"], 8443, **options))
        hasty, neighbour, stranger = callers
        with closing(hasty), closing(neighbour), closing(stranger):
            refused = Counter()
            for _ in range(RATE_LIMIT // 2):
                assert 429 in (status(hasty) for _ in range(50 * RATE_LIMIT))
                refused.update(c for c in (neighbour, stranger) if status(c) == 429)
        assert refused.keys() == {neighbour}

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
        error = json.load(raised.value)
        assert error["code"] == "resource_exhausted"
        assert error["details"][0]["debug"]["reason"] == "ERROR_REASON_RATE_LIMITED"

import http.client
import json
import logging
from contextlib import closing

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from engine_service.api.routes import AI_SERVICE, SERVICES
from engine_service.server.launch import launch
from engine_service.server.settings import Settings, StartError
from harness.metrics import sample
from harness.servers import eventually, running_server
from harness.workers import running_worker
from rollwright import ChooseMoveRequest, Client
from tests.support.calls import START, fetch, post, refused
from tests.support.redis import PASSWORD

KEY = "second-key"
BEARER = {"authorization": f"Bearer {KEY}"}
ORIGIN = "http://localhost:5173"


@pytest.fixture(scope="module")
def guarded(redis_url, tmp_path_factory):
    """A server set up as for production, with its secrets in files as an editor saved them."""
    folder = tmp_path_factory.mktemp("secrets")
    (folder / "keys").write_text(f"# ours\r\nfirst-key\r\n\r\n {KEY} \r\n", encoding="utf-8-sig")
    (folder / "password").write_text(f"{PASSWORD}\n", encoding="utf-16")
    with running_server(
        *("--api-keys-file", folder / "keys", "--redis-password-file", folder / "password"),
        *("--metrics-port", 0, "--log-level", "debug"),
        ROLLWRIGHT_REDIS_URL=redis_url.replace(f":{PASSWORD}@", ""),
        ROLLWRIGHT_KEY_PREFIX="operating:",
        ROLLWRIGHT_CORS_ORIGINS=f"{ORIGIN}/, https://example.org",
    ) as server:
        yield server


@pytest.fixture
def keyed(guarded):
    with Client(guarded.address, api_key=KEY, retries=0) as client:
        yield client


def health(server, service):
    with grpc.insecure_channel(server.address) as channel:
        status = HealthStub(channel).Check(HealthCheckRequest(service=service)).status
    return status == HealthCheckResponse.SERVING


@pytest.mark.parametrize("key", [None, "wrong", "# ours"])
def test_a_missing_or_wrong_key_is_refused_on_both_transports(guarded, key):
    with Client(guarded.address, api_key=key) as client:
        with refused("UNAUTHENTICATED", "API key", code="UNAUTHENTICATED") as caught:
            client.list_games()
        assert caught.value.facts == {"rule": "wrong_key" if key else "no_key"}
        with refused("UNAUTHENTICATED", "API key", code="UNAUTHENTICATED"):
            next(client.review_record({}))
    reply = post(guarded, "EngineService/ListGames", {}, key and {"authorization": f"Bearer {key}"})
    assert (reply.status, reply.json["code"]) == (401, "unauthenticated")


def test_http_refuses_and_counts_a_caller_with_no_key_before_its_body_is_sent(guarded):
    connection = http.client.HTTPConnection(guarded.url.removeprefix("http://"), timeout=30)
    headers = {"content-type": "application/json", "content-length": 100}
    with closing(connection):
        connection.request("POST", "/rollwright.v1.RecordService/ReadRecord", headers=headers)
        assert connection.getresponse().status == 401
    labels = {"transport": "http", "method": "ReadRecord", "code": "UNAUTHENTICATED"}
    assert sample(guarded, "rollwright_calls_total", **labels) == 1


def test_a_key_opens_both_transports(guarded, keyed):
    assert keyed.list_games().games
    assert post(guarded, "EngineService/ListGames", {}, BEARER).json["games"]


def test_reflection_lists_every_service(guarded):
    with grpc.insecure_channel(guarded.address) as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        assert set(SERVICES) < set(database.get_services())


@pytest.mark.parametrize(
    "symbol", ["AiService", "AiService.ChooseMove", "ChooseMoveRequest.level", "Grade"]
)
def test_reflection_finds_the_file_of_every_kind_of_symbol(guarded, symbol):
    with grpc.insecure_channel(guarded.address) as channel:
        file = ProtoReflectionDescriptorDatabase(channel).FindFileContainingSymbol(
            f"rollwright.v1.{symbol}"
        )
        assert file.name == "rollwright/v1/ai.proto"
        with pytest.raises(KeyError):
            ProtoReflectionDescriptorDatabase(channel).FindFileContainingSymbol(f"{symbol}x")


def test_reflection_answers_as_v1_too(guarded):
    with grpc.insecure_channel(guarded.address) as channel:
        call = channel.stream_stream("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo")
        (reply,) = call(iter([ServerReflectionRequest(list_services="").SerializeToString()]))
    listed = ServerReflectionResponse.FromString(reply).list_services_response.service
    assert set(SERVICES) < {service.name for service in listed}


def test_a_page_of_a_named_origin_may_call_and_read_the_reason(guarded):
    url = f"{guarded.url}/rollwright.v1.EngineService/GetGame"
    asking = {
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization,connect-protocol-version,content-type",
    }
    assert fetch(url, headers={"origin": ORIGIN, **asking}, method="OPTIONS").status == 200
    assert fetch(url, headers={"origin": "http://other", **asking}, method="OPTIONS").status == 400
    reply = post(guarded, "EngineService/GetGame", {}, {"origin": ORIGIN, **BEARER})
    assert reply.headers["access-control-allow-origin"] == ORIGIN
    assert "rollwright-reason" in reply.headers["access-control-expose-headers"]


def test_health_metrics_and_logs_follow_the_ai(guarded, keyed, redis_url):
    assert [health(guarded, name) for name in ("", *SERVICES)] == [True, False, True, True]
    assert [fetch(guarded.url + path).status for path in ("/healthz", "/healthz/ai")] == [200, 503]
    with refused("NO_WORKERS", code="UNAVAILABLE"):
        keyed.choose_move(START, dice=(3, 1))
    with refused("NO_WORKERS", code="UNAVAILABLE"):
        keyed.choose_moves([ChooseMoveRequest(state=START, dice=(3, 1))])
    assert sample(guarded, "rollwright_ai_demand_seconds_total") > 0
    state = keyed.new_game(backgammon={}).game.state

    with running_worker(redis_url, "--key-prefix", "operating:", "--log-level", "debug") as worker:
        eventually(lambda: health(guarded, AI_SERVICE) and sample(guarded, "rollwright_workers"))
        request, headers = {"state": state, "level": 5}, {"x-request-id": "order-17", **BEARER}
        assert post(guarded, "AiService/ChooseMove", request, headers).status == 200
        eventually(lambda: "order-17" in worker.log(), 30)
        logs = guarded.log.read_text() + worker.log()

    assert sample(guarded, "rollwright_calls_total", method="ChooseMove", code="UNAVAILABLE") == 1
    assert sample(guarded, "rollwright_call_seconds_count", method="ChooseMove") == 2
    assert sample(guarded, "rollwright_worker_cpu_seconds_total", game="backgammon", level="5") > 0
    entries = [json.loads(line) for line in guarded.log.read_text().splitlines()]
    assert [e["message"] for e in entries if e.get("request_id") == "order-17"] == ["ChooseMove"]
    assert not [secret for secret in (KEY, PASSWORD, state[4:24]) if secret in logs]


@pytest.mark.parametrize(
    ("host", "keys", "warns"),
    [("0.0.0.0", (), True), ("0.0.0.0", (KEY,), False), ("localhost", (), False)],
)
def test_opening_up_without_keys_is_warned_of(guarded, caplog, host, keys, warns):
    # A taken port ends the start just after the warning, so that nothing is opened.
    taken = int(guarded.address.rpartition(":")[2])
    settings = Settings(host=host, api_keys=keys, no_seal=True, metrics_port=taken)
    with caplog.at_level(logging.WARNING), pytest.raises(StartError, match="in use"):
        launch(settings, print)
    assert ("no API keys" in caplog.text) == warns

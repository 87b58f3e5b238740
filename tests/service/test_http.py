import gzip
import http.client
import json
import struct
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from google.protobuf import json_format
from google.rpc.error_details_pb2 import ErrorInfo

from engine_service.api.limits import MAX_RECORD_REQUEST_BYTES, MAX_REQUEST_BYTES
from engine_service.api.routes import ROUTES
from rollwright.v1.ai_pb2 import ReviewRecordResponse, RolloutResponse
from rollwright.v1.engine_pb2 import LegalMovesRequest, LegalMovesResponse
from tests.support.calls import START, fetch, post

RECORD_FILE = Path(__file__).parents[1] / "golden/records/backgammon-plain.txt"


def assert_refused(reply, status, reason, saying):
    assert (reply.status, reply.headers["rollwright-reason"]) == (status, f"ERROR_REASON_{reason}")
    assert saying in reply.json["message"]
    info = ErrorInfo.FromString(b64decode(reply.json["details"][0]["value"] + "=="))
    assert (info.reason, info.domain) == (f"ERROR_REASON_{reason}", "rollwright")
    assert reply.json["details"][0]["debug"] == json_format.MessageToDict(info)


def test_json_alone_plays_a_game(server):
    game = post(server, "EngineService/NewGame", {"backgammon": {}, "seed": 1}).json["game"]
    while game["phase"] != "PHASE_OVER":
        request = {"state": game["state"], "level": 5, "apply": True}
        game = post(server, "AiService/ChooseMove", request).json["game"]
    assert game["result"]["winner"] in (0, 1)


@pytest.mark.parametrize("options", [{"backgammon": {"cube": True}}, {"tandem": {}}])
def test_json_is_the_standard_mapping_of_the_grpc_reply_with_zeros(server, client, options):
    request = {**options, "seed": 1, "include_moves": True}
    expected = json_format.MessageToDict(
        client.new_game(**request), always_print_fields_with_no_presence=True
    )
    assert post(server, "EngineService/NewGame", request).json == expected
    assert expected["game"]["turn"] == 0


def test_binary_and_gzip_are_spoken(server, client):
    request = gzip.compress(LegalMovesRequest(state=START, dice=(6, 5)).SerializeToString())
    headers = {
        "content-type": "application/proto",
        "content-encoding": "gzip",
        "accept-encoding": "gzip",
    }
    reply = post(server, "EngineService/LegalMoves", request, headers)
    moves = LegalMovesResponse.FromString(gzip.decompress(reply.body))
    assert moves == client.legal_moves(START, dice=(6, 5))


@pytest.mark.parametrize("readable", [True, False])
def test_a_records_reply_is_the_same_zipped(server, readable):
    request = {"content": b64encode(RECORD_FILE.read_bytes() if readable else b"?").decode()}
    plain = post(server, "RecordService/ReadRecord", request)
    zipped = post(server, "RecordService/ReadRecord", request, {"accept-encoding": "br, gzip"})
    assert (zipped.status, zipped.headers["content-encoding"]) == (200 if readable else 400, "gzip")
    assert json.loads(gzip.decompress(zipped.body)).keys() == plain.json.keys()
    assert not readable or gzip.decompress(zipped.body) == plain.body


def test_an_illegal_move_has_the_same_error_as_over_grpc(server):
    request = {"state": START, "dice": [5, 1], "notation": "24/19 24/23"}
    reply = post(server, "EngineService/ApplyMove", request)
    assert_refused(reply, 400, "BLOCKED", "24/19 is blocked")
    assert reply.json["code"] == "invalid_argument"


@pytest.mark.parametrize(
    ("body", "saying"),
    [
        (b'{"state": ', "not JSON"),
        (b"\xff\xfe\xff", "not JSON"),
        (b"[]", "JSON object"),
        pytest.param(b'{"move":' + b"[" * 16_000, "nested too deeply", id="deep"),
        (b'{"stat": "x"}', '"stat"'),
        (b'{"dice": "many"}', "dice"),
        (b'{"state": "\\ud800"}', "state"),
        (b'{"\\ud800": 1}', "ApplyMoveRequest"),
        (b'{"move": {"kind": "MOVE_KIND_JUMP"}}', "MOVE_KIND_JUMP"),
        (b'{"move": "8/5 6/5"}', "move must be a JSON object"),
        (b'{"move": {"backgammon": {"steps": [[]]}}}', "steps must be a JSON object"),
    ],
)
def test_bad_json_names_its_cause(server, body, saying):
    assert_refused(post(server, "EngineService/ApplyMove", body), 400, "INVALID_REQUEST", saying)


def test_a_wrong_content_type_method_or_path_is_explained(server):
    form = {"content-type": "application/x-www-form-urlencoded"}
    reply = post(server, "EngineService/ListGames", {}, form)
    assert_refused(reply, 415, "INVALID_REQUEST", "application/json")
    reply = fetch(f"{server.url}/rollwright.v1.EngineService/ListGames")
    assert_refused(reply, 405, "INVALID_REQUEST", "POST")
    assert_refused(post(server, "EngineService/Nothing", {}), 404, "INVALID_REQUEST", "Nothing")
    assert_refused(fetch(f"{server.url}/NewGame", b"{}"), 404, "INVALID_REQUEST", "/openapi.json")


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    headers = {"content-type": "application/json", "content-length": MAX_REQUEST_BYTES + 1}
    connection.request("POST", "/rollwright.v1.EngineService/GetGame", headers=headers)
    assert str(MAX_REQUEST_BYTES) in json.load(connection.getresponse())["message"]
    connection.close()


def test_a_body_is_measured_after_it_is_unzipped(server):
    body = gzip.compress(b" " * (MAX_REQUEST_BYTES + 1))
    reply = post(server, "EngineService/GetGame", body, {"content-encoding": "gzip"})
    assert_refused(reply, 400, "TOO_LARGE", str(MAX_REQUEST_BYTES))


def test_a_header_that_is_not_text_does_no_harm(server):
    assert post(server, "EngineService/ListGames", {}, {"cookie": "caf\xe9"}).status == 200


def test_a_request_id_comes_back_if_it_is_plain(server):
    def echoed(given):
        reply = post(server, "EngineService/ListGames", {}, {"x-request-id": given})
        return reply.headers["x-request-id"]

    assert echoed("order-17") == "order-17"
    assert "<" not in echoed("<b>")


def test_a_refused_stream_ends_with_the_error(server):
    body = json.dumps({"level": 99}).encode()
    headers = {"content-type": "application/connect+json"}
    reply = post(server, "AiService/ReviewRecord", struct.pack(">BI", 0, len(body)) + body, headers)
    assert json.loads(reply.body[5:])["error"]["code"] == "invalid_argument"
    assert reply.headers["rollwright-reason"].startswith("ERROR_REASON_INVALID")


def test_a_refusals_facts_need_no_base64(server):
    request = {"state": START, "dice": [5, 1], "notation": "24/19 24/23"}
    info = post(server, "EngineService/ApplyMove", request).json["details"][0]["debug"]
    assert info["reason"] == "ERROR_REASON_BLOCKED"
    assert {"from": "24", "to": "19"}.items() <= info["metadata"].items()


def test_an_oversized_stream_is_200_with_the_error_at_its_end(server):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    size = MAX_RECORD_REQUEST_BYTES + 1
    headers = {"content-type": "application/connect+proto", "content-length": 5 + size}
    connection.request("POST", "/rollwright.v1.AiService/ReviewRecord", headers=headers)
    reply = connection.getresponse()
    body = reply.read()
    connection.close()
    assert (reply.status, body[0]) == (200, 2)
    info = json.loads(body[5:])["error"]["details"][0]["debug"]
    assert (info["reason"], info["metadata"]["size"]) == ("ERROR_REASON_TOO_LARGE", str(size))


def test_plain_json_gets_a_review_as_one_reply(server, client):
    record = client.read_record(RECORD_FILE.read_bytes()).record
    request = {"record": json_format.MessageToDict(record), "level": 5}
    messages = post(server, "AiService/ReviewRecord", request).json["messages"]
    streamed = list(client.review_record(record, level=5))
    assert [json_format.ParseDict(one, ReviewRecordResponse()) for one in messages] == streamed
    refusal = post(server, "AiService/ReviewRecord", {"level": 99})
    assert_refused(refusal, 400, "INVALID_REQUEST", "level")


def test_plain_json_gets_a_rollouts_result_alone(server, client):
    request = {"state": START, "dice": [3, 1], "moves": ["8/5 6/5"], "trials": 72, "seed": 1}
    result = json_format.ParseDict(
        post(server, "AiService/Rollout", request).json, RolloutResponse()
    )
    *_, last = client.rollout(**request)
    assert result.candidates == last.candidates
    assert result.candidates[0].trials == 72


def test_other_origins_are_not_let_in_unasked(server):
    reply = post(server, "EngineService/ListGames", {}, {"origin": "http://localhost:5173"})
    assert "access-control-allow-origin" not in reply.headers


def test_the_board_is_served_and_may_load_nothing_from_elsewhere(server):
    reply = fetch(f"{server.url}/")
    assert (reply.status, b"<title>" in reply.body) == (200, True)
    assert "default-src 'self'" in reply.headers["content-security-policy"]


def test_the_openapi_description_has_every_call(server):
    paths = fetch(f"{server.url}/openapi.json").json["paths"]
    assert set(paths) == {route.path for route in ROUTES.values()}

"""Records at the stated limit, and their JSON."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from google.protobuf.json_format import MessageToDict

from engine_service.api.limits import MAX_BINARY_REQUEST_BYTES, MAX_RECORD_REQUEST_BYTES
from engine_service.api.refusals import Refusal
from engine_service.server.encodings import JSON
from harness.http import fetch, post
from harness.records import session
from rollwright import Record, Turn
from rollwright.v1.record_pb2 import WriteRecordRequest
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.records.builder import MAX_TURNS
from rollwright_core.records.files import MAX_RECORD_BYTES
from tests.support.calls import refused
from tests.support.records import read, write


def request_with(turns):
    return b'{"record":{"games":[{"turns":[%b]}]}}' % turns


@pytest.fixture(scope="module")
def record(client):
    return client.read_record(session(300).encode()).record


def test_exactly_the_most_turns_are_read_and_written_and_one_more_is_not():
    record = read(session(MAX_TURNS))
    assert sum(len(game.turns) for game in record.games) == MAX_TURNS
    assert len(write(record)) <= MAX_RECORD_BYTES
    with pytest.raises(RuleError, match=f"{MAX_TURNS} turns at most"):
        read(session(MAX_TURNS + 1))


def test_the_most_turns_of_the_largest_kind_fit_a_request(record):
    turn = Turn()
    turn.CopyFrom(max(record.games[0].turns, key=Turn.ByteSize))
    assert len(turn.move.backgammon.steps) == 4
    turn.move.elapsed_ms = turn.roll_elapsed_ms = 864_000_000
    as_json = json.dumps(json.loads(JSON.encode(turn)))
    assert MAX_TURNS * len(as_json) < 0.9 * MAX_RECORD_REQUEST_BYTES
    assert MAX_TURNS * turn.ByteSize() < 0.9 * MAX_BINARY_REQUEST_BYTES


def test_the_json_of_a_long_record_can_be_sent_back(server, client, record):
    body = json.loads(JSON.encode(WriteRecordRequest(record=record)))
    reply = post(server, "RecordService/ReplayRecord", {"record": body["record"], "offset": 9})
    assert reply.json["total"] == len(reply.json["games"]) + 9 == client.replay_record(record).total


@pytest.mark.parametrize(
    ("turns", "saying"),
    [
        (b"{}," * 1_400_000 + b"{}", "holds more than a record can"),
        (b"{}," * 2000 + b"7", "turns is not a valid Turn"),
        (b"{}," * 2000 + b'{"die":1}', "turns is not a valid Turn: .*die"),
        (b"{}," * 2000 + b"{", "not JSON"),
        (b"[" * 9000 + b"]" * 9000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_bad_long_json_is_refused(turns, saying):
    with pytest.raises(Refusal, match=saying):
        JSON.decode(request_with(turns), WriteRecordRequest)


def test_long_json_is_what_the_reference_library_writes_and_reads(client, record):
    replay = client.replay_record(record)
    expected = MessageToDict(replay, always_print_fields_with_no_presence=True)
    assert json.loads(JSON.encode(replay)) == expected
    assert JSON.decode(json.dumps(expected, indent=1).encode(), type(replay)) == replay


@pytest.mark.parametrize(
    "content",
    [
        "(;GM[6]" + "(;" * 1_000_000,
        "(;GM[6]" + ";W[31hefe]" * (MAX_TURNS + 1) + ")",
        "1 point match\nGame 1\nA: 0  B: 0\n"
        + "1) 31: 8/5 6/5    Doubles\n" * (MAX_TURNS // 2 + 1),
        "2 player Tandem\nGame 1\n" + "1) P1 4: pass\n" * (MAX_TURNS + 1),
        "1 point match\nGame 1" + "\nx" * 1_000_000,
    ],
    ids=["nested", "SGF", "match text", "Tandem", "lines"],
)
def test_a_file_that_is_too_long_is_refused_before_its_first_fault_is_reached(content):
    with pytest.raises(RuleError) as caught:
        read(content)
    assert caught.value.reason == Reason.TOO_LARGE


def test_a_record_that_is_too_long_is_refused_before_its_first_fault_is_reached(client):
    turns = [Turn(move={"notation": "take"})] * (MAX_TURNS + 1)
    with refused("TOO_LARGE", f"{MAX_TURNS} turns at most"):
        client.write_record(Record(backgammon={}, games=[{"turns": turns}]))


def test_a_page_from_anywhere_is_that_part_of_the_whole_replay(client, record):
    whole = client.replay_record(record)
    for offset in 0, 61, 62, 63, 300, whole.total - 3, whole.total:
        page = client.replay_record(record, offset=offset, limit=10)
        assert (page.total, page.steps[:]) == (len(whole.games), whole.steps[offset : offset + 10])
        assert [game.position for game in page.games] == [
            game.position for game in whole.games[offset : offset + 10]
        ]


def test_health_is_answered_while_a_long_record_is_read(server, client):
    with ThreadPoolExecutor() as pool:
        reading, answers = pool.submit(client.read_record, session(5000).encode()), 0
        while not reading.done():
            answers += fetch(f"{server.url}/healthz").status == 200
    assert len(reading.result().record.games) == 167
    assert answers > 10


def test_binary_has_a_lower_limit_which_its_refusal_states(client):
    with refused("TOO_LARGE", f"{MAX_BINARY_REQUEST_BYTES} bytes at most in binary"):
        client.write_record(Record(player_names=["x" * MAX_BINARY_REQUEST_BYTES]))

"""Records at the stated limit, and their JSON."""

import json

import pytest

from engine_service.api.limits import MAX_BINARY_REQUEST_BYTES, MAX_RECORD_REQUEST_BYTES
from engine_service.api.refusals import Refusal
from engine_service.server.encodings import JSON
from harness.http import post
from harness.records import session
from rollwright import Record, Turn
from rollwright.v1.record_pb2 import WriteRecordRequest
from rollwright_core.games.errors import RuleError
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
        (b"{}," * 2000 + b"7", "turns must be a JSON object"),
        (b"{}," * 2000 + b'{"die":1}', 'has no field named "die"'),
        (b"{}," * 2000 + b"{", "not JSON"),
        (b"[" * 9000 + b"]" * 9000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_bad_long_json_is_refused(turns, saying):
    with pytest.raises(Refusal, match=saying):
        JSON.decode(request_with(turns), WriteRecordRequest)


def test_binary_has_a_lower_limit_which_its_refusal_states(client):
    with refused("TOO_LARGE", f"{MAX_BINARY_REQUEST_BYTES} bytes at most in binary"):
        client.write_record(Record(player_names=["x" * MAX_BINARY_REQUEST_BYTES]))

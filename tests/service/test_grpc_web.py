"""gRPC-Web on the HTTP port, from Connect's Python client, and by hand for the text form."""

import http.client
import struct
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from connectrpc.client import ConnectClientSync
from connectrpc.code import Code
from connectrpc.compat import google_protobuf_binary_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType
from google.rpc.error_details_pb2 import ErrorInfo

from engine_service.api.limits import MAX_REQUEST_BYTES
from engine_service.api.routes import ROUTES
from harness.http import post
from rollwright.v1.engine_pb2 import LegalMovesRequest, LegalMovesResponse
from tests.support.calls import START

RECORD_FILE = Path(__file__).parents[1] / "golden/records/backgammon-plain.txt"
TEXT = {"content-type": "application/grpc-web-text"}


@pytest.fixture
def call(server):
    def call(name, **fields):
        route = ROUTES[name]
        method = MethodInfo(
            name=name,
            service_name=route.service,
            input=route.request_type,
            output=route.response_type,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if route.streams else StreamType.UNARY,
        )
        execute = web.execute_server_stream if route.streams else web.execute_unary
        return execute(request=route.request_type(**fields), method=method, timeout_ms=240_000)

    codec = google_protobuf_binary_codec()
    with ConnectClientSync(
        server.url, protocol=ProtocolType.GRPC_WEB, codec=codec, send_compression=None
    ) as web:
        yield call


def test_calls_and_streams_answer_as_over_grpc(call, client):
    assert call("LegalMoves", state=START, dice=(6, 5)) == client.legal_moves(START, dice=(6, 5))
    record = client.read_record(RECORD_FILE.read_bytes()).record
    review = list(call("ReviewRecord", record=record, level=5))
    assert review == list(client.review_record(record, level=5))


@pytest.mark.parametrize(
    ("notation", "reason", "facts"),
    [
        ("24/19 24/23", "BLOCKED", {"to": "19"}),
        pytest.param(
            "x" * MAX_REQUEST_BYTES, "TOO_LARGE", {"limit": str(MAX_REQUEST_BYTES)}, id="large"
        ),
    ],
)
def test_a_refusal_has_its_code_reason_and_facts(call, notation, reason, facts):
    with pytest.raises(ConnectError) as caught:
        call("ApplyMove", state=START, dice=(5, 1), notation=notation)
    info = ErrorInfo.FromString(caught.value.details[0].message_bytes)
    assert (caught.value.code, info.reason) == (Code.INVALID_ARGUMENT, f"ERROR_REASON_{reason}")
    assert facts.items() <= dict(info.metadata).items()


def frames(text):
    data = b"".join(b64decode(text[at : at + 4]) for at in range(0, len(text), 4))
    while data:
        flags, size = struct.unpack_from(">BI", data)
        yield flags, data[5 : 5 + size]
        data = data[5 + size :]


def test_the_text_form_may_be_padded_in_parts_and_cut_anywhere(server, client):
    message = LegalMovesRequest(state=START, dice=(6, 5)).SerializeToString()
    text = b64encode(struct.pack(">BI", 0, len(message))) + b64encode(message)
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    pieces = (text[at : at + 3] for at in range(0, len(text), 3))
    connection.request("POST", "/rollwright.v1.EngineService/LegalMoves", pieces, TEXT)
    reply = connection.getresponse()
    assert reply.headers["content-type"] == "application/grpc-web-text+proto"
    (_, moves), end = frames(reply.read())
    connection.close()
    assert LegalMovesResponse.FromString(moves) == client.legal_moves(START, dice=(6, 5))
    assert end == (0x80, b"grpc-status: 0\r\n")


@pytest.mark.parametrize(
    ("body", "saying"),
    [(b"not Base64!", b"Base64"), (b"AAAAAAA=", b"rollwright-reason: ERROR_REASON_INVALID_")],
)
def test_the_text_form_is_refused_in_its_trailers(server, body, saying):
    ((flags, trailers),) = frames(post(server, "EngineService/GetGame", body, TEXT).body)
    assert flags == 0x80
    assert b"grpc-status: 3" in trailers
    assert saying in trailers

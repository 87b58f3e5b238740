import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor
from hypothesis import given, settings
from hypothesis import strategies as st

from engine_service.api.limits import MAX_REQUEST_BYTES
from engine_service.api.routes import ROUTES
from engine_service.jobs.contract import Trouble
from rollwright import ErrorReason, Move, RolloutResponse
from rollwright.v1 import backgammon_pb2, game_pb2
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.errors import Reason
from rollwright_core.games.protocol import Ending, MoveKind, Phase, WinType
from rollwright_core.table.dice import Source
from tests.support.calls import START, refused

TANDEM = "TANDEM=3:0:4:c1g1,h1l1,n1r1,s1w1/a3a7,a8a12,a14a18,a19a23/c25g25,h25l25,n25r25,s25w25/"
ROLLED = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
DOUBLED = ROLLED.replace(":31:", ":D:")
CROWDED = {"checkers": [0] * 6 + [16] + [0] * 19}


def test_every_reason_is_in_the_api():
    assert {f"ERROR_REASON_{r.name}" for r in (*Reason, *Trouble)} <= set(ErrorReason.keys())


@pytest.mark.parametrize(
    ("ours", "theirs", "prefix"),
    [
        (Phase, game_pb2.Phase, "PHASE"),
        (MoveKind, game_pb2.MoveKind, "MOVE_KIND"),
        (Ending, game_pb2.Ending, "ENDING"),
        (Source, game_pb2.DiceSource, "DICE_SOURCE"),
        (WinType, backgammon_pb2.WinType, "WIN_TYPE"),
        (Variant, backgammon_pb2.BackgammonVariant, "BACKGAMMON_VARIANT"),
    ],
)
def test_enums_that_are_sent_as_they_are_have_the_apis_numbers(ours, theirs, prefix):
    assert [(f"{prefix}_{member.name}", member.value) for member in ours] == theirs.items()[1:]


@pytest.mark.parametrize(
    ("fields", "reason", "saying"),
    [
        ({}, "INVALID_REQUEST", "backgammon or tandem"),
        ({"backgammon": {}, "dice_source": 9}, "INVALID_REQUEST", "dice_source"),
        ({"backgammon": {"variant": 9}}, "INVALID_REQUEST", "variant"),
        ({"backgammon": {}, "first_player": 2}, "INVALID_OPTIONS", "first_player"),
        ({"tandem": {"players": 5}}, "INVALID_OPTIONS", "5"),
        ({"tandem": {}, "position": START}, "INVALID_OPTIONS", "tandem"),
        ({"position": "hello"}, "INVALID_POSITION", "format"),
        ({"position": ROLLED, "dice_source": 3}, "INVALID_OPTIONS", "has a roll"),
        ({"backgammon_board": {"sides": [CROWDED, CROWDED]}}, "IMPOSSIBLE_POSITION", "16"),
        ({"tandem_board": {"fences": [{"colour": 9}]}}, "INVALID_REQUEST", "colour"),
        ({"tandem_board": {"fences": [{"colour": 1}]}}, "INVALID_REQUEST", "2 pegs"),
        ({"position": TANDEM.replace("c1g1", "c1g5")}, "IMPOSSIBLE_POSITION", "c1"),
    ],
)
def test_a_game_that_cannot_be_is_refused(client, fields, reason, saying):
    with refused(reason, saying):
        client.new_game(**fields)


@pytest.mark.parametrize(
    ("state", "dice", "move", "reason", "saying"),
    [
        (START, (5, 1), "24/19 24/23", "BLOCKED", "24/19 is blocked"),
        (START, (0, 1), "roll", "INVALID_DICE", "0"),
        (START, (7, 1), "24/16", "INVALID_DICE", "7"),
        (START, (1,), "roll", "INVALID_DICE", ""),
        (START, (), "roll", "DICE_REQUIRED", "send dice"),
        (START, (), "8/5 6/5", "DICE_REQUIRED", "send dice"),
        (ROLLED, (3, 1), "8/5 6/5", "DICE_NOT_EXPECTED", "already been rolled"),
        (ROLLED, (), "pass", "MUST_MOVE", ""),
        (ROLLED, (), "sideways", "INVALID_MOVE", "sideways"),
        (ROLLED, (), Move(), "INVALID_MOVE", "neither"),
        (ROLLED, (), Move(kind=99), "INVALID_REQUEST", "kind"),
        (ROLLED, (), Move(kind=3, notation="8/5 6/5"), "INVALID_MOVE", "MOVE_KIND_PASS"),
        (ROLLED, (), Move(tandem={}), "INVALID_MOVE", "backgammon"),
        (ROLLED, (), Move(backgammon={"steps": [{}] * 5}), "WRONG_DISTANCE", "four steps"),
        (ROLLED, (), Move(backgammon={}), "MUST_MOVE", ""),
        (DOUBLED, (), Move(backgammon={}), "WRONG_PHASE", "a double is waiting"),
        (TANDEM, (), Move(tandem={}), "INVALID_REQUEST", "from_hole"),
        (TANDEM, (), "c1-k1", "CROSSES_FENCE", "h1"),
        ("", (), "roll", "INVALID_TOKEN", "empty"),
        ("hello", (), "roll", "INVALID_TOKEN", "give an XGID"),
        ("rw1_AAAAAAAAAAAA", (), "roll", "INVALID_TOKEN", "damaged"),
        pytest.param("x" * 20_000, (), "roll", "TOO_LARGE", "16384", id="long state"),
    ],
)
def test_a_bad_move_names_its_cause(client, state, dice, move, reason, saying):
    with refused(reason, saying):
        client.apply_move(state, move, dice=dice)


def test_dice_are_refused_when_the_server_rolls(client):
    game = client.new_game(backgammon={}).game
    with refused("DICE_NOT_EXPECTED", "the server rolls"):
        client.legal_moves(game.state, dice=(3, 1))


def test_two_different_players_in_one_request_are_refused(client):
    with refused("WRONG_PLAYER", "the move is player 1's"):
        client.apply_move(ROLLED, Move(notation="resign", player=1), player=0)


def test_an_oversized_request_is_refused(client):
    with refused("TOO_LARGE", str(MAX_REQUEST_BYTES)):
        client.get_game("x" * (MAX_REQUEST_BYTES + 1))


def test_a_long_move_does_not_burst_the_reply(client):
    with refused("INVALID_MOVE"):
        client.apply_move(ROLLED, "\N{GRINNING FACE}" * 4000)


@pytest.fixture(scope="module")
def channel(server):
    with grpc.insecure_channel(server.address) as channel:
        yield channel


def test_bytes_that_are_no_message_are_the_callers_fault(channel):
    with pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary("/rollwright.v1.EngineService/GetGame")(b"\xff\xff\xff")
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT


WORDS = [START, ROLLED, TANDEM, "roll", "double", "resign", "next", "8/5 6/5", "c1-g5", "pass"]
NUMBERS = st.integers(-1, 8) | st.sampled_from([24, 25, 26, 255, 256, 2**31 - 1, -(2**31)])
SCALARS = {
    FieldDescriptor.TYPE_STRING: st.sampled_from(WORDS) | st.text(max_size=8),
    FieldDescriptor.TYPE_BYTES: st.binary(max_size=30),
    FieldDescriptor.TYPE_BOOL: st.booleans(),
}


def fields_of(message):
    def values(field):
        one = (
            fields_of(field.message_type)
            if field.message_type
            else SCALARS.get(field.type, NUMBERS)
        )
        return st.lists(one, max_size=3) if field.is_repeated else one

    fields = {field.name: values(field) for field in message.fields}
    state = {"state": st.sampled_from(WORDS[:3])} if fields.pop("state", None) is not None else {}
    return st.fixed_dictionaries(state, optional=fields)


@pytest.mark.parametrize("route", ROUTES.values(), ids=list(ROUTES))
def test_no_request_is_our_fault(channel, route):
    @settings(max_examples=80)
    @given(fields_of(route.request_type.DESCRIPTOR))
    def check(fields):
        code, why = grpc.StatusCode.OK, ""
        try:
            request = route.request_type(**fields).SerializeToString()
            call = channel.unary_stream(route.path)(request, timeout=240)
            for reply in call:
                # A long rollout takes minutes, and its messages are all made alike.
                if route.method == "Rollout" and RolloutResponse.FromString(reply).total_trials > 8:
                    call.cancel()
                    break
        except grpc.RpcError as error:
            code, why = error.code(), error.details()
        assert code.name in ("OK", "INVALID_ARGUMENT", "FAILED_PRECONDITION"), why

    check()

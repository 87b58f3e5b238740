"""What the service promises of any game, held against each one that has messages."""

import random

import grpc
import pytest
from google.protobuf.json_format import MessageToDict, ParseDict

from rollwright.v1 import ai_pb2, engine_pb2
from tests.support.calls import post

OPTIONS = engine_pb2.NewGameRequest.DESCRIPTOR.oneofs_by_name["options"]
pytestmark = pytest.mark.parametrize("name", [field.name for field in OPTIONS.fields])

TURNS = 6


@pytest.fixture(params=["gRPC", "JSON"])
def call(request, server):
    """Makes a call from its JSON form, with nothing but the stubs."""

    def over_json(path, **fields):
        reply = post(server, path, fields)
        assert reply.status == 200, reply.body
        return reply.json

    def over_grpc(path, **fields):
        service, method = path.split("/")
        messages = ai_pb2 if service == "AiService" else engine_pb2
        asked = ParseDict(fields, getattr(messages, f"{method}Request")())
        data = channel.unary_unary(f"/rollwright.v1.{path}")(asked.SerializeToString())
        reply = getattr(messages, f"{method}Response").FromString(data)
        return MessageToDict(reply, always_print_fields_with_no_presence=True)

    with grpc.insecure_channel(server.address) as channel:
        yield over_grpc if request.param == "gRPC" else over_json


def test_a_game_is_listed_and_starts_from_its_name_or_its_position_text(call, name):
    (listed,) = [game for game in call("EngineService/ListGames")["games"] if game["name"] == name]
    assert all(option["description"] for option in listed["options"])
    game = call("EngineService/NewGame", **{name: {}})["game"]
    again = call("EngineService/NewGame", position=game["position"])["game"]
    assert again["position"] == game["position"]
    assert name in again


@pytest.mark.parametrize("source", ["SERVER", "CALLER", "CHECKABLE"])
def test_a_caller_plays_the_ai_under_each_source_of_dice(call, client, name, source):
    chance = random.Random(1)
    rolled = call("EngineService/NewGame", **{name: {}})["game"]
    client.choose_move(rolled["state"], level=5)  # It waits for the AI to be warm.
    start = {name: {}, "dice_source": f"DICE_SOURCE_{source}"}
    reply = call("EngineService/NewGame", **start, include_moves=True)
    while (game := reply["game"])["turn"] < TURNS and game["phase"] != "PHASE_OVER":
        request = {"state": game["state"], "include_moves": True}
        if source == "CALLER" and game["phase"] == "PHASE_ROLL":
            dice = chance.sample(range(1, 7), len(rolled["dice"]))
            reply = call("EngineService/ApplyMove", **request, notation="roll", dice=dice)
            assert sorted(reply["move"]["dice"]) == sorted(reply["game"]["dice"]) == sorted(dice)
        elif game["player"] == 0:
            move = chance.choice(reply["moves"])
            reply = call("EngineService/ApplyMove", **request, move=move)
            assert reply["move"]["notation"] == move["notation"]
        else:
            listed = [move["notation"] for move in reply["moves"]]
            reply = call("AiService/ChooseMove", **request, level=5, apply=True)
            assert reply["move"]["notation"] in listed
    assert call("EngineService/GetGame", state=game["state"])["game"] == game

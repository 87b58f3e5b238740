"""A frontend can word a refusal from its reason and facts alone."""

import pytest

from rollwright import ChooseMoveRequest
from tests.support.calls import refused

BOARD = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{}:0:0:0:0:10"
CRAWFORD = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:4:0:1:5:10"
ON_THE_BAR = "XGID=-b----E-C---eE---c-e----AA:0:0:1:31:0:0:0:0:10"
TANDEM = (
    "TANDEM=2:0:3:c25g25,i22i25,k25p25,m10m12/j13p13,a8a12,a14a18,a19a23/"
    "c5c8,e5e8,t5t8,v5v8/y3y7,y8y12,y14y18,y19y23"
)


@pytest.mark.parametrize(
    ("state", "move", "reason", "facts"),
    [
        (BOARD.format(51), "24/19 24/23", "BLOCKED", "from=24 to=19 count=5"),
        (BOARD.format(51), "7/2 24/23", "NO_CHECKER", "from=7 to=2"),
        (
            BOARD.format(61),
            "6/off 6/5",
            "CANNOT_BEAR_OFF",
            "from=6 to=0 die=6 point=24 rule=not_all_home",
        ),
        (BOARD.format(31), "8/5", "MUST_PLAY_BOTH_DICE", "move=8/5 die=3 count=1 needed=2"),
        (BOARD.format(31), "13/2", "WRONG_DISTANCE", "move=13/2 dice=3,1 rule=dice"),
        (BOARD.format(31), "take", "WRONG_PHASE", "move=take rule=no_double"),
        (BOARD.format(31), "sideways", "INVALID_MOVE", "text=sideways rule=unreadable"),
        (ON_THE_BAR, "8/5 6/5", "MUST_ENTER", "from=8 to=5"),
        (CRAWFORD, "double", "CANNOT_DOUBLE", "move=double rule=crawford limit=1024"),
        (
            TANDEM,
            "m10-m15",
            "CROSSES_FENCE",
            "from=m10 to=m15 hole=m13 fence=j13p13 colour=west owner=1",
        ),
        (TANDEM, "c25-g22", "FROZEN_FENCE", "from=c25 to=g22 fence=c25g25 colour=south owner=0"),
        (
            TANDEM,
            "a8-d12",
            "NO_PEG",
            "from=a8 to=d12 fence=a8a12 colour=west owner=1 colours=south,north rule=not_yours",
        ),
        (
            TANDEM,
            "m10-n12",
            "WRONG_DISTANCE",
            "from=m10 to=n12 anchor=m12 die=3 length=1 rule=dice",
        ),
        (
            TANDEM,
            "i22-l25",
            "NO_ROOM",
            "from=i22 to=l25 anchor=i25 die=3 count=1 hole=k25 fence=k25p25 colour=south "
            "owner=0 rule=finish_line",
        ),
    ],
)
def test_a_refused_move_has_the_facts_of_its_sentence(client, state, move, reason, facts):
    with refused(reason) as caught:
        client.apply_move(state, move)
    assert caught.value.facts == dict(fact.split("=") for fact in facts.split())


@pytest.mark.parametrize("state", [BOARD.format(31), TANDEM])
def test_a_listed_move_from_another_player_is_the_wrong_player(client, state):
    listed = client.legal_moves(state).moves[0]
    for move in listed, listed.notation:
        with refused("WRONG_PLAYER") as caught:
            client.apply_move(state, move, player=1)
        assert caught.value.facts == {"player": "1", "to_act": "0"}


def test_a_bad_option_names_its_field_and_range(client):
    with refused("INVALID_OPTIONS") as caught:
        client.new_game(tandem={"players": 5})
    assert caught.value.facts == {"field": "players", "value": "5", "min": "2", "max": "4"}


def test_a_request_of_a_batch_has_its_facts_too(client):
    (result,) = client.choose_moves([ChooseMoveRequest(state=CRAWFORD, dice=(7, 1))]).results
    assert dict(result.error.metadata) == {"die": "7"}


@pytest.mark.parametrize(
    ("fields", "reason", "facts"),
    [
        ({"moves": ["8/4", "forfeit"]}, "INVALID_MOVE", "move_index=1 rule=not_judged"),
        ({"moves": ["8/4"] * 17}, "TOO_LARGE", "field=moves count=17 limit=16"),
        ({"trials": 30_000}, "TOO_LARGE", "field=trials count=30000 limit=20736"),
        ({"trials": 9000, "level": 7}, "TOO_LARGE", "level=7 trials=9000 moves=3 limit=10368"),
    ],
)
def test_a_refused_rollout_has_the_facts_of_its_sentence(client, fields, reason, facts):
    with refused(reason) as caught:
        next(client.rollout(BOARD.format(31), **fields))
    assert caught.value.facts == dict(fact.split("=") for fact in facts.split())


@pytest.mark.parametrize(
    ("move", "rule"), [("drop", "between_games"), ("resign", "resignation_waits")]
)
def test_a_rollout_says_why_there_is_nothing_to_roll_out(client, move, rule):
    game = client.apply_move("XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:0:5:10", move).game
    with refused("WRONG_PHASE") as caught:
        next(client.rollout(game.state))
    assert caught.value.facts == {"rule": rule}

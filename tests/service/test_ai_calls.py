import grpc
import pytest

from rollwright import ChooseMoveRequest, DiceSource, Ending, ErrorReason, Phase
from tests.support.calls import START, play_out, refused


@pytest.mark.parametrize(
    "options",
    [
        {"backgammon": {}},
        {"backgammon": {"match_length": 3}},
        {"tandem": {"players": 2}},
        {"tandem": {"players": 3}},
        {"tandem": {"players": 4}},
    ],
)
def test_the_ai_plays_a_game_to_its_end(client, options):
    result = play_out(client, client.new_game(**options, seed=5).game).result
    assert result.HasField("winner")
    assert result.ending in (Ending.ENDING_FINISHED, Ending.ENDING_DROPPED)


def test_candidates_come_best_first_with_their_chances(client):
    xgid = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
    reply = client.choose_move(xgid, level=5, max_candidates=4)
    assert reply.move.notation == "8/5 6/5"
    assert reply.move == reply.candidates[0].move
    equities = [candidate.equity for candidate in reply.candidates]
    assert len(equities) == 4
    assert equities == sorted(equities, reverse=True)
    best = reply.candidates[0]
    assert sum(best.win_probabilities) == pytest.approx(1, abs=1e-5)
    assert best.win_probabilities[0] > 0.5 > best.gammon_probabilities[0]
    assert best.gammon_probabilities[0] > best.backgammon_probabilities[0] > 0
    assert not reply.HasField("game")
    assert not reply.HasField("cube")


def test_a_cube_decision_reports_the_three_equities(client):
    reply = client.choose_move("XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10", level=5)
    assert reply.move.notation == "roll"
    assert reply.cube.double_take < reply.cube.no_double < reply.cube.double_pass == 1


def test_apply_gives_the_game_that_apply_move_would(client):
    game = client.new_game(tandem={"players": 3}, seed=3).game
    chosen = client.choose_move(game.state, level=5, apply=True, include_moves=True)
    applied = client.apply_move(game.state, chosen.move, include_moves=True)
    assert (chosen.game, chosen.moves) == (applied.game, applied.moves)
    assert len(chosen.candidates[0].win_probabilities) == 3
    assert not chosen.candidates[0].HasField("equity")


def test_the_ai_cannot_roll_for_the_caller(client):
    assert client.choose_move(START, level=5).move.notation == "roll"
    with refused("DICE_REQUIRED"):
        client.choose_move(START, level=5, apply=True)
    assert client.choose_move(START, dice=(3, 1), apply=True).game.phase == Phase.PHASE_ROLL


def test_a_seed_makes_a_beginners_choice_repeatable(client):
    def choices():
        return [client.choose_move(START, dice=(2, 1), level=1, seed=s).move for s in range(12)]

    first = choices()
    assert first == choices()
    assert len({move.notation for move in first}) > 1


@pytest.mark.parametrize(
    "fields", [{"level": 0}, {"level": 9}, {"level": -1}, {"max_candidates": 0}]
)
def test_a_number_out_of_range_is_refused(client, fields):
    with refused("INVALID_REQUEST", next(iter(fields))):
        client.choose_move(START, dice=(3, 1), **fields)


def test_a_batch_answers_in_order_and_a_bad_request_fails_alone(client):
    rolls = [(3, 1), (7, 1), (4, 2), (6, 1)]
    results = client.choose_moves(ChooseMoveRequest(state=START, dice=d, level=5) for d in rolls)
    first, bad, *rest = results.results
    notations = [result.response.move.notation for result in (first, *rest)]
    assert notations == ["8/5 6/5", "8/4 6/4", "13/7 8/7"]
    assert bad.error.reason == ErrorReason.ERROR_REASON_INVALID_DICE
    assert bad.error.code == grpc.StatusCode.INVALID_ARGUMENT.value[0]


def test_a_batch_holds_256_requests_and_no_more(client):
    request = ChooseMoveRequest(state=START, dice=(3, 1), level=5)
    results = client.choose_moves([request] * 256).results
    assert [result.WhichOneof("outcome") for result in results] == ["response"] * 256
    assert not client.choose_moves([]).results
    with refused("TOO_LARGE", "256"):
        client.choose_moves([request] * 257)


def test_requests_past_a_batchs_candidates_fail_alone(client):
    blots = {"checkers": [0] * 3 + [1] * 15 + [0] * 8}, {"checkers": [0, 15] + [0] * 24}
    position = client.new_game(
        backgammon_board={"sides": blots}, dice_source=DiceSource.DICE_SOURCE_CALLER, first_player=0
    ).game.state
    plays = len(client.legal_moves(position, dice=(1, 1)).moves)
    fitting = client.list_games().limits.max_batch_candidates // plays
    request = ChooseMoveRequest(state=position, dice=(1, 1), level=5, max_candidates=plays)
    *answered, last = client.choose_moves([request] * (fitting + 1)).results
    assert {len(result.response.candidates) for result in answered} == {plays}
    assert last.error.reason == ErrorReason.ERROR_REASON_TOO_LARGE


def test_the_ai_takes_the_players_entropy_when_it_makes_the_first_roll(client):
    state = client.new_game(tandem={}, dice_source=DiceSource.DICE_SOURCE_CHECKABLE).game.state
    chosen = client.choose_move(state, apply=True, entropy="ours")
    assert chosen.game == client.apply_move(state, "roll", entropy="ours").game
    with refused("INVALID_REQUEST", "apply"):
        client.choose_move(state, entropy="ours")

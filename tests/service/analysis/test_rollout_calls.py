"""Rollout, with the real AI."""

import pytest

from rollwright import BackgammonOptions, Grade, TandemOptions
from rollwright.v1 import backgammon_pb2
from tests.support.calls import START, refused

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
LAST_ROLL = "XGID=--A--A------------------a-:0:0:1:00:0:0:0:0:10"
"""Checkers on 5 and 2, which 19 rolls bear off, against one that any roll does."""


def result(client, state, **fields):
    *_, last = client.rollout(state, **fields)
    assert last.trials == last.total_trials
    return last


def test_a_rollout_streams_its_figures_and_stops_a_play_that_is_clearly_beaten(client):
    moves = ["8/7 8/5", "6/5 8/5"]
    *reports, last = client.rollout(OPENING, moves=moves, trials=144, seed=1, truncate_turns=6)
    trials = [report.trials for report in [*reports, last]]
    assert reports
    assert trials == sorted(set(trials))
    best, beaten = last.candidates
    assert (best.move.notation, list(last.named)) == ("8/5 6/5", [1, 0])
    assert (best.trials, beaten.trials) == (144, 72)
    assert best.equity == pytest.approx(0.2, abs=0.05)
    assert 0 < best.standard_error < 0.02
    assert beaten.loss == pytest.approx(best.equity - beaten.equity)
    assert best.facts.points_made == [5]


def test_two_trials_call_no_sound_opening_play_a_mistake(client):
    moves = ["24/20 13/10", "24/21 13/9", "13/10 13/9", "24/21 24/20", "13/6"]
    for seed in range(3):
        last = result(client, START, dice=(4, 3), moves=moves, trials=2, seed=seed)
        assert max(each.loss for each in last.candidates) > 0.08
        assert [each.grade for each in last.candidates[1:]] == [Grade.GRADE_UNSPECIFIED] * 4


def test_a_rollout_with_no_seed_can_be_repeated_from_the_one_that_it_gives(client):
    fields = {"trials": 4, "truncate_turns": 4}
    first, second = (result(client, OPENING, **fields) for _ in range(2))
    assert first.candidates != second.candidates
    assert result(client, OPENING, seed=first.seed, **fields) == first


def test_a_last_roll_cube_is_rolled_out_exactly_from_either_side(client):
    doubler = result(client, LAST_ROLL, trials=36, seed=-1)
    taker = result(client, client.apply_move(LAST_ROLL, "double").game.state, trials=36)
    assert [each.move.notation for each in doubler.candidates] == ["double", "roll"]
    assert [each.move.notation for each in taker.candidates] == ["take", "drop"]
    for side, cube in (1, doubler.cube), (-1, taker.cube):
        equities = [side * each for each in (cube.no_double, cube.double_take, cube.double_pass)]
        assert equities == pytest.approx([2 / 36, 4 / 36, 1], abs=1e-4)
        assert cube.proper_action == backgammon_pb2.CUBE_ACTION_DOUBLE_TAKE
        assert cube.HasField("double_take_standard_error")


def test_before_a_roll_with_no_cube_the_one_candidate_is_the_roll(client):
    game = client.new_game(backgammon=BackgammonOptions(), dice_source="DICE_SOURCE_CALLER").game
    (roll,) = result(client, game.state, trials=36, seed=1, truncate_turns=4).candidates
    assert roll.move.notation == "roll"
    assert roll.win_probabilities == pytest.approx([0.5, 0.5], abs=0.02)


def test_tandem_is_rolled_out_in_win_chances(client):
    game = client.new_game(tandem=TandemOptions(players=3), seed=1).game
    found = result(client, game.state, trials=6, seed=1, truncate_turns=6)
    assert 2 <= len(found.candidates) <= 5
    for each in found.candidates:
        assert sum(each.win_probabilities) == pytest.approx(1, abs=0.02)
        assert each.standard_error > 0
        assert not each.HasField("equity")


def test_tandem_is_truncated_unless_whole_games_are_asked_for(client):
    state = client.new_game(tandem=TandemOptions(), seed=1).game.state
    fields = {"moves": [client.legal_moves(state).moves[0].notation], "trials": 6, "seed": 1}
    usual, whole = (result(client, state, truncate_turns=each, **fields) for each in (None, 0))
    assert usual == result(client, state, truncate_turns=16, **fields)
    assert (usual.truncate_turns, whole.truncate_turns) == (16, 0)
    assert usual.candidates[0].standard_error < whole.candidates[0].standard_error
    assert result(client, LAST_ROLL, trials=2).truncate_turns == 0


@pytest.mark.parametrize(
    ("fields", "reason", "saying"),
    [
        ({"trials": 1}, "INVALID_REQUEST", "2 or more"),
        ({"trials": 20_737}, "TOO_LARGE", "20736"),
        ({"trials": 20_736, "level": 6}, "TOO_LARGE", "20736 games"),
        ({"trials": 20_000, "moves": ["24/20", "13/9", "8/4", "6/2"]}, "TOO_LARGE", "62208 games"),
        ({"level": 8}, "INVALID_REQUEST", "5 to 7"),
        ({"truncate_turns": -1}, "INVALID_REQUEST", "truncate_turns"),
    ],
)
def test_too_much_work_is_refused_at_once_with_the_limit(client, fields, reason, saying):
    with refused(reason, saying):
        result(client, OPENING, **fields)


def test_an_offer_to_resign_cannot_be_rolled_out(client):
    with refused("WRONG_PHASE", "resignation"):
        result(client, client.apply_move(START, "resign").game.state)


def test_the_limits_and_each_levels_pr_are_listed(client):
    offer = client.list_games()
    limits, prs = offer.limits, [level.pr for level in offer.levels if level.HasField("pr")]
    assert len(prs) >= 7
    assert prs == sorted(prs, reverse=True)
    assert prs[-1] > 0
    listed = limits.max_named_moves, limits.max_rollout_trials, limits.max_rollout_games
    assert listed == (16, 20_736, 62_208)

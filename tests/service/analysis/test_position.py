"""AnalysePosition, with the real AI."""

import random

import pytest

from rollwright import BackgammonOptions, Grade, TandemOptions
from rollwright.v1 import backgammon_pb2
from rollwright_core.analysis.backgammon import play_facts
from rollwright_core.analysis.grades import CubeAction, proper_action
from rollwright_core.games.backgammon.game import Backgammon
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import CubeEquities
from tests.support.calls import START, refused

GAME = Backgammon()
MONEY = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:3:0:10"
LAST_ROLL = "XGID=--A--A------------------a-:0:0:1:00:0:0:0:0:10"
"""Checkers on 5 and 2, which 19 rolls bear off, against one that any roll does."""


def notations(candidates):
    return [candidate.move.notation for candidate in candidates]


def position(mover, opponent):
    sides = tuple(tuple(side.get(point, 0) for point in range(26)) for side in (mover, opponent))
    return GAME.new(Options(board=sides), first_player=0)


def test_named_moves_are_judged_as_deeply_as_the_best_and_listed_once(client):
    moves = ["8/7 8/5", "6/5 8/5", "8/5/4", "8/4"]
    found = client.analyse_position(MONEY, dice=(3, 1), max_candidates=1, moves=moves)
    best, *others = found.candidates
    assert (best.move.notation, best.loss, best.grade) == ("8/5 6/5", 0, Grade.GRADE_GOOD)
    assert [found.candidates[at].move.notation for at in found.named] == [
        "8/7 8/5",
        "8/5 6/5",
        "8/4",
        "8/4",
    ]
    assert [other.depth for other in others] == [best.depth] * 2 == [2, 2]
    for other in others:
        assert other.loss == pytest.approx(best.equity - other.equity)
        assert other.grade == Grade.GRADE_BLUNDER
    assert others[0].loss <= others[1].loss
    assert (list(found.game.dice), found.HasField("cube")) == ([3, 1], False)


def test_each_candidate_says_how_deeply_it_was_searched(client):
    found = client.analyse_position(MONEY, dice=(6, 4), max_candidates=100)
    assert len(found.candidates) == len(client.legal_moves(MONEY, dice=(6, 4)).moves)
    assert (found.candidates[0].depth, found.candidates[-1].depth) == (2, 0)


def test_a_cube_decision_has_its_proper_action_from_either_side(client):
    doubler = client.analyse_position(LAST_ROLL)
    taker = client.analyse_position(client.apply_move(LAST_ROLL, "double").game.state)
    assert notations(doubler.candidates) == ["double", "roll"]
    assert notations(taker.candidates) == ["take", "drop"]
    assert doubler.cube.double_take == pytest.approx(4 / 36) == -taker.cube.double_take
    assert doubler.candidates[1].loss == pytest.approx(2 / 36)
    for cube in doubler.cube, taker.cube:
        assert cube.proper_action == backgammon_pb2.CUBE_ACTION_DOUBLE_TAKE
        assert not cube.HasField("double_beaver")


def test_the_beaver_is_given_where_the_rules_allow_it(client):
    cube = client.analyse_position(MONEY, level=5).cube
    assert cube.double_beaver < cube.double_take < 0 < cube.no_double
    assert cube.proper_action == backgammon_pb2.CUBE_ACTION_NO_DOUBLE_BEAVER
    doubled = client.analyse_position("XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:3:0:10", level=5)
    assert notations(doubled.candidates)[0] == "beaver"
    assert doubled.cube.proper_action == backgammon_pb2.CUBE_ACTION_NO_DOUBLE_BEAVER


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("no_double", "double_take", "action"),
    [
        (0.1, -0.2, CubeAction.NO_DOUBLE_BEAVER),
        (-0.3, -0.1, CubeAction.DOUBLE_BEAVER),
        (0.3, 0.1, CubeAction.NO_DOUBLE),
        (0.0, 0.0, CubeAction.DOUBLE_TAKE),
    ],
)
def test_the_proper_action_says_beaver_where_one_gains(side, no_double, double_take, action):
    equities = (side * each for each in (no_double, double_take, 1, 2 * double_take))
    assert proper_action(CubeEquities(*equities)) is action


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("no_double", "double_take", "action"),
    [
        (0.3, 0.1, CubeAction.NO_DOUBLE),
        (0.6, 0.7, CubeAction.DOUBLE_TAKE),
        (0.9, 1.2, CubeAction.DOUBLE_PASS),
        (1.0, 2.0, CubeAction.DOUBLE_PASS),
        (1.1, 1.9, CubeAction.TOO_GOOD),
        (1.1, 0.9, CubeAction.NO_DOUBLE),
    ],
)
def test_the_proper_action_follows_from_the_equities(side, no_double, double_take, action):
    assert proper_action(CubeEquities(side * no_double, side * double_take, side)) is action


def test_before_a_roll_the_rolls_average_to_the_position(client):
    found = client.analyse_position(START, level=5, include_rolls=True)
    (roll,) = client.analyse_position(START, level=6).candidates
    assert roll.move.notation == "roll"
    best = {tuple(each.dice): each.best.move.notation for each in found.rolls}
    assert (len(best), best[3, 1]) == (21, "8/5 6/5")
    mean = sum(each.probability * each.best.equity for each in found.rolls)
    assert mean == pytest.approx(roll.equity, abs=0.005)


def test_after_a_roll_the_rolls_to_come_are_the_opponents(client):
    found = client.analyse_position(START, dice=(3, 1), level=5, include_rolls=True)
    assert {each.best.move.player for each in found.rolls} == {1 - found.game.player}
    assert not client.analyse_position(LAST_ROLL, dice=(6, 5), include_rolls=True).rolls


def test_an_opening_roll_is_no_double_and_may_be_either_players(client):
    game = client.new_game(backgammon=BackgammonOptions(), dice_source="DICE_SOURCE_CALLER").game
    rolls = client.analyse_position(game.state, level=5, include_rolls=True).rolls
    assert sum(each.probability for each in rolls) == pytest.approx(1)
    assert sorted(each.best.move.player for each in rolls) == [0] * 15 + [1] * 15


def test_tandem_is_analysed_in_win_chances(client):
    game = client.new_game(tandem=TandemOptions(players=3), seed=1).game
    named = client.legal_moves(game.state).moves[-1].notation
    found = client.analyse_position(game.state, level=6, moves=[named], include_rolls=True)
    best, judged = found.candidates[0], found.candidates[found.named[0]]
    assert (judged.move.notation, judged.depth, judged.HasField("facts")) == (named, 1, False)
    gap = best.win_probabilities[game.player] - judged.win_probabilities[game.player]
    assert judged.loss == pytest.approx(gap)
    assert [list(each.dice) for each in found.rolls] == [[die] for die in range(1, 7)]


def test_a_play_comes_with_the_facts_that_explain_it(client):
    found = client.analyse_position(START, dice=(3, 1), moves=["8/5 6/5", "13/9"], level=5)
    point, builder = (found.candidates[at].facts for at in found.named)
    assert (point.points_made, point.blots, point.shots) == ([5], [], 0)
    assert point.pip_counts[found.game.player] == 163
    # Eight away: 6-2, 5-3, 4-4 and 2-2.
    assert (builder.blots, builder.shots, builder.contact) == ([9], 6, True)


@pytest.mark.parametrize(
    ("distance", "shots"), [(1, 11), (2, 12), (6, 17), (7, 6), (12, 3), (13, 0), (20, 1)]
)
def test_shots_at_a_lone_blot_are_the_textbooks(distance, shots):
    state = position({1 + distance: 1}, {24: 1})
    assert play_facts(state, state).shots == shots


def test_shots_allow_for_the_bar_and_a_blot_out_of_reach_is_none():
    state = position({9: 1, 6: 2}, {25: 2})
    assert play_facts(state, state).shots == 0  # Only 3-3 could enter both and go on, by way of 6.
    race = play_facts(*[position({3: 1}, {3: 1})] * 2)
    assert (race.blots, race.shots, race.contact) == ([], 0, False)


def test_shots_are_the_rolls_with_a_legal_play_that_hits():
    rng, state = random.Random(1), GAME.new(Options())
    dice = iter(lambda: rng.randint(1, 6), 0)
    for _ in range(30):
        before = GAME.draw(state, dice)
        move = rng.choice(GAME.legal_moves(before))
        state = GAME.apply(before, move)
        rolled = (GAME.roll(state, (a, b)) for a in range(1, 7) for b in range(1, 7))
        shots = sum(any("*" in m.notation for m in GAME.legal_moves(each)) for each in rolled)
        facts = play_facts(before, state)
        assert (facts.shots, facts.hits) == (shots, sum(step.hit for step in move.steps))


@pytest.mark.parametrize("call", ["analyse_position", "rollout"])
@pytest.mark.parametrize(
    ("fields", "reason", "saying"),
    [
        ({"dice": (5, 5), "moves": ["13/3(2)", "24/19(2) 13/8(2)"]}, "BLOCKED", "moves[1]"),
        ({"moves": ["8/5 6/5"]}, "DICE_REQUIRED", "moves[0]"),
        ({"moves": ["resign"]}, "INVALID_MOVE", "giving up"),
        ({"moves": ["forfeit"]}, "INVALID_MOVE", "giving up"),
        ({"moves": ["roll"] * 17}, "TOO_LARGE", "16"),
        ({"level": 4}, "INVALID_REQUEST", "level must be 5 to"),
    ],
)
def test_bad_input_is_refused_with_its_rule(client, call, fields, reason, saying):
    with refused(reason, saying):
        list(getattr(client, call)(START, **fields))

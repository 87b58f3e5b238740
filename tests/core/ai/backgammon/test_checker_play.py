from random import Random

import numpy as np
import pytest

from harness.backgammon_games import play
from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.gammon_prices import gammon_price
from rollwright_core.ai.backgammon.levels import MoveFilter
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.search import Search
from rollwright_core.ai.nets.files import WeightsError
from rollwright_core.games.backgammon.bits import OPPONENT
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options, Variant
from rollwright_core.games.protocol import MoveKind, Phase
from rollwright_core.questions import LEVELS, Choose
from tests.support.backgammon_ai import (
    ROLLS,
    after,
    analysis,
    ask,
    choice,
    exact_win,
    position,
    shared_player,
)


@pytest.mark.parametrize("level", [5, 6, 7, 8])
@pytest.mark.parametrize(
    ("dice", "best"), [((3, 1), "8/5 6/5"), ((6, 1), "13/7 8/7"), ((4, 2), "8/4 6/4")]
)
def test_the_opening_points_are_made(level, dice, best):
    assert choice(position(dice=dice, gammons=True), level) == best


def test_the_start_is_judged_as_the_books_judge_it():
    [roll] = ask(GAME.new(Options(gammons=True)), 6).candidates
    assert roll.win_probabilities == pytest.approx((0.5, 0.5))
    assert roll.gammon_probabilities == pytest.approx((0.14, 0.14), abs=0.015)


@pytest.mark.parametrize(
    ("mover", "opponent"),
    [({6: 1}, {1: 1}), ({5: 1, 2: 1}, {1: 2}), ({1: 4}, {1: 4}), ({3: 2, 2: 1}, {4: 1, 1: 2})],
)
@pytest.mark.parametrize("level", [5, 7])
def test_a_short_bear_off_is_judged_exactly(mover, opponent, level):
    state = position(mover, opponent)
    [roll] = ask(state, level).candidates
    assert roll.win_probabilities[0] == pytest.approx(exact_win(state), abs=1e-6)


@pytest.mark.parametrize("level", [5, 6])
def test_the_table_knows_which_rolls_save_the_gammon(level):
    # Fifteen checkers on the six-point bear one off with a 6, 5-1, 4-2, 2-2 or 3-3.
    [roll] = ask(position({6: 15}, {1: 1}, gammons=True), level).candidates
    assert roll.gammon_probabilities == pytest.approx((0, 1 - 17 / 36), abs=1e-6)


@pytest.mark.parametrize("level", [5, 6, 7, 8])
@pytest.mark.parametrize(
    ("mover", "opponent", "best"),
    [
        ({6: 1, 5: 1, 2: 1, 1: 1}, {6: 15}, "2/off 1/off"),
        ({6: 5, 5: 4, 4: 2, 2: 2, 1: 2}, {1: 1}, "2/off 1/off"),
        ({8: 1, 7: 1, 6: 5, 5: 4, 4: 4}, {1: 1}, "8/6 7/6"),
        ({21: 1, 8: 1, 7: 1, 6: 12}, {1: 1}, "21/18"),
    ],
)
def test_a_settled_game_is_still_played_sensibly(mover, opponent, best, level):
    assert choice(position(mover, opponent, (2, 1)), level) == best


def test_the_plain_game_is_played_only_to_win():
    for each in ask(position(dice=(6, 4)), max_candidates=99).candidates:
        assert each.value == pytest.approx(2 * each.win_probabilities[0] - 1)


@pytest.mark.parametrize("level", LEVELS)
def test_the_candidates_are_the_legal_plays_with_the_rest_best_first(level):
    state = after(position(dice=(6, 2), cube=True), "24/18 13/11")
    state = GAME.roll(state, (6, 1))
    candidates = ask(state, level, max_candidates=999, seed=1).candidates
    legal = [move.notation for move in GAME.legal_moves(state)]
    assert sorted(each.notation for each in candidates) == sorted(legal)
    values = [each.value for each in candidates[level < 5 :]]
    assert values == sorted(values, reverse=True)
    assert choice(state, level, seed=1) == candidates[0].notation


def test_a_seed_repeats_a_learners_choice_and_other_seeds_vary_it():
    state = position(dice=(4, 3))
    choices = [choice(state, 1, seed=seed) for seed in range(-10, 10)]
    assert choices == [choice(state, 1, seed=seed) for seed in range(-10, 10)]
    assert 1 < len(set(choices)) < len(GAME.legal_moves(state))


def test_a_learner_states_the_same_chances_as_the_evaluator():
    state = position(dice=(4, 3))
    [chosen] = ask(state, 1, seed=3).candidates
    assert chosen in ask(state, 5, max_candidates=99).candidates


def test_each_learner_loses_less_than_the_one_below():
    turns = play(shared_player(), GAME.new(Options(match_length=5)), (5, 5), Random(1))
    states = [state for state, move, *_ in turns if move.kind == MoveKind.PLAY]
    totals = [
        sum(ask(state, level, seed=1).candidates[0].value for state in states)
        for level in range(1, 6)
    ]
    assert totals == sorted(set(totals))


@pytest.mark.parametrize(("level", "depth"), [(5, 0), (6, 1), (7, 2)])
def test_a_level_looks_as_far_as_it_says(level, depth):
    answer = ask(position({6: 3, 5: 3}, {6: 3, 4: 3}, cube=True), level)
    assert (answer.depth, answer.cut_short) == (depth, False)


@pytest.mark.parametrize("dice", [(), (5, 2)])
def test_a_deadline_that_has_passed_gives_the_evaluators_answer(dice):
    state = position(dice=dice, cube=True)
    answer = ask(state, 8, deadline=0)
    assert (answer.depth, answer.cut_short) == (0, True)
    assert answer.candidates == ask(state, 5).candidates


def test_earlier_questions_do_not_change_an_answer():
    states = [position(dice=(4, 1), match_length=5, scores=(0, ahead)) for ahead in (0, 3)]
    answers = [ask(state, 6, max_candidates=3) for state in states]
    assert answers[0] != answers[1]
    question = Choose(GAME.name, GAME.pack(states[1]), 6, max_candidates=3)
    assert Player().choose(question, float("inf")) == answers[1]


def test_named_moves_are_judged_as_deeply_as_the_best():
    state = position(dice=(3, 1), gammons=True)
    answer = analysis(state, "6/5 6/3", "6/5 8/5")
    (shallow,) = analysis(state, "6/5 6/3", level=5).named
    bad, best = answer.named
    assert bad.notation == shallow.notation == "6/5 6/3"
    assert (bad.depth, shallow.depth) == (2, 0)
    assert bad.value != shallow.value
    assert best.value - bad.value > 0.2
    assert best == answer.candidates[0]


def test_level_7_drops_beaten_plays_midway_but_none_that_it_shows(monkeypatch):
    state, looked, after_plays = position(dice=(4, 3), gammons=True), [], Search._after

    def counted(search, boards, mover, depth):
        looked.extend([depth] * len(boards))
        return after_plays(search, boards, mover, depth)

    monkeypatch.setattr(Search, "_after", counted)
    [best], finished = ask(state).candidates, looked.count(2)
    shown = ask(state, max_candidates=6).candidates
    assert shown[0] == best
    assert [each.depth for each in shown].count(2) > finished


def test_luck_averages_zero_and_favours_the_good_rolls():
    state = position({6: 2, 8: 1, 20: 1}, {6: 3, 4: 2, 10: 1}, gammons=True)
    luck = {}
    for dice, _ in ROLLS:
        rolled = GAME.roll(state, dice)
        luck[dice] = analysis(rolled, level=5).luck[0]
    assert sum(chance * luck[dice] for dice, chance in ROLLS) == pytest.approx(0, abs=1e-9)
    assert luck[6, 6] > 0 > luck[2, 1]


def test_the_luck_of_the_opening_roll_is_measured_from_an_even_game():
    answer = analysis(GAME.roll(GAME.new(Options(gammons=True)), (1, 3)), level=5)
    assert max(answer.luck) == pytest.approx(answer.candidates[0].value, abs=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        Options(),
        Options(variant=Variant.HYPERGAMMON, match_length=5),
        Options(variant=Variant.NACKGAMMON, cube=True, jacoby=True, beavers=True, cube_limit=4),
        Options(match_length=3, crawford=False),
        Options(match_length=2, cube=False, gammons=False),
        Options(match_length=64, scores=(60, 0)),
    ],
)
def test_every_kind_of_game_is_played_out_with_sound_figures(options):
    for state, _, _, last in play(shared_player(), GAME.new(options), (1, 5), Random(1)):
        for each in ask(state, 5, max_candidates=3).candidates:
            assert sum(each.win_probabilities) == pytest.approx(1)
            for player, wins in enumerate(each.win_probabilities):
                gammons = each.gammon_probabilities[player]
                assert 0 <= each.backgammon_probabilities[player] <= gammons <= wins <= 1
        phase = last.phase
    assert phase == Phase.OVER


def test_a_player_without_its_weights_does_not_start(tmp_path):
    with pytest.raises(WeightsError, match="cannot read the weights"):
        Player(tmp_path / "backgammon.weights")


def test_a_play_that_trails_where_the_nets_are_unsure_gets_a_second_turn_of_lookahead():
    # Both plays of 10/4(2) look better until the search is two turns deep.
    state = GAME.parse_position("XGID=-AbcCBBBB-B--A--ababbb----:1:-1:1:66:0:0:0:0:10")
    assert choice(state) == "13/1 7/1(2)"


@pytest.mark.parametrize(("swing", "chosen"), [(0, [2]), (0.02, [2, 0]), (0.5, [2, 0, 1])])
def test_the_further_lookahead_has_moved_the_equities_the_more_plays_go_on(swing, chosen):
    equities = np.array([0.06, 0.0, 0.1, -0.1])
    assert MoveFilter(3, 0.025, 1.0).select([2, 0, 1, 3], equities, swing) == chosen


@pytest.mark.parametrize(
    ("options", "prices"),
    [
        ({"gammons": True}, (1, 1)),
        ({"cube": True, "jacoby": True}, (1, 1)),
        ({}, (0, 0)),
        ({"match_length": 5, "scores": (3, 3)}, (0, 0)),
        ({"match_length": 5, "scores": (3, 4), "cube": False}, (2, 0)),
    ],
)
def test_the_nets_are_told_what_a_gammon_is_worth_to_each_side(options, prices):
    for player, expected in enumerate([prices, prices[::-1]]):
        board = board_for(position(**options), player)
        told = gammon_price(board, 0), gammon_price(board, OPPONENT)
        assert told == pytest.approx(expected, abs=0.07)

import math

import numpy as np
import pytest

from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.cube_net import PLAIN, load_cube_net
from rollwright_core.ai.backgammon.cubeful import turned
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import new_workspace
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.rollout import Rollout
from rollwright_core.ai.nets.net import build_net, matrices
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import RollOut
from tests.support.backgammon_ai import (
    after,
    analysis,
    ask,
    exact_equity,
    exact_win,
    position,
    shared_player,
)

RACE = {11: 2, 8: 2, 6: 3, 5: 3}, {10: 2, 9: 1, 6: 4, 4: 3}
LAST_SHOT = {8: 1, 6: 2, 2: 2}, {21: 1, 6: 3, 5: 3, 4: 3, 3: 2}


def roll_out(state, *moves, level=5, deadline=math.inf, player=None, **question):
    question = RollOut(GAME.name, GAME.pack(state), level, moves=moves or ("roll",), **question)
    return (player or shared_player()).roll_out(question, deadline)


def values(state, *moves, **question):
    by_move = roll_out(state, *moves, **question).by_move
    return np.array([[trial.value for trial in trials] for trials in by_move])


@pytest.mark.parametrize(
    "sides", [({5: 1, 2: 1}, {1: 2}), ({1: 4}, {1: 4}), ({6: 2, 2: 1}, {4: 2, 1: 2})]
)
def test_a_short_bear_off_comes_to_its_exact_chances(sides):
    state = position(*sides)
    [trials] = roll_out(state, count=72).by_move
    wins = np.mean([trial.win_probabilities for trial in trials], axis=0)
    assert wins == pytest.approx([exact_win(state), 1 - exact_win(state)], abs=0.001)


@pytest.mark.parametrize("score", [{"cube": True}, {"match_length": 7, "scores": (4, 2)}])
@pytest.mark.parametrize("sides", [({1: 6}, {1: 6}), ({6: 1, 3: 1}, {4: 1, 3: 1})])
def test_the_cube_in_a_short_bear_off_comes_to_its_exact_value(sides, score):
    state = position(*sides, **score)
    exact = exact_equity(state), exact_equity(after(state, "double", "take"), state), 1
    assert values(state, "roll", "take", "drop", count=1296).mean(axis=1) == pytest.approx(
        exact, abs=0.005
    )


def test_a_double_is_worth_the_opposite_to_the_player_who_answers_it():
    state = position(*RACE, cube=True, beavers=True)
    actions = "roll", "take", "drop", "beaver"
    doublers = values(state, *actions, count=6)
    assert values(after(state, "double"), *actions, count=6) == pytest.approx(-doublers)
    assert doublers[3] == pytest.approx(2 * doublers[1])


@pytest.mark.parametrize(("beavers", "answer"), [(True, "beaver"), (False, "take")])
def test_inside_a_trial_an_underdogs_double_is_beavered(beavers, answer):
    # Such a double is seldom right, so this net has a cube in the middle favour whoever rolls next.
    net = build_net(load_cube_net().widths[:-1].tolist(), 1)
    matrices(net)[-1][-1] = PLAIN + 5 * (np.arange(len(PLAIN)) == 7)
    underdog = position({9: 4, 7: 4, 6: 7}, {9: 4, 7: 4, 6: 4, 5: 3}, cube=True, beavers=beavers)
    workspace, depths = new_workspace(load_evaluator(), net), np.zeros(2, np.int64)
    [played, answered] = (
        Rollout(workspace, underdog._replace(on_roll=mover), 1, depths) for mover in (1, 0)
    )
    expected = turned(answered.after_cube(answer, 0))
    assert played.after_play(board_for(underdog, 0), 0) == pytest.approx(expected)


def test_either_player_gets_the_same_figures_from_the_same_side_of_the_board():
    state = position(*LAST_SHOT, match_length=7, scores=(1, 4))
    mirrored = state._replace(sides=state.sides[::-1], scores=(4, 1), on_roll=1)
    [first], [second] = (roll_out(each, "take", count=12).by_move for each in (state, mirrored))
    for one, other in zip(first, second, strict=True):
        assert one.value == pytest.approx(other.value)
        assert one.gammon_probabilities == pytest.approx(other.gammon_probabilities[::-1])


@pytest.mark.parametrize(("truncate", "level"), [(1, 6), (2, 7)])
def test_with_every_roll_tried_a_truncated_rollout_is_the_search(truncate, level):
    state = position(dice=(6, 4), gammons=True)
    [searched] = analysis(state, "24/14", level=level).named
    [trials] = roll_out(state, "24/14", truncate=truncate, count=36).by_move
    for figure in "value", "win_probabilities", "gammon_probabilities", "backgammon_probabilities":
        mean = np.mean([getattr(trial, figure) for trial in trials], axis=0)
        assert mean == pytest.approx(getattr(searched, figure), abs=1e-6)


def test_the_luck_is_taken_out():
    [results] = values(position(*LAST_SHOT), count=72)
    # With their luck left in, they would all be 1 or -1.
    assert results.std() < math.sqrt(1 - results.mean() ** 2) / 4


def test_the_stated_error_matches_the_spread_over_seeds():
    state = position(*RACE, cube=True)
    runs = np.concatenate([values(state, count=12, seed=seed) for seed in range(100)])
    stated = math.sqrt(runs.var(axis=1, ddof=1).mean() / 12)
    assert stated == pytest.approx(runs.mean(axis=1).std(ddof=1), rel=0.2)


@pytest.mark.parametrize("level", [5, 6, 7])
def test_a_trial_depends_only_on_its_seed_its_number_and_its_move(level):
    state = position(dice=(2, 1), match_length=5)
    question = {"level": level, "seed": 9, "truncate": 5}
    whole = roll_out(state, "13/10", "24/21", count=5, **question).by_move
    part = roll_out(state, "24/21", first=3, count=2, player=Player(), **question).by_move
    assert part == (whole[1][3:],)
    assert roll_out(state, "24/21", count=5, **question | {"seed": 8}).by_move != whole[1:]


def test_a_player_who_looks_ahead_makes_other_plays():
    state = position(gammons=True)
    results = [values(state, level=level, truncate=8, count=24).tolist() for level in (5, 6, 7)]
    assert results[0] != results[1] != results[2]


def test_a_play_that_wins_needs_no_dice():
    [[trial]] = roll_out(position({1: 1}, {6: 15}, (2, 1), gammons=True), "1/off").by_move
    assert (trial.value, trial.win_probabilities, trial.gammon_probabilities) == (2, (1, 0), (1, 0))


def test_the_opening_is_even_whoever_starts():
    assert values(GAME.new(Options(cube=True)), truncate=4, count=3) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("sides", [({6: 1, 5: 1}, {2: 1}), ({7: 1, 2: 1}, {1: 1})])
def test_the_opening_roll_is_no_double(sides):
    # Player 1 wins with any roll, and player 0 needs a double or a 6-5 to be off first.
    state = position(*sides)._replace(opening=True)
    exact = 1 / 30 if 6 in sides[0] else 0
    [trials] = roll_out(state, count=30).by_move
    assert np.mean([trial.win_probabilities[0] for trial in trials]) == pytest.approx(exact)
    for level in 5, 7:
        assert ask(state, level).candidates[0].win_probabilities[0] == pytest.approx(exact)


@pytest.mark.parametrize(
    ("terms", "worth"),
    [
        ({"cube": True, "jacoby": True}, [1, 2, 3]),
        ({"cube": True, "gammons": False}, [1, 1, 1]),
        ({"match_length": 3, "scores": (2, 2)}, [1, 1, 1]),
    ],
)
def test_the_cubeless_equity_is_what_the_chances_are_worth(terms, worth):
    state = position(*LAST_SHOT[::-1], (2, 1), **terms)
    mirrored = state._replace(sides=state.sides[::-1], on_roll=1)
    for each, sign in (state, 1), (mirrored, -1):
        [best] = ask(each, 5).candidates
        [[trial]] = roll_out(each, best.notation).by_move
        for it in best, trial:
            chances = it.win_probabilities, it.gammon_probabilities, it.backgammon_probabilities
            points = np.diff(worth, prepend=0) @ np.array(chances) @ [sign, -sign]
            assert it.cubeless_equity == pytest.approx(points, abs=1e-6)


def test_nobody_doubles_in_the_crawford_game():
    state = position({1: 4}, {1: 4}, match_length=3, scores=(2, 0))._replace(crawford_game=True)
    assert values(state, count=36).mean() == pytest.approx(ask(state).candidates[0].value, abs=1e-6)


def test_a_slice_ends_at_its_deadline():
    answer = roll_out(position(cube=True), "roll", "take", count=36, deadline=0)
    assert (answer.by_move, answer.cut_short) == (((), ()), True)

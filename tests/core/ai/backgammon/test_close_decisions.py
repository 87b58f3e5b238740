import itertools
import time

import pytest

from rollwright_core.ai.backgammon import close_decisions
from rollwright_core.ai.backgammon.close_decisions import DEPTHS_AFTER_CUBE, DEPTHS_OF_PLAY
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.rollout import Rollout
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.questions import Choose
from tests.support.backgammon_ai import after, analysis, ask, position

ROLLED_OUT, CUBE_ROLLED_OUT = len(DEPTHS_OF_PLAY), len(DEPTHS_AFTER_CUBE)
RACE = {12: 2, 9: 2, 8: 1, 6: 4, 5: 3, 4: 3}, {11: 2, 8: 3, 6: 4, 5: 3, 4: 3}
CLOSE_CUBE = {6: 5, 5: 4, 4: 3, 3: 2, 2: 1}, {6: 6, 5: 4, 4: 3, 3: 2}


def test_only_a_close_choice_is_rolled_out():
    assert ask(position(dice=(3, 1)), 8).depth == 2
    assert ask(position(cube=True), 8).depth == 2
    assert ask(position(*RACE, (2, 1)), 8).depth == ROLLED_OUT


def test_rolled_out_plays_lead_the_rest_and_a_named_one_is_among_them():
    answer = analysis(position(*RACE, (2, 1)), "4/1", level=8)
    assert answer.named[0].depth == answer.candidates[0].depth == ROLLED_OUT
    candidates = ask(position(*RACE, (2, 1)), 8, max_candidates=99).candidates
    assert candidates[0].depth == ROLLED_OUT > candidates[-1].depth
    for each in candidates:
        assert each.value == pytest.approx(2 * each.win_probabilities[0] - 1)
        assert 0 <= each.backgammon_probabilities[0] <= each.gammon_probabilities[0]


@pytest.mark.parametrize("level", [7, 8])
def test_a_close_cube_decision_is_rolled_out_and_stays_near_the_search(level):
    state = position(*CLOSE_CUBE, cube=True, beavers=True)
    answer = ask(state, level)
    searched, rolled = ask(state, 6).cube, answer.cube
    assert answer.depth == CUBE_ROLLED_OUT
    assert rolled.no_double == pytest.approx(searched.no_double, abs=0.05)
    assert rolled.double_take == pytest.approx(searched.double_take, abs=0.05)
    assert rolled.double_beaver == pytest.approx(2 * rolled.double_take)


def test_level_7_gives_the_doubler_and_the_taker_the_same_figures():
    state = position(*CLOSE_CUBE, cube=True)
    doubler, taker = ask(state).cube, ask(after(state, "double")).cube
    assert (doubler.no_double, doubler.double_take) == (-taker.no_double, -taker.double_take)


def test_an_exact_answer_to_a_close_double_is_kept():
    # The taker wins 9 games in 36, so a take and a drop are worth the same.
    answer = ask(after(position({6: 1}, {1: 1}, cube=True), "double"), 8)
    assert (answer.depth, answer.cube.double_take) == (2, pytest.approx(-1))


def test_another_worker_gives_the_same_answer():
    state = position(*RACE, (4, 1), match_length=5)
    question = Choose(GAME.name, GAME.pack(state), 8, max_candidates=5)
    assert Player().choose(question, float("inf")) == ask(state, 8, max_candidates=5)


@pytest.mark.parametrize("state", [position(*RACE, (2, 1)), position(*CLOSE_CUBE, cube=True)])
def test_the_work_is_bounded_and_does_not_depend_on_what_is_cached(state, monkeypatch):
    rollouts = []

    def recorded(*arguments):
        rollouts.append(Rollout(*arguments))
        return rollouts[-1]

    monkeypatch.setattr(close_decisions, "Rollout", recorded)
    monkeypatch.setattr(close_decisions, "_LEAST_GAIN", -1)
    monkeypatch.setattr(close_decisions, "MAX_WORK", 2_000_000)
    first, second = ask(state, 8), ask(state, 8)
    assert (first, first.cut_short) == (second, False)
    assert first.depth == (ROLLED_OUT if state.dice else CUBE_ROLLED_OUT)
    assert 1_000_000 < rollouts[0].work == rollouts[1].work < 2_100_000


@pytest.mark.parametrize(("looks", "depth"), [(20, 2), (60, CUBE_ROLLED_OUT)])
def test_at_the_deadline_the_rounds_that_were_finished_stand(looks, depth, monkeypatch):
    state = position(*CLOSE_CUBE, cube=True)
    monkeypatch.setattr(close_decisions, "_LEAST_GAIN", -1)
    monkeypatch.setattr(time, "monotonic", itertools.count().__next__)
    answer = ask(state, 8, deadline=looks)
    monkeypatch.undo()
    assert (answer.depth, answer.cut_short) == (depth, True)
    assert (answer.cube == ask(state, 7).cube) == (depth > 2)

"""The PettingZoo environment of every game."""

import copy
import random
from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import rollwright_core as rw
from rollwright_core.games.catalogue import GAMES
from rollwright_core.pettingzoo import env
from tests.support.playthroughs import SETUPS

# PettingZoo's checks warn of a mask in a dictionary, unless the game is one of its own.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (is not a|space for each)")

every_setup = pytest.mark.parametrize(
    ("name", "setup"), [(name, setup) for name in GAMES for setup in SETUPS[name]]
)


def maker(name, setup, **more):
    return partial(env, name, **SETUPS[name][setup]._asdict(), **more)


def legal(environment):
    return np.flatnonzero(environment.last()[0]["action_mask"]).tolist()


def rewards_of_random_play(environment, seed):
    environment.reset(seed)
    chance, rewards = random.Random(seed), {}
    for agent in environment.agent_iter():
        _, rewards[agent], ended, _, _ = environment.last(observe=False)
        environment.step(None if ended else chance.choice(legal(environment)))
    return rewards


@every_setup
def test_pettingzoos_own_checks_pass(name, setup):
    api_test(maker(name, setup)(), num_cycles=100)
    seed_test(maker(name, setup), num_cycles=100)


@every_setup
def test_the_actions_reach_every_legal_move_and_no_other(name, setup):
    def outcomes(environment):
        for action in legal(environment):
            branch = copy.copy(environment)
            for field in "rewards", "_cumulative_rewards", "terminations":
                setattr(branch, field, dict(getattr(branch, field)))
            branch.step(action)
            yield from outcomes(branch) if branch.game is environment.game else [branch.game]

    environment, chance = maker(name, setup)().unwrapped, random.Random(1)
    environment.reset(1)
    for _ in range(8):
        game = environment.game
        after = {game.play(move) for move in game.legal_moves()}
        if game.over or any(each.result for each in after):
            break
        assert set(outcomes(environment)) == after
        while environment.game is game:
            environment.step(chance.choice(legal(environment)))


def test_a_step_shows_on_the_board_before_the_play_is_whole():
    environment = env("backgammon", position="XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10")
    environment.reset(1)
    environment.step(6 * 7 + 2)  # 8/5
    seen = environment.last()[0]["observation"]
    own = seen[:120].reshape(24, 5)
    assert [own[point - 1, :3].sum() for point in (8, 5)] == [2, 1]
    assert seen[244:250].tolist() == [0.25, 0, 0, 0, 0, 0]
    assert (environment.observe("player_1")["observation"][122:242] == seen[:120]).all()
    with pytest.raises(rw.RuleError, match="action 44 is not legal"):
        environment.step(6 * 7 + 2)


def test_the_winner_is_paid_the_games_points_and_each_seed_gives_its_own_game():
    environment, ends = env("backgammon", cube=True), set()
    for seed in 1, 2, 3:
        rewards = rewards_of_random_play(environment, seed)
        winner, points, *_ = environment.unwrapped.game.result
        assert rewards == {f"player_{winner}": points, f"player_{1 - winner}": -points}
        ends.add(environment.unwrapped.game)
    assert len(ends) == 3


@pytest.mark.parametrize(
    ("name", "options", "loss"),
    [("backgammon", {"match_length": 3}, -1), ("tandem", {"players": 3}, -0.5)],
)
def test_our_ai_takes_the_other_seats_and_beats_random_play(name, options, loss):
    make = partial(env, name, opponent=5, seat=1, **options)
    api_test(make(), num_cycles=20)
    seed_test(make, num_cycles=20)
    assert rewards_of_random_play(make(), 1) == {"player_1": loss}

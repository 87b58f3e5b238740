import math
from functools import cache

import numpy as np
import pytest

from rollwright_core.ai.tandem.player import Player
from rollwright_core.games.tandem.state import Options
from rollwright_core.questions import Analyse, Choose, RollOut
from tests.support.tandem import NORTH_AWAY, TANDEM, notations, play, position, random_position

LAST_FENCES = (
    "TANDEM=2:0:0:q25r25,g25i25,n25p25,v19v22/t6u6,y13y18,y21y24,y19y20/"
    "c1d1,h1k1,r1s1,n1q1/a3a4,a10a13,a17a20,a24a25"
)

player = cache(Player)


def roll_out(state, *moves, level=5, **question):
    question = RollOut("tandem", TANDEM.pack(state), level, moves=moves or ("roll",), **question)
    return player().roll_out(question, math.inf).by_move


def chances(trials):
    return np.array([trial.win_probabilities for trial in trials])


def winner(state, random):
    """Of a game that level 5 plays on through the rules."""
    while not state.result:
        state = TANDEM.roll(state, (int(random.integers(1, 7)),))
        answer = player().choose(Choose("tandem", TANDEM.pack(state), 5), math.inf)
        state = play(state, answer.candidates[0].notation)
    return state.result.winner


def test_a_rollout_agrees_with_games_played_out_and_has_less_luck():
    state, random = TANDEM.parse_position(LAST_FENCES), np.random.default_rng(1)
    wins = np.array([winner(state, random) == 0 for _ in range(600)])
    results = chances(roll_out(state, count=216)[0])[:, 0]
    error = math.hypot(wins.std() / math.sqrt(600), results.std() / math.sqrt(216))
    assert results.mean() == pytest.approx(wins.mean(), abs=3 * error)
    assert results.std() < wins.std() / 2


def test_the_stated_error_matches_the_spread_over_seeds():
    state = position(south="g5g9,h1l1,r1r4", west="c7f7,e12k12")
    runs = np.array(
        [chances(roll_out(state, count=6, seed=seed, truncate=8)[0])[:, 0] for seed in range(99)]
    )
    stated = math.sqrt(runs.var(axis=1, ddof=1).mean() / 6)
    assert stated == pytest.approx(runs.mean(axis=1).std(ddof=1), rel=0.2)


@pytest.mark.parametrize("level", [5, 6, 7])
def test_a_trial_depends_only_on_its_seed_its_number_and_its_move(level):
    state = position(players=3, player=1, die=4)
    one, other = notations(state)[:2]
    question = {"level": level, "seed": 5, "truncate": 4}
    whole = roll_out(state, one, other, count=4, **question)
    assert roll_out(state, other, first=2, count=2, **question) == (whole[1][2:],)
    assert roll_out(state, other, count=4, **question | {"seed": 6}) != whole[1:]
    for trial in whole[0]:
        assert trial.value == trial.win_probabilities[1]
        assert sum(trial.win_probabilities) == pytest.approx(1)


def test_a_player_who_looks_ahead_makes_other_plays():
    state = position(players=2)
    results = [roll_out(state, level=level, truncate=6, count=3) for level in (5, 6, 7)]
    assert results[0] != results[1] != results[2]


def test_a_play_that_wins_needs_no_dice():
    state = position(south="b25c25,d25e25,f25g25,k22k25", north=NORTH_AWAY, die=2)
    [[trial]] = roll_out(state, "k22-m25")
    assert (trial.value, trial.win_probabilities) == (1, (1, 0, 0, 0))


def test_a_game_that_runs_out_of_turns_is_nobodys():
    assert chances(roll_out(position(max_turns=5), count=6)[0]) == pytest.approx(0)


def test_odd_positions_are_played_to_their_end():
    for seed in range(6):
        state = random_position(seed, may_pass=seed % 2, max_turns=(2000, 30, 2)[seed % 3])
        assert np.isfinite(chances(roll_out(state, notations(state)[0])[0])).all()


@pytest.mark.parametrize("players", [2, 4])
def test_before_the_roll_for_the_start_no_seat_is_ahead(players):
    state = TANDEM.new(Options(players=players))
    even = pytest.approx([1 / players] * players, abs=0.002)
    [roll] = player().analyse(Analyse("tandem", TANDEM.pack(state), 5), math.inf).candidates
    assert roll.win_probabilities == even
    assert chances(roll_out(state, count=6, truncate=1)[0]).mean(axis=0) == even

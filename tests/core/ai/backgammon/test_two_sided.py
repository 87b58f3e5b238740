from functools import cache
from itertools import product
from math import comb, inf
from pathlib import Path
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest

from rollwright_core.ai.backgammon import rollout, two_sided
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options
from rollwright_core.questions import RollOut
from tests.support.backgammon_ai import (
    ROLLS,
    after,
    analysis,
    ask,
    exact_equity,
    exact_win,
    position,
    shared_player,
)

SCORES = [
    {"cube": True},
    {"cube": True, "cube_limit": 2},
    {"match_length": 7, "scores": (4, 2)},
    {"match_length": 5, "scores": (1, 3)},
]
SIDES = {6: 1, 3: 1, 1: 1}, {4: 1, 3: 1, 2: 1}
GNUBG_TABLE = Path("/var/lib/gnubg/gnubg_ts0.bd")


@pytest.mark.parametrize("level", [5, 6, 7, 8])
def test_every_level_knows_the_cubes_worth_in_a_short_bear_off(level):
    state = GAME.new(Options(cube=True), "IAAAoAAAAAAAAA")
    assert ask(state, level).cube.no_double == pytest.approx(-0.444, abs=0.001)


@pytest.mark.parametrize("score", SCORES)
def test_cube_decisions_are_exact_at_any_score(score):
    state = position(*SIDES, **score)
    answer = ask(state, 5)
    taken = exact_equity(after(state, "double", "take"), state)
    assert answer.cube.no_double == pytest.approx(exact_equity(state), abs=1e-6)
    assert answer.cube.double_take == pytest.approx(taken, abs=1e-6)
    win = exact_win(position(*SIDES))
    assert answer.candidates[0].win_probabilities[0] == pytest.approx(win, abs=1e-6)


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("level", [5, 8])
def test_the_best_plays_and_their_luck_average_to_the_exact_equity(score, level):
    state = position(*SIDES, **score)
    answers = [analysis(GAME.roll(state, dice), level=level) for dice, _ in ROLLS]
    values, exact = [answer.candidates[0].value for answer in answers], exact_equity(state)
    assert np.dot(values, [chance for _, chance in ROLLS]) == pytest.approx(exact, abs=1e-6)
    assert [answer.luck[0] + exact for answer in answers] == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize("score", SCORES)
def test_each_trial_of_a_short_bear_off_is_exact(score):
    state = position({5: 2, 4: 2, 2: 2}, {6: 2, 3: 2, 2: 2}, **score)
    question = RollOut(GAME.name, GAME.pack(state), 5, moves=("roll", "take"), count=3)
    rolls, takes = shared_player().roll_out(question, float("inf")).by_move
    cube = ask(state, 5).cube
    assert [trial.value for trial in rolls] == pytest.approx([cube.no_double] * 3, abs=1e-6)
    assert [trial.value for trial in takes] == pytest.approx([cube.double_take] * 3, abs=1e-4)


@cache
def gnubg_equities():
    """By the two boards: with no cube, then owning it, with it centred, and against it."""
    return np.fromfile(GNUBG_TABLE, "<u2", offset=40).reshape(924, 924, 4) / 32767.5 - 1


def gnubg_row(home):
    return sum(comb(sum(home[5 - rank :]) + rank, rank + 1) for rank in range(6))


@pytest.mark.gnubg
def test_level_5_agrees_with_gnu_backgammons_two_sided_table():
    homes = [home for home in product(range(7), repeat=6) if 0 < sum(home) <= 6]
    random, slowest = Random(1), (0, 0, 0, 0, 0, 6)
    for pair in [(slowest, slowest), *(random.choices(homes, k=2) for _ in range(300))]:
        state = position(*(dict(enumerate(home, 1)) for home in pair), cube=True)
        centred, owned = ask(state, 5), ask(state._replace(cube_owner=0, cube_value=2), 5)
        cubeless, cube = centred.candidates[0].cubeless_equity, centred.cube
        ours = [cubeless, owned.cube.no_double, cube.no_double, cube.double_take / 2]
        assert ours == pytest.approx(gnubg_equities()[tuple(map(gnubg_row, pair))], abs=2e-4)


def test_the_slices_of_a_rollout_share_one_table(monkeypatch):
    monkeypatch.setattr(rollout, "solve", solve := Mock(wraps=two_sided.solve))
    packed = GAME.pack(position({6: 2, 2: 1}, {5: 2, 4: 1}, cube=True, cube_limit=8))
    for first in range(3):
        question = RollOut(GAME.name, packed, moves=("roll",), first=first, count=1)
        shared_player().roll_out(question, inf)
    assert solve.call_count == 1

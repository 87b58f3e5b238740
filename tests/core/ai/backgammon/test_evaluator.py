from random import Random

import numpy as np
import pytest

from harness.backgammon_games import play
from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.evaluator import (
    CONTACT,
    OUTCOMES,
    POINTS_WON,
    RACE,
    evaluate,
    stage_of,
)
from rollwright_core.ai.backgammon.inputs import ALL_INPUTS, write_quick, write_tactics
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.transpositions import evaluate_once, new_transpositions
from rollwright_core.ai.backgammon.weights import load_nets, save_nets
from rollwright_core.ai.nets.files import WeightsError
from rollwright_core.ai.nets.net import aligned
from rollwright_core.ai.nets.quantised import MAX_INPUT, forward_quantised
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Options
from tests.support.backgammon_ai import shared_player
from tests.support.nets import exact_chances


@pytest.fixture(scope="module")
def evaluator():
    return load_evaluator()


@pytest.fixture(scope="module")
def boards():
    random, start = Random(1), GAME.new(Options(gammons=True))
    games = (play(shared_player(), start, (4, 4), random) for _ in range(10))
    return np.array([board_for(state, state.on_roll) for game in games for state, *_ in game])


def inputs_of(boards):
    inputs = aligned(len(boards), ALL_INPUTS)
    for board, row in zip(boards, inputs, strict=True):
        write_quick(board, row)
        write_tactics(board, row)
    return inputs


@pytest.mark.parametrize(("name", "stage"), [("contact", CONTACT), ("race", RACE)])
def test_quantising_the_shipped_nets_hardly_moves_an_equity(evaluator, boards, name, stage):
    inputs = inputs_of([board for board in boards if stage_of(board) == stage])
    exact, rounded = exact_chances(load_nets()[name], inputs), aligned(len(inputs), 8)
    forward_quantised(getattr(evaluator, name), inputs, len(inputs), rounded)
    gaps = abs((exact - rounded)[:, :OUTCOMES] @ POINTS_WON)
    assert gaps.mean() < 0.002
    assert gaps.max() < 0.015


def test_no_input_is_too_large_for_a_quantised_net():
    stacks = [bytes(15 * (at == point) for at in range(BAR + 1)) for point in range(1, BAR + 1)]
    lone = [bytes(min(count, 1) for count in stack) for stack in stacks]
    boards = [board_of(one, other) for one in stacks + lone for other in stacks + lone]
    assert 5 < abs(inputs_of(boards)).max() < MAX_INPUT


def test_the_cache_gives_what_the_evaluator_gives(evaluator, boards):
    repeated, known = boards[np.arange(900) % 400], new_transpositions()
    expected = aligned(len(repeated), OUTCOMES)
    evaluate(evaluator, evaluator.contact, repeated, expected)
    for count in 50, 900, 900:
        chances = aligned(count, OUTCOMES)
        evaluate_once(evaluator, known, repeated[:count], chances)
        assert np.array_equal(chances, expected[:count])
    assert np.mean(known.places[:900] < 0) > 0.95


def test_weights_that_are_not_numbers_are_refused(tmp_path):
    nets = load_nets()
    nets["race"].weights[5] = np.inf
    save_nets(tmp_path / "diverged.weights", nets)
    with pytest.raises(WeightsError, match=r"diverged\.weights are not all finite"):
        load_evaluator(tmp_path / "diverged.weights")

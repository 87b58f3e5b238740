import numpy as np
import pytest

from rollwright_core.ai.backgammon.evaluator import POINTS_WON, evaluate
from rollwright_core.ai.backgammon.gammon_prices import gammon_price
from rollwright_core.ai.backgammon.loading import build_evaluator
from rollwright_core.ai.backgammon.replies import expand, new_play_buffers
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.backgammon.weights import load_nets
from rollwright_core.compiling.devices import Cpu
from rollwright_core.games.backgammon.bits import OPPONENT
from rollwright_core.games.backgammon.board import checked_sides, has_finished
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon.actor import new_games, play
from rollwright_core.training.backgammon.gpu_turns import GpuTurns
from rollwright_core.training.backgammon.starts import starting_boards
from rollwright_core.training.backgammon.turns import ProcessorTurns
from tests.support.devices import GpuPath


@pytest.fixture(scope="module", params=[Variant.STANDARD, Variant.PLAKOTO, Variant.FEVGA])
def variant(request):
    return request.param


@pytest.fixture(scope="module")
def nets(variant):
    return load_nets(variant=variant)


@pytest.fixture(scope="module")
def evaluator(nets, variant):
    return build_evaluator(nets, variant)


@pytest.fixture(scope="module")
def played(nets, variant):
    games = new_games(Cpu(), variant, 8, seed=1)
    return play(Cpu(), ProcessorTurns(nets, variant), games, depth=0.1, seed=1)


@pytest.mark.parametrize("each", PARTS)
def test_every_start_is_a_board_that_the_rules_allow(each):
    boards = starting_boards(each, 1000, seed=1)
    for board in boards:
        sides = board[:26].tobytes(), board[OPPONENT : OPPONENT + 26].tobytes()
        assert checked_sides(sides, each) == sides
        assert not any(map(has_finished, sides))
    assert len(np.unique(boards[:, :26], axis=0)) > 200


def test_a_target_is_the_average_of_each_rolls_best_play(evaluator, played):
    buffers, gaps = new_play_buffers(), []
    for board, target in zip(played.positions, played.targets, strict=True):
        if gammon_price(board, 0) == gammon_price(board, OPPONENT) == 1:
            best = []
            for die, other in DICE:
                count = expand(evaluator, buffers, board, die, other, 0)
                evaluate(evaluator, evaluator.contact, buffers.boards[:count], buffers.chances)
                best.append(-(buffers.chances[:count] @ POINTS_WON).min())
            gaps.append(ROLL_CHANCES @ best - target @ POINTS_WON)
    assert len(gaps) > 30
    # The scout may hide a best play, and so only ever lowers a target.
    assert min(gaps) > -1e-5
    assert np.mean(gaps) < 0.01


def test_the_gpus_arithmetic_gives_the_processors_chances_and_targets(variant, nets, played):
    gpu, processor = GpuTurns(GpuPath(), nets, variant), ProcessorTurns(nets, variant)
    boards = played.positions[::4].copy()
    assert gpu.chances(boards) == pytest.approx(processor.chances(boards), abs=0.005)
    rolls, slips = np.arange(len(boards)) % 21, np.zeros(len(boards), np.float32)
    one, other = (
        each.take(boards, rolls, slips, np.random.default_rng(1)) for each in (gpu, processor)
    )
    assert np.mean(abs(one.chances - other.chances)) < 0.001
    assert np.mean((one.boards == other.boards).all(axis=1)) > 0.8

import numpy as np
import pytest

from rollwright_core.ai.backgammon.evaluator import OUTCOMES, POINTS_WON, evaluate
from rollwright_core.ai.backgammon.gammon_prices import gammon_price
from rollwright_core.ai.backgammon.loading import build_evaluator
from rollwright_core.ai.backgammon.replies import expand, new_play_buffers
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES
from rollwright_core.ai.backgammon.weights import load_nets
from rollwright_core.compiling.devices import Cpu
from rollwright_core.games.backgammon.bits import OPPONENT
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon.actor import new_games, play
from rollwright_core.training.backgammon.batches import BatchEvaluator
from rollwright_core.training.backgammon.starts import starting_boards
from tests.support.devices import GpuPath


@pytest.fixture(scope="module")
def nets():
    return load_nets()


@pytest.fixture(scope="module")
def evaluator(nets):
    return build_evaluator(nets)


@pytest.fixture(scope="module")
def played(nets):
    return play(
        Cpu(),
        BatchEvaluator(Cpu(), nets, Variant.STANDARD),
        new_games(Cpu(), Variant.STANDARD, 8, seed=1),
        td_lambda=0,
        seed=1,
    )


def test_every_start_is_a_board_that_the_kernels_can_take():
    boards = starting_boards(Variant.STANDARD, 3000, seed=1)
    mine, theirs = boards[:, :26], boards[:, OPPONENT : OPPONENT + 26]
    assert set(mine.sum(axis=1)) == set(theirs.sum(axis=1)) == {15}
    assert not np.any((mine[:, 1:25] > 0) & (theirs[:, 24:0:-1] > 0))
    assert np.mean((mine[:, 20:25] > 1).sum(axis=1) > 1) > 0.05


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
    assert np.mean(gaps) < 0.005


def test_the_gpus_arithmetic_gives_the_evaluators_chances(nets, evaluator, played):
    expected = np.zeros((len(played.positions), OUTCOMES), np.float32)
    evaluate(evaluator, evaluator.contact, played.positions, expected)
    chances, _ = BatchEvaluator(GpuPath(), nets, Variant.STANDARD).judge(played.positions)
    assert chances == pytest.approx(expected, abs=0.005)

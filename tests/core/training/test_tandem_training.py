import numpy as np
import pytest

from rollwright_core.ai.tandem.chances import DRAW
from rollwright_core.ai.tandem.weights import LOG_TURNS, SHARPNESS, load_weights
from rollwright_core.compiling.devices import Cpu
from rollwright_core.training.tandem.actor import NO_LIMIT, finished_games, play
from rollwright_core.training.tandem.batches import TURNS_LEFT, Judge, run_net
from rollwright_core.training.tandem.calibration import calibrated_output
from rollwright_core.training.tandem.learner import TandemLearner, random_weights
from rollwright_core.training.tandem.pooling import table_gradient
from tests.support.devices import GpuPath


@pytest.fixture(scope="module")
def rounds():
    """Enough turns of twelve three-player games for each to end."""
    weights, games, rounds = load_weights(), finished_games(Cpu(), 12), []
    for seed in range(12):
        rounds.append(play(Cpu(), weights, 3, games, 0.0, seed))
        games = rounds[-1].games
    return rounds


def chances(weights, positions, device=None):
    return Judge(device or Cpu(), weights, 3)(positions).evaluations[:, :DRAW]


def test_games_end_and_only_a_turn_limit_leaves_a_chance_of_a_draw(rounds):
    assert sum(played.ended for played in rounds) >= 12
    positions = np.concatenate([played.positions for played in rounds])
    totals = np.concatenate([played.targets for played in rounds]).sum(axis=1)
    limited = positions[:, TURNS_LEFT] < NO_LIMIT / 2
    assert totals[~limited] == pytest.approx(1, abs=1e-5)
    assert totals[limited].min() < 0.9


def test_calibration_mends_chances_that_are_too_sure_and_a_wrong_pace(rounds):
    weights, start = load_weights(), rounds[0].positions[:3].copy()
    start[:, TURNS_LEFT] = 75, 140, NO_LIMIT
    later = rounds[4].positions[-9:].copy()
    later[:, TURNS_LEFT] = NO_LIMIT
    truth = chances(weights, later)
    weights.output[:, -1, [LOG_TURNS, SHARPNESS]] += 1
    assert chances(weights, start)[1].sum() < 0.1
    wrong = abs(chances(weights, later) - truth).mean()

    weights.output[1] = calibrated_output(weights, 3, 120, np.random.default_rng(0))
    assert chances(weights, start).sum(axis=1) == pytest.approx([0, 1, 1], abs=0.15)
    assert abs(chances(weights, later) - truth).mean() < wrong / 2


def test_a_gpu_and_a_processor_find_the_same_gradient(rounds):
    weights, positions = load_weights(), rounds[5].positions[::8]
    gradients = []
    for device in Cpu(), GpuPath():
        rows, readings, _ = run_net(device, weights, 3, positions)
        inputs = readings.inputs.reshape(len(positions), 3, -1)
        error = np.random.default_rng(0).normal(size=inputs.shape).astype(np.float32)
        gradients.append(table_gradient(device, weights.table, rows, inputs, error))
    assert abs(gradients[0]).max() > 1
    assert np.allclose(*gradients, atol=1e-4)


def test_the_gpus_arithmetic_gives_the_chances_of_the_16_bit_evaluator(rounds):
    weights, positions = load_weights(), np.concatenate([each.positions[::9] for each in rounds])
    gaps = abs(chances(weights, positions, GpuPath()) - chances(weights, positions))
    assert 0 < gaps.mean() < 3e-4
    assert gaps.max() < 5e-3


@pytest.mark.parametrize("draws", [0.1, 0.9])
def test_the_chance_of_a_draw_is_learned(rounds, draws):
    weights, positions = load_weights(), rounds[0].positions[:48].copy()
    positions[:, TURNS_LEFT] = NO_LIMIT
    targets = (chances(weights, positions) * (1 - draws)).astype(np.float32)
    positions[:, TURNS_LEFT] = 85
    learner = TandemLearner(Cpu(), weights)
    for _ in range(120):
        learner.step(3, positions, targets, 0.003)
    drawn = 1 - chances(learner.weights, positions).sum(axis=1).mean()
    assert drawn == pytest.approx(draws, abs=0.05)


def test_a_new_net_learns_what_carries_over_to_games_that_it_has_not_seen(rounds):
    random = np.random.default_rng(0)
    by_game = np.concatenate([played.positions.reshape(16, 12, -1) for played in rounds])
    positions, unseen = (np.concatenate(part) for part in (by_game[:, :10], by_game[:, 10:]))
    targets, truth = chances(load_weights(), positions), chances(load_weights(), unseen)
    learner = TandemLearner(Cpu(), random_weights(random))
    before = np.square(chances(learner.weights, unseen) - truth).mean()
    for _ in range(120):
        batch = random.integers(len(positions), size=64)
        learner.step(3, positions[batch], targets[batch].astype(np.float32), 0.005)
    assert np.square(chances(learner.weights, unseen) - truth).mean() < 0.8 * before

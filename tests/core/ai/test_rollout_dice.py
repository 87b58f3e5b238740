import numpy as np
import pytest

from rollwright_core.ai.rollouts import trial_rolls


def rolls(seed, trials, faces, turns):
    return np.array([trial_rolls(seed, trial, faces, turns) for trial in trials])


@pytest.mark.parametrize("faces", [36, 6])
def test_the_first_rolls_are_spread_evenly(faces):
    for block in rolls(7, range(108), faces, 1).reshape(-1, faces):
        assert sorted(block) == list(range(faces))


def test_any_one_trial_has_fair_dice_over_the_seeds():
    thrown = np.array([trial_rolls(seed, 0, 6, 8) for seed in range(600)])
    for turn in thrown.T:
        assert np.bincount(turn) == pytest.approx([100] * 6, abs=35)


def test_later_rolls_differ_between_trials_and_between_seeds():
    later = [rolls(seed, range(50), 36, 12)[:, 1:] for seed in (0, 1, 2**32, 2**63 - 1)]
    assert len(np.unique(np.concatenate(later), axis=0)) == 200

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from rollwright_core.ai.nets.files import WeightsError, arrays_of, load_arrays, save_arrays
from rollwright_core.ai.nets.net import matrices
from rollwright_core.compiling.devices import Cpu
from rollwright_core.training.learner import NetLearner, random_net, signals_through
from rollwright_core.training.lockstep import Played, add_corrections
from rollwright_core.training.replay_buffer import ReplayBuffer
from rollwright_core.training.run import Files, Length, Run


def parity_batch(random):
    inputs = random.normal(size=(128, 16)).astype(np.float32)
    return inputs, np.eye(2, dtype=np.float32)[(inputs[:, 0] * inputs[:, 1] > 0).astype(int)]


class Parity:
    """Learns whether two inputs have the same sign, and is interrupted after `rounds`."""

    def __init__(self, rounds=None, hidden=32):
        self.random = np.random.default_rng(1)
        self.learner = NetLearner(Cpu(), random_net([16, hidden], 2, self.random), [[1, -1]])
        self.rounds = rounds
        self.progress = []
        self.played = []
        self.positions = []
        self.acted = 0

    def new_games(self):
        return [None]

    def actors(self, games):
        self.acted += 1
        return [partial(Played, None, *parity_batch(self.random), 0.0, 1)]

    def remember(self, played):
        self.played = played

    def learn(self, positions, progress):
        self.progress.append(progress)
        self.positions.append(positions)
        for each in self.played:
            self.learner.step(each.positions, each.targets, 0.01)

    def state(self):
        return self.learner.state()

    def save(self, path):
        save_arrays(path, arrays_of({"net": self.learner.net}))


def train(trainer, folder, length, teacher=None, extend=False):
    said = []
    run = Run(Cpu(), trainer, Files(*(folder / name for name in Files._fields)), teacher)
    if extend:
        run.extend()
    with ThreadPoolExecutor(1) as actors:
        stopped = lambda: len(trainer.progress) == trainer.rounds  # noqa: E731
        return run.train(length, actors, said.append, stopped), said


def test_a_run_finds_a_rule_that_no_linear_model_can(tmp_path):
    trainer = Parity()
    finished, said = train(trainer, tmp_path, Length(300 * 128))
    assert finished
    assert said[-1].split()[:3] == ["100.0%", "38,400", "positions"]
    assert trainer.progress == pytest.approx(np.arange(1, 301) / 300)
    inputs, targets = parity_batch(trainer.random)
    logits = signals_through(Cpu(), matrices(trainer.learner.net), inputs, squared=True)[-1]
    assert np.mean(logits[:, :2].argmax(axis=1) == targets.argmax(axis=1)) > 0.93


def test_a_teacher_plays_the_first_half_of_the_games_and_learns_nothing(tmp_path):
    pupil, teacher = Parity(), Parity()
    train(pupil, tmp_path, Length(100 * 128), teacher)
    assert (teacher.acted, pupil.acted) == (51, 50)
    assert (len(teacher.progress), len(pupil.progress)) == (0, 100)


def test_a_finished_run_is_extended_from_before_its_rate_fell(tmp_path):
    halfway = Parity(rounds=20)
    (tmp_path / "half").mkdir()
    train(halfway, tmp_path / "half", Length(40 * 128))
    train(Parity(), tmp_path, Length(40 * 128))

    further = Parity(rounds=0)
    train(further, tmp_path, Length(10 * 128), extend=True)
    for key, learned in halfway.state().items():
        assert np.array_equal(further.state()[key], learned)
    further.rounds = None
    assert train(further, tmp_path, Length(10 * 128))[0]
    assert further.progress == pytest.approx(np.arange(1, 11) / 10)
    assert further.positions[-1] == 31 * 128


def test_a_replay_buffer_draws_only_from_its_newest_positions():
    buffer = ReplayBuffer(np, 10, seed=1)
    for first in range(0, 24, 8):
        numbers = np.arange(first, first + 8)[:, None]
        buffer.add(numbers, -numbers)
    positions, targets = buffer.sample(200, 6)
    assert set(positions.ravel()) == set(range(18, 24))
    assert np.array_equal(positions, -targets)


def test_a_correction_passes_back_turn_by_turn_until_a_trace_is_cut():
    guesses, targets = np.full((2, 4, 1, 2), 0.5)
    targets[3] = 0.9, 0.1
    add_corrections(targets, guesses, np.array([[0], [0.5], [0.5], [0.5]]), slice(None, None, -1))
    assert targets[:, 0, 0] == pytest.approx([0.5, 0.6, 0.3, 0.9])


def test_an_interrupted_run_resumes_with_all_that_it_had_learned(tmp_path):
    first = Parity(rounds=20)
    assert train(first, tmp_path, Length(40 * 128))[0] is False
    assert "net.weights" in load_arrays(tmp_path / "weights")

    second = Parity()
    second.learn = lambda positions, progress: second.progress.append(progress)
    finished, said = train(second, tmp_path, Length(40 * 128))
    assert finished
    assert said[0] == "Resuming at 50.0% of the run"
    assert second.progress[0] == 21 / 40
    for key, learned in first.state().items():
        assert np.array_equal(second.state()[key], learned)
    assert {path.name for path in tmp_path.iterdir()} == {"weights", "steady"}


def test_a_checkpoint_of_another_shape_is_refused_and_kept(tmp_path):
    train(Parity(rounds=1), tmp_path, Length(seconds=600))
    with pytest.raises(WeightsError, match="another game or version"):
        train(Parity(hidden=48), tmp_path, Length(seconds=600))
    assert (tmp_path / "checkpoint").exists()

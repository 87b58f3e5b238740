import os
import signal

import numpy as np
import pytest
from click.testing import CliRunner

from ai_worker.backgammon.evaluator import NET_INPUTS, WEIGHTS
from ai_worker.nets.files import WeightsError, load_nets, save_nets
from ai_worker.nets.net import aligned, forward
from ai_worker.training.course import run_course
from ai_worker.training.learner import Learner, random_net
from ai_worker.training.replay import Replay
from engine_service.cli.train import command


class Parity:
    """Learns whether two inputs have the same sign, and is interrupted after `rounds`."""

    def __init__(self, rounds=None, hidden=32):
        self.random = np.random.default_rng(1)
        self.learner = Learner(random_net([16, hidden], 2, self.random))
        self.rounds = rounds
        self.progress = []

    def batch(self):
        inputs = self.random.normal(size=(128, 16)).astype(np.float32)
        return inputs, np.eye(2, dtype=np.float32)[(inputs[:, 0] * inputs[:, 1] > 0).astype(int)]

    def parts(self):
        return {"learner": self.learner}

    def advance(self, progress):
        self.progress.append(progress)
        if len(self.progress) == self.rounds:
            os.kill(os.getpid(), signal.SIGINT)
        self.learner.step(*self.batch(), 0.01)

    def save(self, path):
        save_nets(path, {"net": self.learner.net})

    def report(self):
        return "learning"


def course(trainer, folder, seconds):
    said = []
    return run_course(
        trainer, folder / "weights", folder / "checkpoint", seconds, said.append
    ), said


def test_a_learner_finds_a_rule_that_no_linear_model_can():
    trainer = Parity()
    for _ in range(300):
        trainer.advance(0)
    inputs, targets = trainer.batch()
    chances = aligned(len(inputs), 8)
    forward(trainer.learner.net, inputs, len(inputs), chances)
    assert np.mean(chances.argmax(axis=1) == targets.argmax(axis=1)) > 0.93


def test_a_replay_draws_only_from_its_newest_positions():
    replay = Replay(10, 1, 1)
    for first in range(0, 24, 8):
        numbers = np.arange(first, first + 8)[:, None]
        replay.add(numbers, -numbers)
    positions, targets = replay.sample(200, 6, np.random.default_rng(1))
    assert set(positions.ravel()) == set(range(18, 24))
    assert np.array_equal(positions, -targets)


def test_an_interrupted_course_resumes_with_all_that_it_had_learned(tmp_path):
    first = Parity(rounds=20)
    assert course(first, tmp_path, 600)[0] is False

    second = Parity()
    second.advance = lambda progress: second.progress.append(progress)
    finished, said = course(second, tmp_path, 0.01)
    assert finished
    assert said[0].startswith("Resuming at")
    assert second.progress[0] > first.progress[-1] > 0
    for key, learned in first.learner.state().items():
        assert np.array_equal(second.learner.state()[key], learned)
    assert [path.name for path in tmp_path.iterdir()] == ["weights"]


def test_a_checkpoint_of_another_shape_is_refused_and_kept(tmp_path):
    course(Parity(rounds=1), tmp_path, 600)
    with pytest.raises(WeightsError, match="another game or version"):
        course(Parity(hidden=48), tmp_path, 600)
    assert (tmp_path / "checkpoint").exists()


def train(folder, *arguments):
    return CliRunner().invoke(
        command, ["backgammon", "--folder", str(folder), "--minutes", "0.001", *arguments]
    )


def test_training_from_nothing_writes_weights_that_have_moved(tmp_path):
    result = train(tmp_path, "--start", "nothing", "--seed", "1")
    assert "100.0%" in result.output
    assert "Finished" in result.output
    for net in load_nets(tmp_path / WEIGHTS.name, NET_INPUTS).values():
        # The last layer starts at zero.
        assert np.isfinite(net.weights).all()
        assert net.weights[-16:].any()


def test_training_starts_from_the_shipped_weights(tmp_path):
    assert train(tmp_path).exit_code == 0
    trained, shipped = (load_nets(path, NET_INPUTS) for path in (tmp_path / WEIGHTS.name, WEIGHTS))
    assert trained["contact"].weights == pytest.approx(shipped["contact"].weights, abs=0.01)


def test_the_weights_of_a_finished_course_are_not_overwritten_unasked(tmp_path):
    weights = tmp_path / WEIGHTS.name
    weights.write_bytes(WEIGHTS.read_bytes())
    assert "is from a finished course" in train(tmp_path, "--start", "nothing").output
    assert weights.read_bytes() == WEIGHTS.read_bytes()
    assert "Finished" in train(tmp_path, "--start", str(weights)).output


def test_a_missing_start_is_one_clear_line(tmp_path):
    result = train(tmp_path, "--start", "absent.weights")
    assert result.exit_code == 1
    assert result.output == (
        "Error: cannot read the weights in absent.weights: No such file or directory\n"
    )

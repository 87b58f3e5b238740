import os
import signal

import numpy as np
import pytest
from click.testing import CliRunner

from rollwright_cli.commands.train import command
from rollwright_core.ai.backgammon.weights import WEIGHTS, load_nets
from rollwright_core.ai.tandem import weights as tandem
from rollwright_core.training.backgammon import trainer
from rollwright_core.training.tandem import trainer as tandem_trainer


@pytest.fixture(autouse=True)
def small(monkeypatch):
    sizes = trainer.CPU_SIZES._replace(actors=2, games=2, batch=64, window=1000)
    monkeypatch.setattr(trainer, "CPU_SIZES", sizes)
    monkeypatch.setattr(trainer, "REFINING_SIZES", sizes)
    monkeypatch.setitem(trainer.HIDDEN_LAYERS, "contact", (16,))
    monkeypatch.setattr(tandem_trainer, "CALIBRATION_GAMES", 5)


def train(folder, *arguments, game="backgammon"):
    return CliRunner().invoke(command, [game, "--folder", str(folder), *arguments])


def test_a_seed_trains_the_same_weights_on_any_number_of_cores(tmp_path):
    for cores in "12":
        flags = "--start", "nothing", "--seed", "1", "--positions", "192", "--cores", cores
        assert "Finished" in train(tmp_path / cores, *flags).output
    one, two = (load_nets(tmp_path / cores / WEIGHTS.name) for cores in "12")
    for name, net in one.items():
        assert np.array_equal(net.weights, two[name].weights)
    # The last layer starts at zero.
    assert one["contact"].weights[-16:].any()


def test_training_starts_from_the_shipped_weights(tmp_path):
    assert train(tmp_path, "--minutes", "1e-6").exit_code == 0
    race = load_nets(tmp_path / WEIGHTS.name)["race"]
    assert np.array_equal(race.weights, load_nets()["race"].weights.astype(np.float16))
    assert train(tmp_path, "--positions", "1", game="tandem").exit_code == 0
    trained = tandem.load_weights(tmp_path / tandem.WEIGHTS.name)
    assert np.array_equal(trained.hidden, tandem.load_weights().hidden)
    shipped = tandem.load_weights().output
    assert np.array_equal(trained.output[:, :, 0], shipped[:, :, 0])
    assert (trained.output[:, -1, 1:5] != shipped[:, -1, 1:5]).all()


def test_a_file_of_another_kind_in_the_folder_is_not_overwritten(tmp_path):
    (notes := (tmp_path / WEIGHTS.name).with_suffix(".steady")).write_text("keep")
    assert "would overwrite" in train(tmp_path, "--positions", "1").output
    assert notes.read_text() == "keep"


def test_the_weights_of_a_finished_run_are_not_overwritten_unasked(tmp_path):
    weights = tmp_path / WEIGHTS.name
    weights.write_bytes(WEIGHTS.read_bytes())
    assert "is from a finished run" in train(tmp_path, "--start", "nothing").output
    assert weights.read_bytes() == WEIGHTS.read_bytes()
    assert "Finished" in train(tmp_path, "--start", str(weights), "--positions", "1").output


def test_extending_a_run_keeps_the_weights_that_it_had_finished_with(tmp_path):
    train(tmp_path, "--start", "nothing", "--positions", "192")
    first = (tmp_path / WEIGHTS.name).read_bytes()
    assert "Finished" in train(tmp_path, "--extend", "--positions", "192").output
    assert (tmp_path / "backgammon.1.weights").read_bytes() == first
    assert (tmp_path / WEIGHTS.name).read_bytes() != first


def test_ctrl_c_saves_a_run_for_the_same_command_to_resume(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        interrupt = lambda *_: os.kill(os.getpid(), signal.SIGINT)  # noqa: E731
        patch.setattr(trainer.BackgammonTrainer, "learn", interrupt)
        assert "Stopped" in train(tmp_path, "--positions", "256").output
    assert train(tmp_path, "--positions", "256").output.startswith("Resuming at 25.0%")


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--extend"], "backgammon.steady: No such file or directory"),
        (["--start", "absent"], "cannot read the weights in absent: No such file or directory"),
        (["--teacher", str(tandem.WEIGHTS)], "are for another game or version"),
        (["--start", str(tandem.WEIGHTS)], "are for another game or version"),
        (["--positions", "1", "--minutes", "1"], "--positions or --minutes, not both"),
    ],
)
def test_a_bad_flag_is_one_clear_line(tmp_path, flags, complaint):
    result = train(tmp_path, *flags)
    assert result.exit_code
    assert complaint in result.output.splitlines()[-1]

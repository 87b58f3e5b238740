"""Files of the first format, laid out here as the release wrote them, with random weights."""

import numpy as np
import pytest

from ai_worker.backgammon import weights as backgammon
from ai_worker.catalogue import weights_by_game
from ai_worker.nets.files import WeightsError, load_arrays, save_arrays
from ai_worker.nets.net import matrices
from ai_worker.tandem import weights as tandem

RANDOM = np.random.default_rng(1)


def test_backgammon_weights_of_the_first_format_ignore_the_later_inputs(tmp_path):
    arrays = {}
    for name, inputs in {"contact": 272, "scout": 224, "race": 224}.items():
        arrays[f"{name}.weights"] = RANDOM.random((inputs + 1) * 32 + 33 * 16, np.float32)
        arrays |= {f"{name}.widths": [inputs, 32, 16], f"{name}.outcomes": 6}
    save_arrays(tmp_path / "old", arrays)
    nets = backgammon.load_nets(tmp_path / "old")
    assert np.array_equal(nets["scout"].weights, arrays["scout.weights"])
    for name in "contact", "large":
        first, second = matrices(nets[name])
        assert not first[272:-1].any()
        kept = np.concatenate([first[:272], first[-1], second], axis=None)
        assert np.array_equal(kept, arrays["contact.weights"])


def test_tandem_weights_of_the_first_format_give_the_same_sums(tmp_path):
    shapes = {"table": (4713, 64), "hidden": (3, 145, 64), "output": (3, 65, 16)}
    old = {name: RANDOM.random(shape).astype(np.float16) for name, shape in shapes.items()}
    save_arrays(tmp_path / "old", old)
    new = tandem.load_weights(tmp_path / "old")

    def sums(table, hidden):
        return np.concatenate([table[7], table[9], np.arange(17)], dtype=float) @ hidden

    assert sums(new.table, new.hidden) == pytest.approx(sums(old["table"], old["hidden"]))
    assert np.array_equal(new.output, old["output"])


def test_a_file_is_given_to_the_game_whose_layout_it_has(tmp_path):
    files = {"tandem": tandem.WEIGHTS, "backgammon": backgammon.WEIGHTS}
    assert weights_by_game(files.values()) == files
    with pytest.raises(WeightsError, match="both for tandem"):
        weights_by_game([tandem.WEIGHTS] * 2)
    save_arrays(tmp_path / "other", load_arrays(backgammon.WEIGHTS) | {"layout": "0123"})
    with pytest.raises(WeightsError, match="other are for another game or version"):
        weights_by_game([tmp_path / "other"])

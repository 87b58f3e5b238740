"""Files of the first format, laid out here as the release wrote them, with random weights."""

import math

import numpy as np
import pytest

from ai_worker.loading import load_players
from rollwright_core.ai.backgammon import weights as backgammon
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.nets.files import WeightsError, load_arrays, save_arrays
from rollwright_core.ai.nets.net import matrices
from rollwright_core.ai.player import players_of
from rollwright_core.ai.tandem import weights as tandem
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.tandem.state import Options
from rollwright_core.questions import Analyse
from tests.support.backgammon_ai import shared_player

RANDOM = np.random.default_rng(1)


def test_backgammon_weights_of_the_first_format_ignore_the_later_inputs(tmp_path):
    arrays = {}
    for name, inputs in {"contact": 272, "scout": 224, "race": 224}.items():
        arrays[f"{name}.weights"] = RANDOM.random((inputs + 1) * 32 + 33 * 16, np.float32)
        arrays |= {f"{name}.widths": [inputs, 32, 16], f"{name}.outcomes": 6}
    save_arrays(tmp_path / "old", arrays)
    nets = backgammon.load_nets(tmp_path / "old")
    assert np.array_equal(nets["scout"].weights, arrays["scout.weights"])
    first, second = matrices(nets["contact"])
    assert not first[272:-1].any()
    kept = np.concatenate([first[:272], first[-1], second], axis=None)
    assert np.array_equal(kept, arrays["contact.weights"])
    assert not any(net.squared for net in nets.values())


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
    def values(players):
        positions = {
            "backgammon": "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:1:0",
            "tandem": GAMES["tandem"].format_position(GAMES["tandem"].new(Options())),
        }
        return {
            name: players[name]
            .analyse(Analyse(name, game.pack(game.parse_position(positions[name])), 5), math.inf)
            .candidates[0]
            .value
            for name, game in GAMES.items()
            if name in positions
        }

    nets = backgammon.load_nets()
    for net in nets.values():
        net.weights[:] *= 0.9
    backgammon.save_nets(tmp_path / "changed", nets)
    shipped, given = (values(load_players(f)) for f in ([], [tandem.WEIGHTS, tmp_path / "changed"]))
    assert given["backgammon"] != shipped["backgammon"]
    assert given["tandem"] == shipped["tandem"]


def test_a_file_names_its_variant_and_replaces_no_others_weights(tmp_path):
    def values(player):
        states = (GAME.new(BackgammonOptions(each, gammons=True), None, 0) for each in PARTS)
        questions = (Analyse(GAME.name, GAME.pack(state), 5) for state in states)
        return np.array([player.analyse(each, math.inf).candidates[0].value for each in questions])

    given = [Variant.HYPERGAMMON, Variant.STANDARD, Variant.LONG_NARDI]
    files = [tmp_path / str(index) for index in range(len(given))]
    for variant, file in zip(given, files, strict=True):
        nets = backgammon.load_nets(variant=variant)
        nets["contact"].weights[:] *= 0.9
        backgammon.save_nets(file, nets, variant)
    changed = values(players_of(files)[GAME.name]) != values(shared_player())
    assert changed.tolist() == [variant in given for variant in PARTS]
    with pytest.raises(WeightsError, match="both for long_nardi"):
        players_of([files[-1]] * 2)


def test_a_file_of_the_second_format_is_backgammons(tmp_path):
    arrays = load_arrays(PARTS[Variant.HYPERGAMMON].weights)
    del arrays["game"]
    save_arrays(tmp_path / "old", arrays | {"layout": "db9a9b6776bda863"})
    assert backgammon.variant_named(tmp_path / "old") is Variant.STANDARD
    assert backgammon.load_nets(tmp_path / "old").keys() == {"contact", "scout", "race"}


def test_two_files_for_one_game_or_one_for_none_are_refused(tmp_path):
    with pytest.raises(WeightsError, match="both for tandem"):
        load_players([tandem.WEIGHTS] * 2)
    save_arrays(tmp_path / "other", load_arrays(backgammon.WEIGHTS) | {"layout": "0123"})
    with pytest.raises(WeightsError, match="other are for another game or version"):
        load_players([tmp_path / "other"])

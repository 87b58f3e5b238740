import math

from rollwright_core.ai.backgammon.cube_net import load_cube_net, save_cube_net
from rollwright_core.ai.backgammon.loading import load_evaluator
from rollwright_core.ai.backgammon.lookahead import new_workspace
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon import cube


def shift_by_lookahead(net, variant):
    workspace = new_workspace(load_evaluator(None, variant), net)
    lessons, squares = cube.self_play(workspace, variant, 25, seed=99)
    return math.sqrt(squares / sum(len(each.inputs) for each in lessons))


def test_a_little_training_beats_a_fixed_efficiency_and_so_does_the_shipped_net(tmp_path):
    save_cube_net(tmp_path / "cube.weights", cube.train(rounds=2, seed=1))
    nets = cube.train(rounds=0, seed=1), load_cube_net(tmp_path / "cube.weights"), load_cube_net()
    for variant in Variant.STANDARD, Variant.HYPERGAMMON:
        fixed, trained, shipped = (shift_by_lookahead(net, variant) for net in nets)
        assert max(trained, shipped) < fixed
        assert shipped < trained

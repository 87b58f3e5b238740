import numpy as np
import pytest
from click.testing import CliRunner

from ai_worker.tandem.evaluator import (
    DRAW,
    EVALUATION_SIZE,
    WEIGHTS,
    build_evaluator,
    evaluate,
    load_weights,
)
from ai_worker.training.tandem_games import NO_LIMIT, PLAYER, TURNS_LEFT, SelfPlay
from ai_worker.training.tandem_learner import Learner, random_weights
from engine_service.cli.train import command
from engine_service.games.tandem.board import unmarked_board
from engine_service.games.tandem.kernels import SLOTS, lay_out


def lessons(games, carry):
    self_play = SelfPlay(build_evaluator(load_weights()), np.random.default_rng(games))
    return [self_play.game(3, carry) for _ in range(games)]


def chances(weights, positions):
    evaluator, evaluations = build_evaluator(weights), np.zeros((len(positions), EVALUATION_SIZE))
    for position, evaluation in zip(positions.tolist(), evaluations, strict=True):
        lay_out(board := unmarked_board(position[:SLOTS]))
        evaluate(evaluator, board, 3, position[PLAYER], position[TURNS_LEFT], evaluation)
    return evaluations[:, :DRAW]


def test_a_lesson_ends_with_a_win_for_the_player_to_move_or_a_draw_by_the_limit():
    endings = set()
    for positions, targets, _ in lessons(40, carry=0.7):
        last = positions[-1]
        assert set(np.diff(positions[:, TURNS_LEFT])) == {-1}
        won = targets[-1, last[PLAYER]] == 1
        assert won or (last[TURNS_LEFT], targets[-1].sum()) == (1, 0)
        if last[TURNS_LEFT] > NO_LIMIT / 2:
            assert targets.sum(axis=1) == pytest.approx(1)
        endings.add(won)
    assert endings == {True, False}


@pytest.mark.parametrize("draws", [0.1, 0.9])
def test_the_chance_of_a_draw_is_learned(draws):
    weights = load_weights()
    positions = np.concatenate([lesson.positions[:10] for lesson in lessons(10, carry=0)])
    positions[:, TURNS_LEFT] = NO_LIMIT
    targets = (chances(weights, positions) * (1 - draws)).astype(np.float32)
    positions[:, TURNS_LEFT] = 85
    learner = Learner(weights)
    for _ in range(200):
        learner.step(3, positions, targets, 0.003)
    assert 1 - chances(weights, positions).sum(axis=1).mean() == pytest.approx(draws, abs=0.03)


def test_a_new_net_learns_what_carries_over_to_games_that_it_has_not_seen():
    random = np.random.default_rng(0)
    played = lessons(100, carry=0)
    positions, unseen = (
        np.concatenate([lesson.positions for lesson in part]) for part in (played[:90], played[90:])
    )
    targets, truth = chances(load_weights(), positions), chances(load_weights(), unseen)
    weights = random_weights(random)
    before = np.square(chances(weights, unseen) - truth).mean()
    learner = Learner(weights)
    for _ in range(200):
        batch = random.integers(len(positions), size=128)
        learner.step(3, positions[batch], targets[batch].astype(np.float32), 0.01)
    assert np.square(chances(weights, unseen) - truth).mean() < 0.7 * before


def test_the_command_starts_from_the_shipped_weights_and_writes_a_file_that_loads(tmp_path):
    result = CliRunner().invoke(command, ["tandem", "--folder", str(tmp_path), "--minutes", "1e-4"])
    assert "turns a game with 2, 3 and 4 players" in result.output
    assert load_weights(tmp_path / WEIGHTS.name).table == pytest.approx(load_weights().table)

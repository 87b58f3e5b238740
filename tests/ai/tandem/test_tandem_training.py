import numpy as np
import pytest
from click.testing import CliRunner

from ai_worker.tandem.evaluator import (
    DRAW,
    VERDICT_SIZE,
    WEIGHTS,
    build_evaluator,
    evaluate,
    load_weights,
)
from ai_worker.training.tandem_games import NO_LIMIT, PLAYER, WINNER, WINNERS_TURNS, SelfPlay
from ai_worker.training.tandem_learner import Learner, random_weights
from engine_service.cli.train import command
from engine_service.games.tandem.board import unmarked_board
from engine_service.games.tandem.kernels import SLOTS, lay_out


def lessons(games, carry):
    self_play = SelfPlay(build_evaluator(load_weights()), np.random.default_rng(games))
    return [self_play.game(3, carry) for _ in range(games)]


def chances(weights, positions):
    evaluator, verdicts = build_evaluator(weights), np.zeros((len(positions), VERDICT_SIZE))
    for position, verdict in zip(positions.tolist(), verdicts, strict=True):
        lay_out(board := unmarked_board(position[:SLOTS]))
        evaluate(evaluator, board, 3, position[PLAYER], NO_LIMIT, verdict)
    return verdicts[:, :DRAW]


def test_a_lesson_ends_with_the_winner_to_move_and_their_win_as_its_target():
    for positions, targets, _ in lessons(5, carry=0.7):
        last = positions[-1]
        assert (last[PLAYER], last[WINNERS_TURNS]) == (last[WINNER], 1)
        assert positions[0, WINNERS_TURNS] == np.sum(positions[:, PLAYER] == last[WINNER])
        assert targets[-1, last[WINNER]] == 1
        assert targets.sum(axis=1) == pytest.approx(1)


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

import numpy as np
import pytest

from ai_worker.tandem.choices import Turn, best_choice, judge, judge_roll, make_play, new_choices
from ai_worker.tandem.evaluator import build_evaluator
from ai_worker.tandem.replies import list_replies, new_ranking, start_from
from ai_worker.tandem.weights import load_weights
from engine_service.games.tandem.board import board_of, starting_fences
from engine_service.games.tandem.game import play_move
from tests.support.tandem import play, position


@pytest.fixture(scope="module")
def evaluator():
    return build_evaluator(load_weights())


def replies(evaluator, start, board, turn, die):
    ranking, choices = new_ranking(), new_choices()
    start_from(ranking, start)
    count = list_replies(evaluator, ranking, board, turn, die, choices)
    return choices, judge(evaluator, board, turn, count, choices)


def test_the_replies_are_few_and_nearly_always_hold_the_best_play(evaluator):
    board, every = board_of(starting_fences(2)), new_choices()
    boards, kept, listed, found = [board.copy()], 0, 0, []
    for index, die in enumerate(np.random.default_rng(0).integers(1, 7, 120).tolist()):
        turn = Turn(2, index % 2, 2000, False)
        count = judge_roll(evaluator, board, turn, die, every)
        best = every.plays[best_choice(every, count)]
        some, fewer = replies(evaluator, boards[-3:][0], board, turn, die)
        assert set(some.plays[:fewer]) <= set(every.plays[:count])
        found.append(best in some.plays[:fewer])
        kept, listed = kept + fewer, listed + count
        make_play(board, best)
        boards.append(board.copy())
    assert np.mean(found) > 0.9
    assert kept < listed / 2


def test_a_block_that_only_the_last_move_made_worthwhile_is_a_reply(evaluator):
    start = position(players=2, west="h20h22,a3a7,a8a12,a14a18", die=2)
    state = play(start, "s25-y25")._replace(dice=(3,))
    turn = Turn(2, 1, 2000, False)
    choices, count = replies(evaluator, board_of(start.fences), board_of(state.fences), turn, 3)
    assert "y19-v23" in [play_move(state, each).notation for each in choices.plays[:count].tolist()]

import numpy as np
import pytest

from rollwright_core.ai.tandem.chances import DRAW, EVALUATION_SIZE
from rollwright_core.ai.tandem.choices import (
    Turn,
    best_choice,
    judge,
    judge_roll,
    make_play,
    new_choices,
)
from rollwright_core.ai.tandem.deepening import balanced_rolls
from rollwright_core.ai.tandem.evaluator import build_evaluator
from rollwright_core.ai.tandem.replies import list_replies, new_ranking, start_from
from rollwright_core.ai.tandem.search import follow_lines, look_ahead, new_tree
from rollwright_core.ai.tandem.weights import load_weights
from rollwright_core.games.tandem.board import board_of, starting_fences
from rollwright_core.games.tandem.game import play_move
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


def test_lines_with_every_pair_of_rolls_give_what_a_third_turn_corrects(evaluator):
    # South cannot finish on its first turn, and the limit ends the game after its second.
    state = position(
        players=2,
        south="b25c25,d25g25,n25r25,j20j21",
        west="y2y3,y4y5,y11y12,c13d13",
        north="b1c1,d1e1,f1g1,m1n1",
        east="a2a3,a4a5,a6a7,a8a9",
    )
    board, turn, tree = board_of(state.fences), Turn(2, 0, 3, False), new_tree()
    start_from(tree.ranking, board)
    evaluation, corrections = np.zeros(EVALUATION_SIZE), np.zeros((4, DRAW + 1))
    look_ahead(evaluator, tree, board, turn, 2, evaluation)
    follow_lines(evaluator, tree, board, turn, balanced_rolls(36, 4), corrections)
    # A 4, 5 or 6 reaches the line at j25, where a 1, 2 or 3 then fits.
    assert evaluation[0] + corrections[2, 0] / 36 == pytest.approx(1 / 4)
    assert corrections[2].any()
    assert not corrections[[0, 1, 3]].any()


def test_six_lines_hold_every_roll_of_every_turn():
    rolls = balanced_rolls(18, 7).reshape(3, 6, 7)
    assert (np.sort(rolls, axis=1) == np.arange(6)[:, None]).all()

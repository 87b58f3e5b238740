import random

import numpy as np
import pytest

from rollwright_core.ai.nets.files import WeightsError, save_arrays
from rollwright_core.ai.tandem.chances import DRAW
from rollwright_core.ai.tandem.choices import judge_roll, make_play, new_choices
from rollwright_core.ai.tandem.evaluator import PASS, build_evaluator, evaluate, new_judged
from rollwright_core.ai.tandem.lone import lone_turns
from rollwright_core.ai.tandem.rollout import turn_of
from rollwright_core.ai.tandem.search import next_turn
from rollwright_core.ai.tandem.table import NO_ROW, TABLE_ROWS
from rollwright_core.ai.tandem.weights import WEIGHTS, load_weights
from rollwright_core.games.tandem.board import FENCE_NUMBERS, board_of
from rollwright_core.games.tandem.standing import is_frozen
from rollwright_core.games.tandem.state import Hole
from tests.support.tandem import random_position


@pytest.fixture(scope="module")
def evaluator():
    return build_evaluator(load_weights())


def evaluation(evaluator, board, players, player, turns_left=2000):
    judged = new_judged(1)
    evaluate(evaluator, board, players, player, turns_left, np.array([PASS]), judged)
    return judged.evaluations[0]


def chances(evaluator, fences, players, player):
    return evaluation(evaluator, board_of(fences), players, player)[:DRAW]


def turns(fence):
    return float(lone_turns()[0, FENCE_NUMBERS[tuple(sorted(fence))]])


def test_a_lone_fence_near_the_line_takes_the_turns_that_can_be_counted():
    assert turns((Hole(3, 24), Hole(5, 24))) == 0
    assert turns((Hole(12, 20), Hole(12, 24))) == pytest.approx(1)
    assert turns((Hole(12, 20), Hole(12, 23))) == pytest.approx(2)
    assert turns((Hole(12, 20), Hole(12, 22))) == pytest.approx(2 + 1 / 6)


def test_a_lone_fences_turns_are_one_more_than_after_the_best_play_of_the_average_roll():
    def following(fence, die):
        for lifted, (x, y) in fence, fence[::-1]:
            for end in (x, min(y + die, 24)), (x, y - die), (x + die, y), (x - die, y):
                if end not in (lifted, (x, y)) and min(end) >= 0 and max(end) <= 24:
                    yield Hole(x, y), Hole(*end)

    for fence in random.Random(0).sample(list(FENCE_NUMBERS), 300):
        if not is_frozen(0, fence):
            best = [min(map(turns, following(fence, die))) for die in range(1, 7)]
            assert turns(fence) == pytest.approx(1 + sum(best) / 6, abs=1e-5)


def test_turning_the_table_turns_the_chances(evaluator):
    def turned(fence):
        return tuple(sorted(Hole(y, 24 - x) for x, y in fence))

    gaps = []
    for seed in range(200):
        state = random_position(seed)
        if state.players == 4:
            fences = tuple(tuple(map(turned, state.fences[colour - 1])) for colour in range(4))
            before = chances(evaluator, state.fences, 4, state.player)
            after = chances(evaluator, fences, 4, (state.player + 1) % 4)
            gaps.append(abs(after - np.roll(before, 1)).max())
    # A flat fence in the very middle has two equal pegs, either of which may lead.
    assert np.quantile(gaps, 0.8) < 1e-5


def test_no_position_reads_outside_the_table(evaluator):
    for seed in range(500):
        state = random_position(seed)
        assert chances(evaluator, state.fences, state.players, state.player).sum() == pytest.approx(
            1
        )
        for count, *rows in evaluator.before.rows.tolist():
            assert all(NO_ROW < row < TABLE_ROWS for row in rows[:count])


def test_a_play_judged_by_what_it_changes_is_judged_as_its_position_is(evaluator):
    choices, compared = new_choices(), 0
    for seed in range(300):
        state = random_position(seed, may_pass=seed % 2, max_turns=(2000, 90)[seed % 3 == 0])
        board, turn = board_of(state.fences), turn_of(state)
        for index in range(judge_roll(evaluator, board, turn, 1 + seed % 6, choices)):
            after = board.copy()
            make_play(after, choices.plays[index])
            whole = evaluation(evaluator, after, *next_turn(after, turn)[:3])
            assert np.array_equal(choices.evaluations[index], whole)
            compared += 1
    assert compared > 2000


def test_weights_that_are_missing_damaged_or_foreign_are_one_clear_error(tmp_path):
    path = tmp_path / "weights"
    with pytest.raises(WeightsError, match="cannot read"):
        load_weights(path)
    path.write_bytes(WEIGHTS.read_bytes()[:-1])
    with pytest.raises(WeightsError, match="damaged"):
        load_weights(path)
    save_arrays(path, {"table": np.zeros(3)})
    with pytest.raises(WeightsError, match="for another game or version"):
        load_weights(path)

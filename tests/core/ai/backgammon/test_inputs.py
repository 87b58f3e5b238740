import numpy as np
import pytest

from rollwright_core.ai.backgammon.inputs import (
    ALL_INPUTS,
    QUICK_INPUTS,
    write_quick,
    write_tactics,
)
from rollwright_core.ai.backgammon.planes import PLANES_SIZE
from rollwright_core.ai.backgammon.rolls import DICE, ROLL_CHANCES, roll_index
from rollwright_core.ai.nets.net import aligned
from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.points import BAR
from tests.support.backgammon_ai import position


def inputs_of(mover, opponent):
    board, row = board_of(*position(mover, opponent).sides), aligned(ALL_INPUTS)
    row[:] = np.nan
    write_quick(board, row)
    write_tactics(board, row)
    assert np.isfinite(row).all()
    return row


def test_each_point_is_shown_as_a_blot_a_point_and_its_spares():
    planes = inputs_of({1: 1, 2: 2, 3: 3, BAR: 6}, {1: 1})[:PLANES_SIZE].reshape(4, BAR)
    assert planes[:, [0, 1, 2, 24]].T.tolist() == [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 1, 1, 0],
        [0, 1, 1, 1.5],
    ]
    assert not planes[:, 3:24].any()


@pytest.mark.parametrize(
    ("distance", "shots"), [(1, 11), (4, 15), (6, 17), (7, 6), (11, 2), (12, 3), (13, 0), (24, 1)]
)
def test_shots_are_counted_as_in_the_textbook_table(distance, shots):
    assert 24 * inputs_of({BAR: 1}, {distance: 1})[QUICK_INPUTS] == pytest.approx(shots)
    if distance < 24:
        assert 24 * inputs_of({24: 1}, {distance + 1: 1})[QUICK_INPUTS] == pytest.approx(shots)


def test_a_block_stops_the_shots_that_would_pass_through_it():
    # Eight away with the point between them held: 6-2 and 5-3 hit, 4-4 and 2-2 no longer do.
    assert 24 * inputs_of({24: 1}, {9: 1, 5: 2})[QUICK_INPUTS] == pytest.approx(4)


def test_every_roll_has_its_own_row():
    assert [roll_index(low, high) for high, low in DICE] == list(range(21))
    assert ROLL_CHANCES.sum() == pytest.approx(1)

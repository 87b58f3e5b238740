import numpy as np
import pytest

from rollwright_core.ai.backgammon.candidates import board_for
from rollwright_core.ai.backgammon.evaluator import RACE, stage_of
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.ai.nets.quantised import MAX_INPUT
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.training.backgammon.starts import starting_boards


def row_of(variant, board):
    inputs = PARTS[variant].inputs
    row = np.full(len(inputs.ALL_NAMES) + 32, np.nan, np.float32)
    inputs.write_quick(board, row)
    inputs.write_tactics(board, row)
    assert np.isnan(row[-32:]).all()
    return row[:-32]


def inputs_of(position):
    state = GAME.parse_position(position)
    names = PARTS[state.playing].inputs.ALL_NAMES
    return dict(zip(names, row_of(state.playing, board_for(state, 0)).tolist(), strict=True))


def points_of(inputs, name):
    return [point for point in range(1, 25) if inputs[f"{name} {point}"]]


@pytest.mark.parametrize("variant", [Variant.PLAKOTO, Variant.FEVGA])
def test_every_input_is_written_varies_and_fits_a_quantised_net(variant):
    boards = [board for board in starting_boards(variant, 3000, seed=1) if stage_of(board) >= RACE]
    rows = np.array([row_of(variant, board) for board in boards])
    assert abs(rows).max() < MAX_INPUT
    names = PARTS[variant].inputs.ALL_NAMES
    fixed = [name for name, spread in zip(names, rows.std(axis=0), strict=True) if not spread]
    assert [name for name in fixed if not name.endswith((" 1", " 12", " 24", " 25"))] == []


def test_a_pinned_checker_is_no_blot_and_its_point_is_shut_to_its_own_side():
    inputs = inputs_of("PLAKOTO=24x13,20,18p/24x13,7,8")
    assert points_of(inputs, "MINE PINNED") == [18]
    assert points_of(inputs, "MINE BLOT") == [20]
    assert points_of(inputs, "MINE CAN_PIN") == [17]
    assert points_of(inputs, "MINE DICE_BLOCKED_AT") == [20, 24]
    assert inputs["MINE PIPS"] * 180 == pytest.approx(13 * 24 + 20 + 18)
    assert inputs["THEIRS WAITING_PIPS"] * 150 == pytest.approx(13 * 23 + 7)


@pytest.mark.parametrize(("distance", "shots"), [(1, 11), (6, 17), (8, 6), (12, 3), (16, 1)])
def test_shots_at_the_mother_are_counted_as_in_the_textbook_table(distance, shots):
    inputs = inputs_of(f"PLAKOTO={distance + 1}/24,1x14")
    assert 12 * inputs["MINE PINS_OF_MOTHER"] == pytest.approx(shots)


def test_a_row_blocks_across_the_end_of_its_holders_path():
    # Their 2, 1, 24 and 23 are my 14 to 11.
    inputs = inputs_of("FEVGA=15x15/24x12,23,2,1")
    assert [die for die in range(1, 7) if inputs[f"MINE CANNOT_PLAY_{die}"]] == [1, 2, 3, 4]
    assert inputs["MINE PRIME_AHEAD"] * 20 == pytest.approx(4**2)
    assert inputs["MINE DICE_BLOCKED_AT 15"] == 1
    assert points_of(inputs, "MINE CAN_TAKE") == [9, 10]

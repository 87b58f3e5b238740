from functools import cache

import numpy as np
import pytest
from msgspec.structs import astuple

from harness.match_equity import MAX_GAP, MAX_RATIO, differences, tables
from rollwright_core.ai.backgammon.cubeful import (
    EQUITY,
    EVALUATION_SIZE,
    fill_equities,
    plain_terms,
    slot,
)
from rollwright_core.ai.backgammon.evaluator import LOSE, WIN
from rollwright_core.ai.backgammon.match_equity import match_equities
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Rules
from tests.support.backgammon_ai import START, after, analysis, ask, choice, position

LAST_ROLL = {5: 1, 2: 1}, {1: 1}
"""19 rolls win, and the other 17 lose."""
CLOSED_OUT = {6: 3, 5: 3, 4: 3, 3: 2, 2: 2, 1: 2}, {25: 4, 6: 5, 8: 3, 13: 3}
MATCH = Rules(gammons=True, cube=True, match_length=25, crawford=True)


@pytest.mark.parametrize("level", [5, 6, 7, 8])
def test_a_last_roll_favourite_doubles_and_is_taken(level):
    state = position(*LAST_ROLL, cube=True)
    expected = (2 / 36, 4 / 36, 1)
    answer, reply = ask(state, level), ask(after(state, "double"), level)
    assert (answer.candidates[0].notation, reply.candidates[0].notation) == ("double", "take")
    assert astuple(answer.cube)[:3] == pytest.approx(expected, abs=1e-6)
    assert astuple(reply.cube)[:3] == pytest.approx([-equity for equity in expected], abs=1e-6)


def test_two_rolls_each_is_a_double_and_a_drop():
    state = position({1: 4}, {1: 4}, cube=True)
    assert choice(state) == "double"
    drop, take = ask(after(state, "double"), max_candidates=2).candidates
    assert (drop.notation, drop.value, drop.win_probabilities) == ("drop", -1, (1, 0))
    assert take.value == pytest.approx(-2 * (2 * 31 / 36 - 1))


def test_four_rolls_each_is_a_double_and_a_take():
    state = position({1: 8}, {1: 8}, cube=True)
    assert (choice(state), choice(after(state, "double"))) == ("double", "take")


@cache
def without_doubling(mine, theirs, cube):
    """Money equity with so many pairs on each ace point. `cube` is 1 if it is the roller's."""

    def with_doubling(mine, theirs, cube):
        kept = without_doubling(mine, theirs, cube)
        return kept if cube < 0 else max(kept, min(1, 2 * without_doubling(mine, theirs, -1)))

    return sum(
        chance * (1 if mine <= pairs else -with_doubling(theirs, mine - pairs, -cube))
        for pairs, chance in ((1, 5 / 6), (2, 1 / 6))
    )


@pytest.mark.parametrize(
    ("rolls", "owned", "action"),
    [(3, 0, "double"), (4, 1, "double"), (5, 0, "double"), (5, 1, "roll")],
)
def test_the_cube_in_a_short_bear_off_is_solved(rolls, owned, action):
    state = position({1: 2 * rolls}, {1: 2 * rolls}, cube=True)
    answer = ask(state._replace(cube_owner=0, cube_value=2) if owned else state)
    assert answer.candidates[0].notation == action
    assert answer.cube.no_double == pytest.approx(without_doubling(rolls, rolls, owned), abs=1e-3)
    taken = 2 * without_doubling(rolls, rolls, -1)
    assert answer.cube.double_take == pytest.approx(taken, abs=1e-3)


def test_an_underdogs_double_is_beavered_where_that_is_allowed():
    sides = {6: 2}, {1: 1}
    doubled = after(position(*sides, cube=True, beavers=True), "double")
    beaver, take, _ = ask(doubled, max_candidates=3).candidates
    assert (beaver.notation, beaver.value) == ("beaver", pytest.approx(2 * take.value))
    assert (
        choice(after(position(*sides, cube=True, beavers=True, cube_limit=2), "double")) == "take"
    )
    assert choice(after(position(*sides, cube=True, beavers=False), "double")) == "take"


@pytest.mark.parametrize("level", [5, 7])
@pytest.mark.parametrize("sides", [(START, START), ({1: 10}, {1: 10}), ({6: 4}, {5: 2, 3: 2})])
def test_for_money_each_turn_of_the_cube_just_doubles_the_equity(sides, level):
    state = position(*sides, cube=True, jacoby=True, beavers=True)
    equities = ask(state, level).cube
    assert equities.double_beaver == pytest.approx(2 * equities.double_take)
    [taken] = ask(after(state, "double", "take"), level).candidates
    assert equities.double_take == pytest.approx(2 * taken.value)


def test_a_likely_gammon_is_played_for_unless_the_jacoby_rule_forbids_it():
    assert choice(position(*CLOSED_OUT, cube=True, jacoby=False)) == "roll"
    assert choice(position(*CLOSED_OUT, cube=True, jacoby=True)) == "double"


def test_the_trailer_doubles_at_once_after_the_crawford_game_and_not_during_it():
    state = position(match_length=5, scores=(2, 4))
    assert choice(state._replace(crawford_game=False)) == "double"
    crawford = ask(state._replace(crawford_game=True), max_candidates=2)
    assert ([each.notation for each in crawford.candidates], crawford.cube) == (["roll"], None)


def test_the_score_moves_the_take_point():
    # The taker wins 10 games in 36: enough for money, and too few at two-away each.
    sides = {2: 2}, {1: 1}
    assert choice(after(position(*sides, cube=True), "double")) == "take"
    assert choice(after(position(*sides, match_length=2), "double")) == "drop"


def test_gammons_count_for_nothing_at_double_match_point():
    [roll] = ask(position(*CLOSED_OUT, match_length=3, scores=(2, 2))).candidates
    assert roll.value == pytest.approx(2 * roll.win_probabilities[0] - 1)


@pytest.mark.parametrize(("efficiency", "take_point"), [(0, 0.25), (1, 0.2)])
def test_the_cube_model_has_the_textbook_take_points(efficiency, take_point):
    evaluation = np.zeros(EVALUATION_SIZE)
    evaluation[WIN], evaluation[LOSE] = take_point, 1 - take_point
    fill_equities(stakes_of(position(cube=True)), 0, plain_terms(efficiency), evaluation)
    assert evaluation[slot(1, 0)] == pytest.approx(-1)
    assert evaluation[EQUITY] < 0


@pytest.mark.parametrize(
    ("resigner", "offer", "answer"),
    [
        ({6: 15}, "single", "decline"),
        ({6: 14}, "single", "accept"),
        ({13: 15}, "single", "decline"),
        ({13: 15}, "gammon", "accept"),
        ({22: 4, 6: 11}, "gammon", "decline"),
        ({22: 4, 6: 11}, "backgammon", "accept"),
    ],
)
@pytest.mark.parametrize("dice", [(), (2, 1)])
def test_a_resignation_is_accepted_only_for_all_that_is_due(resigner, offer, answer, dice):
    state = position(resigner, {2: 1}, dice, gammons=True)
    assert choice(after(state, f"resign {offer}")) == answer
    state = position({2: 1}, resigner, dice, gammons=True)
    assert choice(after(state, f"resign {offer}", player=1)) == answer


def test_any_resignation_is_enough_in_the_plain_game():
    assert choice(after(position({24: 15}, {2: 1}), "resign single")) == "accept"


def test_a_resignation_is_weighed_against_a_double_that_waits():
    doubled = after(position(*LAST_ROLL, cube=True), "double")
    for resigner, value in (0, -4 / 36), (1, 4 / 36):
        offered = after(doubled, "resign single", player=resigner)
        accept, decline = ask(offered, max_candidates=2).candidates
        assert (accept.value, decline.value) == (1, pytest.approx(value, abs=1e-6))


def test_a_review_prices_a_missed_double():
    state = position(*LAST_ROLL, cube=True)
    assert analysis(state, "roll").named[0].value == pytest.approx(2 / 36, abs=1e-6)


def test_between_games_the_answer_is_next_with_the_result():
    over = after(position(*LAST_ROLL, match_length=5), "double", "drop")
    [only] = ask(over).candidates
    assert (only.notation, only.win_probabilities, only.value) == ("next", (1, 0), 1)


def test_the_match_equity_table_is_fair_and_rewards_every_point():
    table = match_equities(MATCH)[0, 1:, 1:]
    assert table + table.T == pytest.approx(np.ones_like(table))
    assert (np.diff(table, axis=1) > 0).all()


def test_a_match_of_single_games_is_a_run_of_coin_tosses():
    table = match_equities(Rules(match_length=3))[0]
    assert table[1, 2:].tolist() == pytest.approx([3 / 4, 7 / 8])
    assert table[2, 3] == pytest.approx(11 / 16)


def test_the_free_drop_is_worth_little_more_in_a_long_match_than_at_two_away():
    trailer = match_equities(MATCH)[1, 1:, 1]
    # An even score is the odd one below it, but for the free drop.
    ratios = trailer[1::2] / trailer[:-1:2]
    assert ratios[0] == pytest.approx(0.975)
    assert (np.diff(ratios) < 0).all()
    assert ratios[-1] > 0.88


def test_the_leader_uses_the_free_drop_at_24_away():
    answer = ask(GAME.parse_position("XGID=-aa--BD-B---dE--ac-e----B-:0:0:1:D:1:24:0:25:10"))
    assert answer.candidates[0].notation == "drop"
    assert answer.cube.double_take == pytest.approx(-1.13, abs=0.08)


@pytest.mark.gnubg
def test_the_whole_match_equity_table_is_close_to_gnu_backgammons():
    for pair in tables().values():
        gaps, ratios = differences(*pair)
        assert gaps.max() < MAX_GAP
        assert ratios.max() < MAX_RATIO


@pytest.mark.parametrize("level", [5, 6, 7])
@pytest.mark.parametrize("score", [2, 3, 4])
def test_the_trailer_doubles_at_once_after_the_crawford_game_at_any_score(level, score):
    state = GAME.parse_position(f"XGID=-b----E-C---eE---c-e----B-:0:0:1:00:{score}:6:0:7:10")
    assert ask(state, level).candidates[0].notation == "double"

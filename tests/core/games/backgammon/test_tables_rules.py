"""Each rule of docs/tables.md, with the position written out. `PIN` is a pinned checker."""

import pytest

from rollwright_core.games.backgammon import board
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Options, Rules, Variant
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import Ending, Phase, Result, WinType
from tests.support.backgammon import RULES, START, after, checkers, notations, refusal, side

PORTES, PLAKOTO, FEVGA, LONG_NARDI, TAVLI = list(Variant)[3:]
HEAD = {24: 15}
PIN = "pinned"

each_game = pytest.mark.parametrize("variant", [PORTES, PLAKOTO, FEVGA, LONG_NARDI])
same_way = pytest.mark.parametrize("variant", [FEVGA, LONG_NARDI])


def at(variant, mover=HEAD, opponent=HEAD, dice=(), **options):
    """Player 0 is on roll. Each side is in its own numbering."""
    sides = mover, opponent
    counts = [side({p: 1 if n == PIN else n for p, n in each.items()}) for each in sides]
    pins = [[point for point, count in each.items() if count == PIN] for each in sides]
    game = RULES.new(Options(variant, board=counts, pinned=pins, **options), first_player=0)
    return RULES.roll(game, dice) if dice else game


def row(*points):
    return dict.fromkeys(points, 1)


def broken(game, text):
    """The reason's name and its facts."""
    with pytest.raises(RuleError) as caught:
        RULES.parse_move(game, text)
    return caught.value.reason.name, {k.strip("_"): v for k, v in caught.value.facts.items()}


def won_by(game, winner, size="single"):
    return after(game, (1 - winner, f"resign {size}"), "accept")


# What they share.


@each_game
def test_fifteen_checkers_start_on_24_but_in_portes_as_in_backgammon(variant):
    game = RULES.new(Options(variant))
    assert checkers(game, 0) == checkers(game, 1) == (START if variant is PORTES else HEAD)


@each_game
def test_a_double_is_four_steps_and_every_die_that_can_be_played_must_be(variant):
    game = at(variant, {10: 1}, {23: 1})
    assert notations(after(game, (1, 1))) == ["10/6"]
    assert broken(after(game, (1, 1)), "10/7")[0] == "MUST_PLAY_BOTH_DICE"
    assert broken(after(game, (3, 1)), "10/7")[0] == "MUST_PLAY_BOTH_DICE"
    assert broken(after(game, (3, 1)), "pass")[0] == "MUST_MOVE"


@each_game
def test_if_only_one_die_can_be_played_it_is_the_larger(variant):
    game = at(variant, {11: 1}, {board.opposite(variant, 8): 2}, (1, 2))
    assert notations(game) == ["11/9"]
    assert broken(game, "11/10")[0] == "MUST_PLAY_LARGER_DIE"


@each_game
def test_bearing_off_needs_all_home_and_a_high_die_takes_the_highest(variant):
    assert broken(at(variant, row(9, 2), {2: 1}, (2, 1)), "2/off 9/8")[1]["rule"] == "not_all_home"
    game = at(variant, row(5, 4, 2), {2: 1}, (6, 1))
    assert broken(game, "2/off 4/3")[1]["rule"] == "higher_checker"
    assert checkers(after(game, "5/off 4/3"), 0) == row(3, 2)


@each_game
@pytest.mark.parametrize("dice", [(6, 1), (2, 1), (3, 2), (2, 2)])
def test_bearing_off_the_last_checker_with_one_die_completes_the_turn(variant, dice):
    assert after(at(variant, {2: 1}, {2: 1}, dice), "2/off").result.winner == 0


@each_game
def test_the_higher_die_starts_and_rolls_afresh_even_a_double(variant):
    dice = iter([4, 4, 2, 5, 3, 3, 6])
    game = RULES.draw(RULES.new(Options(variant)), dice)
    assert (game.player, game.dice, game.opening, list(dice)) == (1, (3, 3), False, [6])


@each_game
def test_a_callers_roll_for_the_start_is_not_played_and_cannot_be_a_tie(variant):
    game = RULES.new(Options(variant, cube=True))
    assert "tie" in refusal(RULES.roll, game, (3, 3))
    game = RULES.roll(game, (2, 5))
    assert (game.player, game.opening, notations(game)) == (1, False, ["roll"])
    assert RULES.unpack(RULES.pack(game)) == game
    assert RULES.roll(game, (6, 6)).dice == (6, 6)


@each_game
@pytest.mark.parametrize("winner", [0, 1])
def test_the_winner_starts_the_next_game_and_cannot_double_before_rolling(variant, winner):
    game = after(won_by(RULES.new(Options(variant, match_length=5, cube=True)), winner), "next")
    assert (game.player, game.opening, notations(game)) == (winner, False, ["roll"])
    assert RULES.draw(game, iter([2, 2])).dice == (2, 2)


def test_after_a_draw_the_score_stands_and_the_players_roll_for_the_start():
    game = at(
        PLAKOTO, {24: PIN, 4: 14}, {24: 1, 1: 1, 6: 13}, (3, 1), match_length=5, scores=(1, 2)
    )
    game = after(game, "4/1 4/3")
    assert (game.phase, game.scores) == (Phase.GAME_OVER, (1, 2))
    assert RULES.unpack(RULES.pack(game)) == game
    assert (after(game, "next").opening, after(game, "next").scores) == (True, (1, 2))


@each_game
@pytest.mark.parametrize(("loser", "points"), [({6: 14}, 1), ({6: 15}, 2), ({22: 2, 6: 13}, 2)])
def test_a_win_is_one_point_or_two_if_nothing_was_borne_off_and_never_three(variant, loser, points):
    game = after(at(variant, {1: 1}, loser, (2, 1)), "1/off")
    assert game.result == Result(0, points, Ending.FINISHED, WinType(points))


@each_game
def test_nobody_resigns_or_forfeits_three_points(variant):
    game = RULES.new(Options(variant))
    assert broken(game, "resign backgammon") == ("INVALID_MOVE", {"rule": "no_backgammon"})
    assert after(game, "forfeit").result.points == 2


@each_game
@pytest.mark.parametrize("length", [0, 7])
def test_gammons_are_on_and_the_cube_is_off_unless_set(variant, length):
    game = RULES.new(Options(variant, match_length=length))
    assert game.rules == Rules(variant, gammons=True, match_length=length)
    game = at(variant, {1: 1}, {6: 15}, gammons=False, cube=True, match_length=length)
    assert after(game, "double", "take", (2, 1), "1/off").result.points == 2
    assert game.rules.crawford == bool(length)


# Portes.


def test_in_portes_a_checker_may_hit_and_run_in_the_home_board():
    game = after(at(PORTES, {6: 2}, {20: 1, 6: 14}, (2, 1)), "6/5*/3")
    assert checkers(game, 1) == {BAR: 1, 6: 14}
    assert broken(after(game, (2, 1)), "6/4 6/5")[0] == "MUST_ENTER"


# Plakoto.


def test_a_step_onto_a_lone_checker_pins_it_and_is_no_hit():
    game = at(PLAKOTO, HEAD, {24: 14, 7: 1}, (6, 1))
    move = RULES.parse_move(game, "24/18* 24/23")
    assert (move.notation, [step.hit for step in move.steps]) == ("24/23 24/18", [False, False])
    game = RULES.apply(game, move)
    assert (board.pinned(game.sides[1]), board.counts(game.sides[1])[7]) == ([7], 1)
    assert board.pip_count(game.sides[1]) == 14 * 24 + 7
    assert broken(after(game, (4, 3)), "7/3 24/21") == ("PINNED", {"from": 7, "to": 3})


def test_a_pinned_checker_is_free_only_once_all_on_top_have_left():
    game = at(PLAKOTO, {24: 13, 18: 2}, {24: 14, 7: PIN}, (2, 1))
    assert board.pinned(after(game, "18/16 24/23").sides[1]) == [7]
    assert "7/4" in notations(after(game, "18/16 18/17", (2, 1)))


def test_a_checker_that_passes_over_a_lone_one_leaves_it_free_and_is_not_ambiguous():
    game = at(PLAKOTO, HEAD, {24: 14, 7: 1}, (6, 5))
    assert "24/13" in notations(game)
    assert after(game, "24/13").sides[1] == game.sides[1]


def test_more_checkers_may_join_a_pin():
    game = after(at(PLAKOTO, {24: 14, 18: 1}, {24: 14, 7: PIN}, (6, 1)), "24/18 24/23")
    assert (checkers(game, 0)[18], board.pinned(game.sides[1])) == (2, [7])


def test_no_step_lands_on_two_opposing_checkers_or_on_the_movers_own_pinned_one():
    game = at(PLAKOTO, {24: 14, 19: PIN}, {24: 12, 7: 2, 6: 1}, (6, 5))
    assert broken(game, "24/18/13") == ("BLOCKED", {"from": 24, "to": 18, "count": 2})
    assert broken(game, "24/19/13") == ("BLOCKED", {"from": 24, "to": 19, "rule": "own_pin"})
    assert notations(game) == ["pass"]


def test_a_player_who_is_pinned_even_at_home_does_not_bear_off():
    game = at(PLAKOTO, {6: 14, 3: PIN}, {22: 1, 6: 14}, (6, 6))
    assert notations(game) == ["pass"]
    facts = {"from": 6, "to": 0, "rule": "pinned", "point": 3, "die": 6}
    assert broken(game, "6/off(4)") == ("CANNOT_BEAR_OFF", facts)
    assert notations(at(PLAKOTO, {6: 14, 3: 1}, {22: PIN, 6: 14}, (6, 6))) == ["6/off(4)"]


def test_pinning_the_mother_wins_two_points_once_the_mover_has_left_the_24():
    game = after(at(PLAKOTO, {24: 1, 4: 14}, {24: 1, 6: 14}, (3, 1)), "4/1 4/3")
    assert not game.result
    game = after(game, (2, 1), "6/4 6/5", (2, 1))
    assert not after(game, "4/2 4/3").result
    assert after(game, "24/21").result == Result(0, 2, Ending.FINISHED, WinType.GAMMON)


def test_the_mother_counts_only_at_the_end_of_a_turn_and_two_pinned_mothers_draw():
    game = at(PLAKOTO, {24: PIN, 4: 14}, {24: 1, 1: 1, 6: 13}, (3, 1))
    assert broken(game, "4/1")[0] == "MUST_PLAY_BOTH_DICE"
    game = after(game, "4/1 4/3")
    assert (game.phase, game.result) == (Phase.OVER, Result(None, 0, Ending.FINISHED))
    assert RULES.parse_position(RULES.format_position(game)).result == game.result


# Fevga and Long Nardi.


@same_way
def test_both_move_the_same_way_and_the_opponent_starts_on_the_movers_12(variant):
    assert [board.opposite(variant, point) for point in (24, 13, 12, 1)] == [12, 1, 24, 13]
    assert notations(at(variant, {18: 1}, HEAD, (6, 6))) == ["pass"]


@same_way
def test_one_checker_holds_a_point(variant):
    game = at(variant, HEAD, {24: 14, 6: 1}, (6, 1))
    assert broken(game, "24/18/17") == ("BLOCKED", {"from": 24, "to": 18, "count": 1})
    assert after(game, "24/17").sides[1] == game.sides[1]


def test_in_fevga_a_second_checker_waits_until_the_first_has_passed_the_12():
    assert notations(at(FEVGA, dice=(6, 5))) == ["24/13"]
    game = at(FEVGA, {24: 14, 14: 1}, {23: 15}, (2, 1))
    facts = {"from": 24, "to": 23, "rule": "first_checker", "point": 12}
    assert broken(game, "14/12 24/23") == ("HEAD_RULE", facts)


def test_in_fevga_the_second_may_leave_in_the_turn_in_which_the_first_passes():
    game = at(FEVGA, dice=(5, 5))
    assert notations(game) == ["24/9 24/19", "24/4"]
    steps = RULES.parse_move(game, "24/19 24/9").steps
    assert [step.start for step in steps] == [24, 19, 14, 24]
    assert broken(game, "24/14(2)")[0] == "HEAD_RULE"
    assert "24/23 13/11" in notations(at(FEVGA, {24: 14, 13: 1}, HEAD, (2, 1)))


def test_a_fevga_turn_may_pass_through_but_not_end_with_all_of_24_to_19_held():
    game = at(FEVGA, {24: 10} | row(23, 22, 21, 20, 5), HEAD, (5, 1))
    facts = {"rule": "starting_quarter", "move": "24/19 5/4", "points": [24, 23, 22, 21, 20, 19]}
    assert broken(game, "24/19 5/4") == ("SIX_IN_A_ROW", facts)
    assert [step.end for step in RULES.parse_move(game, "24/19/18").steps] == [19, 18]


def test_a_fevga_turn_may_not_end_with_six_just_ahead_of_all_fifteen():
    mover = row(13, 11, 10, 9, 8, 7) | {24: 9}
    facts = {"rule": "all_behind", "move": "13/6", "points": [11, 10, 9, 8, 7, 6]}
    assert broken(at(FEVGA, mover, HEAD, (4, 3)), "13/6") == ("SIX_IN_A_ROW", facts)
    assert "13/6" in notations(at(FEVGA, mover, {24: 14, 2: 1}, (4, 3)))


def test_fevgas_rows_come_before_the_rule_of_most_dice():
    # The one 5 would fill the starting quarter, and no other could follow.
    game = at(FEVGA, {24: 10} | row(23, 22, 21, 20, 1), {2: 11} | row(3, 4, 5, 6), (5, 5))
    assert notations(game) == ["pass"]
    assert broken(game, "24/19(4)")[1]["rule"] == "starting_quarter"


def test_a_fevga_row_that_no_play_can_open_is_allowed():
    blocks = {1: 10} | row(2, 3, 4, 5, 6)
    game = at(FEVGA, {24: 9} | row(23, 22, 21, 20, 19, 11), blocks, (6, 6))
    assert notations(game) == ["11/5"]
    assert checkers(after(game, "11/5"), 0)[5] == 1


def test_none_of_fevgas_own_rules_holds_in_long_nardi():
    assert "24/18 20/19" in notations(at(LONG_NARDI, {24: 14, 20: 1}, HEAD, (6, 1)))
    game = at(LONG_NARDI, {24: 10} | row(23, 22, 21, 20, 5), {24: 14, 2: 1}, (5, 1))
    assert "24/19 5/4" in notations(game)


def test_one_checker_a_turn_leaves_the_head():
    facts = {"from": 24, "to": 19, "rule": "per_turn", "limit": 1}
    assert broken(at(LONG_NARDI, dice=(6, 5)), "24/18 24/19") == ("HEAD_RULE", facts)
    assert notations(at(LONG_NARDI, dice=(5, 5))) == ["24/4"]
    assert "24/21(2)" not in " ".join(notations(at(LONG_NARDI, {24: 14, 13: 1}, HEAD, (3, 3))))


@pytest.mark.parametrize(("die", "play"), [(3, "24/18(2)"), (4, "24/16(2)"), (6, "24/18(2)")])
def test_either_players_first_33_44_or_66_takes_two_from_the_head(die, play):
    first = at(LONG_NARDI)
    for game in first, after(first, (2, 1), "24/21"):
        rolled = after(game, (die, die))
        assert play in notations(rolled)
        assert broken(rolled, f"24/{24 - die}(3)")[1]["limit"] == 2


@pytest.mark.parametrize(
    ("opponent", "allowed"),
    [(HEAD, False), ({24: 14, 19: 1}, False), ({24: 14, 10: 1}, True), ({24: 14}, True)],
)
def test_six_in_a_row_need_an_opposing_checker_past_them_or_borne_off(opponent, allowed):
    game = at(LONG_NARDI, {23: 9} | row(8, 6, 5, 4, 3, 2), opponent, (4, 3))
    assert ("8/1" in notations(game)) == allowed
    if not allowed:
        reason, facts = broken(game, "8/1")
        assert (reason, facts["rule"]) == ("SIX_IN_A_ROW", "none_past")
        assert facts["points"] == [6, 5, 4, 3, 2, 1]


def test_the_row_is_barred_in_the_middle_of_a_turn_too():
    game = at(LONG_NARDI, {24: 9} | row(13, 9, 8, 7, 6, 5), HEAD, (3, 6))
    assert broken(game, "13/10/4")[0] == "SIX_IN_A_ROW"
    assert [step.end for step in RULES.parse_move(game, "13/10 9/3").steps] == [3, 10]


def test_a_row_runs_round_the_movers_corner_but_not_across_the_end_of_the_opponents_path():
    game = at(LONG_NARDI, {24: 10} | row(23, 22, 3, 2, 4), HEAD, (3, 6))
    assert broken(game, "4/1 24/18")[1]["points"] == [3, 2, 1, 24, 23, 22]
    game = at(LONG_NARDI, {24: 9} | row(15, 14, 13, 12, 11, 16), {20: 15}, (6, 1))
    assert "24/23 16/10" in notations(game)


def test_the_loser_of_long_nardi_gets_no_last_roll():
    assert after(at(LONG_NARDI, {1: 1}, {1: 1}, (2, 1)), "1/off").phase == Phase.OVER


# Tavli.


def test_tavli_is_a_match_to_five_of_portes_plakoto_and_fevga_in_turn():
    game, played = RULES.new(Options(TAVLI)), []
    assert game.rules == Rules(TAVLI, gammons=True, match_length=5)
    while game.phase != Phase.OVER:
        game = after(game, "next") if game.result else game
        played.append((game.playing, checkers(game, 1)))
        game = won_by(game, 1)
    assert played == ([(PORTES, START), (PLAKOTO, HEAD), (FEVGA, HEAD)] * 2)[:5]
    assert RULES.new(Options(TAVLI, match_length=7)).rules.match_length == 7


def test_tavli_has_no_cube_and_is_no_single_game():
    assert "without the cube" in refusal(RULES.new, Options(TAVLI, cube=True))
    assert "1 to 64 points long" in refusal(RULES.new, Options(TAVLI, match_length=0))


# Set-up boards.


@pytest.mark.parametrize(
    ("variant", "mover", "opponent", "why"),
    [
        (PLAKOTO, {10: 1}, {15: 1}, "neither is pinned"),
        (PLAKOTO, {10: PIN}, {15: PIN}, "no free opposing checker"),
        (PLAKOTO, {10: PIN}, {14: 1}, "no free opposing checker"),
        (PLAKOTO, {10: 129}, {15: 1}, "129 checkers"),
        (PLAKOTO, {BAR: 1}, HEAD, "Plakoto has no bar"),
        (PLAKOTO, {0: PIN, 3: 1}, HEAD, "only a lone checker is pinned"),
        (FEVGA, {12: 1}, HEAD, "player 0's 12, which is player 1's 24"),
        (LONG_NARDI, {12: PIN}, HEAD, "no checker is pinned in Long Nardi"),
        (Variant.STANDARD, {10: PIN}, {15: 1}, "no checker is pinned in Backgammon"),
    ],
)
def test_a_board_that_the_game_cannot_have_is_refused(variant, mover, opponent, why):
    message = refusal(at, variant, mover, opponent)
    assert message.startswith("IMPOSSIBLE_POSITION")
    assert why in message

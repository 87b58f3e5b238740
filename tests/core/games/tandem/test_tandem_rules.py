import pytest

from rollwright_core.games.errors import Reason
from rollwright_core.games.protocol import Ending, MoveKind, Phase, Result
from rollwright_core.games.tandem.standing import standings
from rollwright_core.games.tandem.state import Colour, Hole, Move, Options
from tests.support.tandem import NORTH_AWAY, TANDEM, notations, play, position, refusal

THREE_FROZEN = "b25c25,d25e25,f25g25"
CRAMPED_SOUTH = "b25h25,j25p25,r25x25,m10m11"
CRAMPED_WEST = "y2y8,y10y16,y18y24,p10q10"


def refused(state, text, player=None):
    return refusal(TANDEM.parse_move, state, text, player)


# Setting up


@pytest.mark.parametrize("players", [2, 3, 4])
def test_fences_start_side_by_side_with_the_centre_and_corners_empty(players):
    assert TANDEM.new(Options(players)).fences == position(players=players).fences


@pytest.mark.parametrize(
    ("players", "colours"),
    [
        (4, [(Colour.SOUTH,), (Colour.WEST,), (Colour.NORTH,), (Colour.EAST,)]),
        (3, [(Colour.SOUTH,), (Colour.WEST,), (Colour.NORTH,)]),
        (2, [(Colour.SOUTH, Colour.NORTH), (Colour.WEST, Colour.EAST)]),
    ],
)
def test_each_seat_has_its_colours(players, colours):
    assert [seat.colours for seat in standings(TANDEM.new(Options(players)))] == colours


@pytest.mark.parametrize(("players", "times"), [(2, 2), (3, 1), (4, 1)])
def test_the_start_has_the_known_number_of_moves_for_each_roll(players, times):
    for player in range(players):
        counts = [
            len(notations(position(players=players, player=player, die=die))) for die in range(1, 7)
        ]
        assert counts == [times * count for count in (20, 18, 16, 8, 12, 10)]


def test_the_highest_roll_starts_and_rolls_afresh():
    state = TANDEM.draw(TANDEM.new(Options(4)), iter([2, 3, 6, 5, 1]))
    assert (state.player, state.dice, state.opening) == (2, (1,), False)


def test_only_those_tied_for_highest_roll_again():
    state = TANDEM.draw(TANDEM.new(Options(4)), iter([2, 5, 1, 5, 3, 3, 1, 2, 4]))
    assert (state.player, state.dice) == (3, (4,))


def test_a_named_starter_does_not_roll_for_the_start():
    state = TANDEM.draw(TANDEM.new(Options(3), first_player=2), iter([4]))
    assert (state.player, state.dice) == (2, (4,))


def test_a_callers_first_die_is_player_zeros():
    state = TANDEM.roll(TANDEM.new(Options(3)), (5,))
    assert (state.player, state.dice, state.opening) == (0, (5,), False)


def test_play_goes_clockwise():
    state, order = position(players=3, player=1, may_pass=True), []
    for _ in range(4):
        order.append(state.player)
        state = play(TANDEM.roll(state, (1,)), "pass")
    assert order == [1, 2, 0, 1]


@pytest.mark.parametrize(
    ("options", "first_player", "words"),
    [
        (Options(players=1), None, "2, 3 or 4 players"),
        (Options(players=5), None, "2, 3 or 4 players"),
        (Options(max_turns=0), None, "max_turns"),
        (Options(players=3), 3, "first_player"),
        (Options(), -1, "first_player"),
    ],
)
def test_options_out_of_range_are_refused(options, first_player, words):
    reason, message = refusal(TANDEM.new, options, first_player=first_player)
    assert reason == Reason.INVALID_OPTIONS
    assert words in message


# A turn


@pytest.mark.parametrize("dice", [(), (0,), (7,), (3, 4)])
def test_a_roll_is_one_die_from_one_to_six(dice):
    assert refusal(TANDEM.roll, position(), dice)[0] == Reason.INVALID_DICE


def test_the_die_is_rolled_once_and_before_the_move():
    assert notations(position()) == ["roll"]
    assert refused(position(), "c1-g5")[0] == Reason.DICE_REQUIRED
    assert refused(position(die=4), "roll")[0] == Reason.WRONG_PHASE
    assert refusal(TANDEM.roll, position(die=4), (2,))[0] == Reason.DICE_NOT_EXPECTED


def test_either_peg_goes_exactly_the_roll_from_its_anchor_in_any_direction():
    state = position(south="m10m12", die=3)
    assert notations(state, "m10") == ["m10-j12", "m10-m15", "m10-m9", "m10-p12"]
    assert notations(state, "m12") == ["m12-j10", "m12-m13", "m12-m7", "m12-p10"]


def test_a_move_names_its_holes_and_changes_only_its_fence():
    state = position(die=4)
    move = TANDEM.parse_move(state, "c1-g5")
    assert move == Move(MoveKind.PLAY, 0, (4,), "c1-g5", Hole(2, 0), Hole(6, 4), Hole(6, 0))
    assert TANDEM.apply(state, move) == position(south="g1g5", player=1)._replace(turn=1)


@pytest.mark.parametrize(
    ("text", "words"),
    [("c1-g4", "4 holes from its anchor at g1, not 3"), ("c1-c5", "diagonal"), ("c1-g1", "not 0")],
)
def test_the_roll_is_counted_from_the_anchor_along_a_row_or_column(text, words):
    reason, message = refused(position(die=4), text)
    assert reason == Reason.WRONG_DISTANCE
    assert words in message


def test_with_two_players_a_turn_may_move_either_colour():
    state = position(players=2, die=4)
    assert {"c1-g5", "c25-g21"} <= set(notations(state))
    assert refused(state, "a3-e7") == (
        Reason.NO_PEG,
        "the peg at a3 is west's, and you play south and north",
    )


@pytest.mark.parametrize("text", ["m13-m17", "d1-g5", "z9-g5", "c25-g21"])
def test_only_ones_own_peg_can_be_lifted(text):
    assert refused(position(die=4), text)[0] == Reason.NO_PEG


def test_a_fence_never_crosses_another():
    assert refused(position(west="e3i3", die=4), "c1-g5") == (
        Reason.CROSSES_FENCE,
        "c1-g5 crosses west's fence e3i3 at g3",
    )


@pytest.mark.parametrize("blocker", [{"west": "g5k5"}, {"south": "c1g1,g5g9"}])
def test_touching_a_fence_of_any_colour_is_crossing_it(blocker):
    assert refused(position(die=4, **blocker), "c1-g5")[0] == Reason.CROSSES_FENCE


def test_fences_may_lie_in_neighbouring_holes():
    assert "c1-g5" in notations(position(west="f2f6,h2h6,g6g7", die=4))


def test_a_fences_own_old_span_is_free():
    assert {"c1-e1", "g1-e1"} <= set(notations(position(die=2)))


def test_putting_the_peg_back_is_no_move():
    assert refused(position(die=4), "c1-c1") == (
        Reason.INVALID_MOVE,
        "c1-c1 is no move: it puts the peg back in the same hole",
    )


def test_a_player_who_can_move_must():
    assert "pass" not in notations(position(die=4))
    assert refused(position(die=4), "pass")[0] == Reason.MUST_MOVE


def test_a_player_who_cannot_move_passes():
    state = position(
        south=f"{THREE_FROZEN},m10m11", west="l9l12,n9n12,m13m14,m7m8", north=NORTH_AWAY
    )
    assert notations(TANDEM.roll(state, (3,))) == ["pass"]
    after = play(TANDEM.roll(state, (3,)), "pass")
    assert (after.fences, after.player, after.turn) == (state.fences, 1, 1)


def test_may_pass_allows_passing_by_choice():
    assert notations(position(die=4, may_pass=True)) == sorted(
        [*notations(position(die=4)), "pass"]
    )


def test_only_the_player_to_act_may_move():
    assert refused(position(die=4), "a3-e7", 1)[0] == Reason.WRONG_PLAYER


@pytest.mark.parametrize("word", ["double", "take", "next"])
def test_backgammons_words_are_not_moves(word):
    assert refused(position(die=4), word) == (Reason.WRONG_PHASE, f"Tandem has no '{word}'")


def test_a_play_given_as_a_structure_needs_both_holes():
    move = Move(MoveKind.PLAY, 0, start=Hole(2, 0))
    assert refusal(TANDEM.check_move, position(die=4), move)[0] == Reason.INVALID_MOVE


# Finishing


@pytest.mark.parametrize("die", [4, 5, 6])
def test_the_first_peg_needs_no_exact_roll(die):
    after = play(position(south="m19m21", die=die), "m19-m25")
    assert after.fences[Colour.SOUTH][0] == (Hole(12, 20), Hole(12, 24))


def test_the_first_peg_cannot_go_further_than_the_roll():
    assert refused(position(south="m19m21", die=3), "m19-m25")[0] == Reason.WRONG_DISTANCE


def test_the_span_up_to_the_line_must_be_free():
    assert refused(position(south="l19l21", die=6), "l19-l25")[0] == Reason.CROSSES_FENCE


def test_an_anchor_on_the_line_cannot_stop_on_it():
    assert notations(position(south="m22m25", die=5), "m22") == ["m22-m20"]


def test_a_peg_on_the_line_cannot_overshoot_into_its_own_hole():
    assert "m25-m25" not in notations(position(south="m22m25", die=5))


def test_every_other_edge_needs_the_exact_roll():
    assert "m6-m1" in notations(position(south="m3m6", die=2))
    assert refused(position(south="m3m6", die=4), "m6-m1")[0] == Reason.WRONG_DISTANCE
    assert refused(position(south="v13v15", die=4), "v15-y13")[0] == Reason.WRONG_DISTANCE
    assert refused(position(south="v13v15", die=4), "v15-z13")[0] == Reason.NO_ROOM


def test_the_second_peg_needs_room_for_the_exact_roll():
    state = position(south="m22m25,h25j25,r25t25", north=NORTH_AWAY, die=3)
    assert notations(state, "m22") == ["m22-p25"]
    reason, message = refused(state, "m22-j25")
    assert reason == Reason.NO_ROOM
    assert "needs 3 holes free beside m25 and has 2" in message
    assert refused(state, "m22-o25")[0] == Reason.WRONG_DISTANCE


def test_the_corners_belong_to_the_finish_line():
    after = play(position(south="b22b25", die=1), "b22-a25")
    assert standings(after)[0].frozen == 1


def test_a_frozen_fence_never_moves_and_still_blocks():
    state = position(south="a25b25,b20b22", die=3)
    assert notations(state, "a25", "b25") == []
    assert refused(state, "a25-b22")[0] == Reason.FROZEN_FENCE
    assert refused(state, "b20-b25")[0] == Reason.CROSSES_FENCE


def test_a_fence_lying_on_another_colours_finish_line_is_not_frozen():
    assert notations(position(south="y24y25", die=1), "y24") == ["y24-x25"]


def test_a_fence_with_one_peg_on_the_line_may_move_either_peg():
    state = position(south="m22m25", die=2)
    assert notations(state, "m25") == ["m25-k22", "m25-m20", "m25-m24", "m25-o22"]
    assert notations(state, "m22") == ["m22-m23"]


def test_the_first_player_with_every_fence_frozen_wins():
    after = play(position(south=f"{THREE_FROZEN},m22m25", north=NORTH_AWAY, die=2), "m22-o25")
    assert (after.phase, after.result) == (Phase.OVER, Result(0, 1, Ending.FINISHED))
    assert TANDEM.legal_moves(after) == []
    assert refused(after, "resign")[0] == Reason.GAME_OVER
    assert refusal(TANDEM.roll, after, (1,))[0] == Reason.GAME_OVER


def test_with_two_players_all_eight_fences_must_be_frozen():
    south = f"{THREE_FROZEN},m22m25"
    assert not play(position(players=2, south=south, north=NORTH_AWAY, die=2), "m22-o25").result
    state = position(players=2, south=south, north="b1c1,d1e1,f1g1,h1i1", die=2)
    assert play(state, "m22-o25").result.winner == 0


def test_a_standing_counts_frozen_fences_and_the_distance_left():
    seat = standings(position(south=f"{THREE_FROZEN},m19m23", north=NORTH_AWAY))[0]
    assert (seat.frozen, seat.distance, seat.progress) == (3, 8, pytest.approx(184 / 192))


# Games that cannot be won


def test_a_colour_without_a_free_pair_for_each_fence_is_stranded_but_plays_on():
    state = position(south=CRAMPED_SOUTH, north=NORTH_AWAY, die=1)
    assert [seat.stranded for seat in standings(state)] == [True, False, False, False]
    assert "m10-m12" in notations(state)


def test_one_pair_is_room_for_the_last_fence_even_under_a_fence_that_can_move():
    state = position(south="c25h25,j25p25,r25x25,m10m11", north="a25b25,c3d3,f3g3,i3j3")
    assert not standings(state)[0].stranded


def test_another_colours_frozen_fence_in_the_corner_can_strand_a_colour():
    south = "c25h25,j25p25,r25x25,m10m11"
    assert standings(position(south=south, north=NORTH_AWAY, east="a24a25"))[0].stranded


def test_the_game_is_a_draw_when_every_player_has_a_stranded_colour():
    south, east = "b25h25,j25p25,r22r25,m10m11", "c6d6,f6g6,i6j6,l6m6"
    state = position(players=2, south=south, west=CRAMPED_WEST, north=NORTH_AWAY, east=east)
    assert play(TANDEM.roll(state, (6,)), "r22-x25").result == Result(None, 0, Ending.STRANDED)
    assert not play(TANDEM.roll(state, (5,)), "r22-w25").result


def test_the_game_is_a_draw_after_max_turns_with_passes_counted():
    state = play(position(die=4, may_pass=True, max_turns=2), "c1-g5")
    assert not state.result
    assert play(TANDEM.roll(state, (1,)), "pass").result == Result(None, 0, Ending.TURN_LIMIT)


def test_a_win_on_the_last_turn_is_a_win():
    state = position(south=f"{THREE_FROZEN},m22m25", north=NORTH_AWAY, die=2, max_turns=1)
    assert play(state, "m22-o25").result.winner == 0


def test_the_default_game_has_two_players_and_2000_turns():
    assert TANDEM.new(Options()).rules == (2, False, 2000)


# Resigning


def test_a_player_who_resigns_leaves_the_board_and_is_skipped():
    state = play(position(die=4), "resign", 1)
    assert state == position(west=None, die=4)
    assert standings(state)[1].resigned
    assert play(state, "c1-g5").player == 2
    assert refused(state, "resign", 1) == (Reason.WRONG_PLAYER, "player 1 has resigned")


def test_resigning_on_ones_own_turn_hands_on_an_unrolled_die():
    assert play(position(die=4), "resign") == position(south=None, player=1)


def test_a_player_who_has_resigned_does_not_roll_for_the_start():
    state = play(TANDEM.new(Options(3)), "resign", 0)
    assert TANDEM.draw(state, iter([2, 6, 3])).player == 2


def test_the_last_player_left_wins():
    assert play(position(players=2), "resign", 1).result == Result(0, 1, Ending.RESIGNED)
    state = play(play(position(players=3, die=2), "resign", 2), "resign", 0)
    assert state.result == Result(1, 1, Ending.RESIGNED)


def test_the_last_player_left_wins_even_if_stranded():
    state = position(players=2, south=CRAMPED_SOUTH, north=NORTH_AWAY)
    assert play(state, "resign", 1).result == Result(0, 1, Ending.RESIGNED)


def test_a_resignation_that_leaves_only_stranded_players_is_a_draw():
    state = position(players=3, south=CRAMPED_SOUTH, west=CRAMPED_WEST, north=NORTH_AWAY)
    assert play(state, "resign", 2).result == Result(None, 0, Ending.STRANDED)


def test_a_resignation_frees_the_corner_that_stranded_a_colour():
    state = position(south="c25h25,j25p25,r25x25,m10m11", north=NORTH_AWAY, east="a24a25")
    assert not standings(play(state, "resign", 3))[0].stranded


@pytest.mark.parametrize("player", [-1, 3])
def test_only_a_player_of_the_game_can_resign(player):
    assert refused(position(players=3), "resign", player)[0] == Reason.WRONG_PLAYER

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Move, Options, Step, Variant
from rollwright_core.games.backgammon.step_graph import step_graph
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import MoveKind, Phase
from tests.support.backgammon import (
    RULES,
    START,
    after,
    checkers,
    notations,
    position,
    refusal,
    rolled_positions,
    slow_plays,
)

CLOSED_BOARD = dict.fromkeys(range(1, 7), 2)


@pytest.mark.parametrize(
    ("variant", "start"),
    [
        (None, {24: 2, 13: 5, 8: 3, 6: 5}),
        (Variant.NACKGAMMON, {24: 2, 23: 2, 13: 4, 8: 3, 6: 4}),
        (Variant.HYPERGAMMON, {24: 1, 23: 1, 22: 1}),
    ],
)
def test_each_variant_has_its_start(variant, start):
    game = RULES.new(Options(variant=variant))
    assert checkers(game, 0) == checkers(game, 1) == start
    assert game.sides[0][0] == 0


def test_the_higher_opening_die_starts_and_plays_both():
    game = after(RULES.new(Options()), (2, 5))
    assert (game.player, game.dice, game.opening) == (1, (2, 5), False)


def test_an_opening_tie_is_refused_from_a_caller_and_rolled_again_by_the_server():
    game = RULES.new(Options())
    assert refusal(after, game, (3, 3)).startswith("INVALID_DICE")
    assert RULES.draw(game, iter([3, 3, 1, 1, 6, 2])).dice == (6, 2)


def test_a_named_starter_may_roll_a_double():
    game = after(RULES.new(Options(), first_player=1), (3, 3))
    assert (game.player, game.dice) == (1, (3, 3))


@pytest.mark.parametrize("dice", [(0, 1), (1, 7), (-1, 2), (3,), (1, 2, 3), ()])
def test_a_roll_is_two_dice_of_one_to_six(dice):
    assert refusal(RULES.roll, position(), dice).startswith("INVALID_DICE")


def test_the_opening_rolls_have_their_known_numbers_of_plays():
    rolls = [(high, low) for high in range(2, 7) for low in range(1, high)]
    counts = [len(notations(position(dice=roll))) for roll in rolls]
    assert counts == [15, 16, 17, 14, 18, 17, 8, 8, 9, 9, 10, 14, 14, 14, 7]


def test_doubles_give_four_steps():
    assert notations(position({24: 1}, {24: 1}, (3, 3))) == ["24/12"]


def test_a_point_with_two_opposing_checkers_is_blocked():
    game = position({13: 2}, {17: 3}, (5, 2))
    assert refusal(after, game, "13/8 13/11") == (
        "BLOCKED: 13/8 is blocked: the opponent has 3 checkers there"
    )


def test_one_checker_cannot_jump_two_blocked_points():
    game = position({13: 1, 6: 2}, {15: 2, 14: 2}, (3, 2))
    assert refusal(after, game, "13/8").startswith("BLOCKED")


def test_landing_on_a_blot_sends_it_to_the_bar():
    game = after(position({13: 2}, {17: 1, 6: 2}, (5, 2)), "13/8 13/11")
    assert checkers(game, 1) == {BAR: 1, 6: 2}


def test_a_point_holds_any_number_of_checkers():
    assert checkers(after(position({8: 2, 6: 13}, {6: 1}, (1, 1)), "8/6(2)"), 0) == {6: 15}


def test_a_checker_that_is_not_there_cannot_move():
    assert refusal(after, position(dice=(3, 1)), "9/6 6/5").startswith("NO_CHECKER: 9/6")


def test_every_checker_on_the_bar_enters_first():
    game = position({BAR: 2, 13: 2}, {6: 2}, (3, 1))
    assert notations(game) == ["bar/24 bar/22"]
    assert refusal(after, game, "bar/22 13/12").startswith("MUST_ENTER")


def test_a_player_who_cannot_enter_passes():
    game = position({BAR: 1, 13: 2}, CLOSED_BOARD, (3, 1))
    assert notations(game) == ["pass"]
    assert after(game, "pass")[1:5] == (game.sides, 1, (), 1)


def test_a_player_who_can_move_may_not_pass():
    assert refusal(after, position(dice=(3, 1)), "pass").startswith("MUST_MOVE")


def test_a_die_may_not_be_played_so_that_the_other_is_lost():
    game = position({24: 1, 8: 1}, {7: 2, 9: 2}, (6, 2))
    assert sorted(notations(game)) == ["24/22 8/2"]
    assert refusal(after, game, "8/6").startswith("MUST_PLAY_BOTH_DICE")


def test_a_checker_enters_with_the_die_that_leaves_the_other_playable():
    game = position({BAR: 1, 5: 1}, {8: 2}, (5, 3))
    assert notations(game) == ["bar/20 5/2"]
    assert refusal(after, game, "bar/22").startswith("MUST_PLAY_BOTH_DICE")


def test_as_many_steps_of_a_double_are_played_as_can_be():
    game = position({24: 1}, {13: 2}, (4, 4))
    assert notations(game) == ["24/16"]
    assert "2 can be played" in refusal(after, game, "24/20")


def test_the_larger_die_is_played_when_only_one_can_be():
    game = position(mover={BAR: 1}, opponent={5: 2}, dice=(3, 2))
    assert notations(game) == ["bar/22"]
    assert refusal(after, game, "bar/23").startswith("MUST_PLAY_LARGER_DIE")


def test_the_smaller_die_is_played_when_the_larger_cannot_be():
    assert notations(position({BAR: 1}, {3: 2, 5: 2}, (3, 2))) == ["bar/23"]


@pytest.mark.parametrize("play", ["13/9 6/5", "13/10 13/10", "8/5 6/5 24/23", "5/8 6/5", "13/8"])
def test_a_play_must_fit_the_dice(play):
    assert refusal(after, position(dice=(3, 1)), play).startswith("WRONG_DISTANCE")


def test_bearing_off_waits_for_every_checker_to_be_home():
    game = position({13: 1, 3: 1}, {6: 2}, (3, 1))
    assert refusal(after, game, "3/off 13/12") == (
        "CANNOT_BEAR_OFF: 3/off cannot bear off yet: a checker on 13 is not home"
    )


def test_bearing_off_becomes_legal_in_mid_turn():
    assert "9/5 6/off" in notations(position({9: 1, 6: 1}, {6: 2}, (6, 4)))


def test_a_hit_stops_bearing_off_until_that_checker_is_home():
    game = after(position({3: 1, 2: 3, 1: 2}, {24 - 1 - 4: 1, BAR: 1}, (1, 1)), "2/1(2) 1/off(2)")
    game = after(game, (3, 6), "bar/22* 19/13", (2, 1))
    assert refusal(after, game, "bar/23 1/off").startswith("CANNOT_BEAR_OFF")


def test_a_large_die_bears_off_only_from_the_highest_point():
    game = position({5: 2, 2: 1}, {6: 2}, (6, 6))
    assert notations(game) == ["5/off(2) 2/off"]
    assert refusal(after, position({5: 2, 2: 1}, {6: 2}, (4, 1)), "2/off 5/4").endswith("on 5")


def test_a_die_may_be_wasted_by_playing_the_smaller_first():
    assert sorted(notations(position({5: 1, 2: 1}, {6: 2}, (4, 2)))) == ["5/1 2/off", "5/off"]


def test_the_last_checker_may_come_off_with_one_die():
    game = position({4: 1}, {6: 2}, (6, 2))
    assert notations(game) == ["4/off"]
    assert after(game, "4/off").phase == after(game, "4/2 2/off").phase == Phase.OVER


def test_doubles_end_when_the_game_does():
    assert notations(position({1: 3}, {6: 2}, (1, 1))) == ["1/off(3)"]


def test_the_callers_order_of_steps_is_kept_and_filled_in():
    game = position(START, {20: 1, 6: 2}, (3, 1))
    given = (Step(6, 5, 0, False), Step(8, 5, 0, False))
    move = RULES.check_move(game, Move(MoveKind.PLAY, 0, steps=given))
    assert move.steps == (Step(6, 5, 1, True), Step(8, 5, 3, False))
    assert (move.notation, move.dice) == ("8/5* 6/5", (3, 1))


def test_steps_in_an_order_that_cannot_be_played_are_put_in_one_that_can():
    move = RULES.parse_move(position({BAR: 1, 13: 1}, {6: 2}, (3, 1)), "13/12 bar/22")
    assert [step.start for step in move.steps] == [BAR, 13]


@given(st.lists(st.tuples(*[st.integers(-2, 27) | st.integers()] * 3), max_size=6))
def test_any_steps_give_a_legal_play_or_a_refusal(steps):
    game = position(dice=(2, 2) if len(steps) % 2 else (6, 1))
    try:
        move = Move(MoveKind.PLAY, 0, steps=tuple(Step(*step, False) for step in steps))
        move = RULES.check_move(game, move)
    except RuleError:
        return
    assert move.notation in notations(game)


def test_the_last_checker_may_hit_on_its_way_off_or_not():
    game = position(mover={2: 1}, opponent={24: 1}, dice=(6, 1))
    assert sorted(notations(game)) == ["2/1*/off", "2/off"]
    assert checkers(after(game, "2/off"), 1) == {24: 1}


@settings(max_examples=300)
@given(rolled_positions())
def test_the_fast_generator_agrees_with_the_slow_one(game):
    ways = slow_plays(game)
    moves = RULES.legal_moves(game)
    outcomes = [RULES.apply(game, move).sides for move in moves]
    assert sorted(outcomes) == sorted(set(ways.values()))
    for move, outcome in zip(moves, outcomes, strict=True):
        assert ways[tuple((step.start, step.die) for step in move.steps)] == outcome
        assert after(game, move.notation).sides == outcome


@settings(max_examples=120)
@given(rolled_positions(), st.randoms(use_true_random=True))
def test_steps_are_accepted_exactly_when_some_order_of_them_is_legal(game, rng):
    ways = {tuple(sorted(steps)): sides for steps, sides in slow_plays(game).items()}
    starts = [point for steps in ways for point, _ in steps] + [*checkers(game, 0)]
    dice = game.dice * (2 if len(set(game.dice)) == 1 else 1)
    for _ in range(12):
        tried = [(rng.choice(starts), die) for die in rng.sample(dice, rng.randint(1, len(dice)))]
        steps = tuple(Step(start, max(start - die, 0), die, False) for start, die in tried)
        try:
            move = RULES.check_move(game, Move(MoveKind.PLAY, 0, steps=steps))
        except RuleError:
            assert tuple(sorted(tried)) not in ways
        else:
            end = RULES.apply(game, move)
            # Either die may bear off the last checker.
            assert end.sides == ways.get(tuple(sorted(tried))) or (
                end.result and end.sides in ways.values()
            )


def paths(steps, nodes, node=0):
    choices, leads = nodes[node]
    if not choices:
        yield ()
    for choice, lead in zip(choices, leads, strict=True):
        for rest in paths(steps, nodes, lead):
            yield (steps[choice], *rest)


@settings(max_examples=120)
@given(rolled_positions())
def test_the_step_graph_has_every_legal_order_and_no_other(game):
    found = list(paths(*step_graph(game)))
    assert sorted(tuple((s.start, s.die) for s in path) for path in found) == sorted(
        slow_plays(game)
    )
    for path in found[:: len(found) // 10 + 1]:
        assert RULES.check_move(game, Move(MoveKind.PLAY, 0, steps=path)).steps == path


def test_the_step_graph_stays_small_for_the_worst_double():
    game = position(dict.fromkeys([*range(24, 6, -2), 7, 6, 5, 4, 3, 2], 1), {24: 2}, (1, 1))
    steps, nodes = step_graph(game)
    assert len(notations(game)) > 1000
    assert len(steps) == len(set(steps)) < 25
    assert len(nodes) == len(set(nodes)) < 820


@pytest.mark.shared
def test_positions_that_other_programs_got_wrong_have_exactly_their_plays(cases):
    rows = list(csv.DictReader((cases / "plays.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) >= 7
    for row in rows:
        game = after(RULES.parse_position(row["position_id"]), tuple(map(int, row["dice"])))
        expected = [after(game, play).sides for play in row["legal_plays"].split("; ")]
        listed = [RULES.apply(game, move).sides for move in RULES.legal_moves(game)]
        assert sorted(listed) == sorted(expected), row["what_it_checks"]

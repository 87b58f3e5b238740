import math
import time

import pytest

from harness.tandem_games import RACER, play_game, player, rotated_games
from rollwright_core.ai.tandem.levels import FILTERS, PATIENCE
from rollwright_core.games.tandem.standing import standings
from rollwright_core.games.tandem.state import Options
from rollwright_core.questions import LEVELS, Analyse, Choose
from tests.support.tandem import NORTH_AWAY, TANDEM, notations, play, position, random_position

THREE_FROZEN = "b25c25,d25e25,f25g25"
MIDGAME = position(south="g5g9,h1l1,r1r4", west="c7f7,e12k12", north="g21g25,l14l20", die=3)
EVEN_ENDING = (
    "TANDEM=2:0:0:q25r25,g25i25,k17k20,t16t19/q8t8,y13y16,y21y24,y19y20/"
    "c1d1,h1k1,r1s1,n1q1/f11i11,a3a4,a17a20,a24a25"
)
WON_ENDING = EVEN_ENDING.replace("q8t8", "b8e8").replace("f11i11", "t11w11")
# North's a2 bars east's last fence, which bars north's. Whoever gives way first is likely to lose.
STANDOFF = (
    "TANDEM=2:0:0:q25r25,g25i25,n25p25,v25y25/u6u7,y13y18,y21y24,y19y20/"
    "a2a6,h1k1,r1s1,n1q1/a1g1,a10a13,a17a20,a24a25"
)


def ask(state, level=7, deadline=math.inf, **question):
    return player().choose(Choose("tandem", TANDEM.pack(state), level, **question), deadline)


def analysis(state, level, **question):
    return player().analyse(Analyse("tandem", TANDEM.pack(state), level, **question), math.inf)


def chosen(state, level=7, **question):
    return ask(state, level, **question).candidates[0]


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_answers_odd_positions_with_a_legal_move_and_sound_chances(level):
    for seed in range(30 if level < 8 else 5):
        state = random_position(seed, may_pass=seed % 2, max_turns=(2000, 30, 2)[seed % 3])
        best = chosen(state, level)
        assert best.notation in notations(state)
        assert len(best.win_probabilities) == state.players
        assert min(best.win_probabilities) >= 0
        assert sum(best.win_probabilities) <= 1 + 1e-9
        assert best.value == best.win_probabilities[state.player]


@pytest.mark.parametrize("level", [5, 6, 7])
def test_every_legal_move_can_be_a_candidate_and_the_best_come_first(level):
    answer = ask(MIDGAME, level, max_candidates=100)
    assert sorted(candidate.notation for candidate in answer.candidates) == notations(MIDGAME)
    values = [candidate.value for candidate in answer.candidates]
    assert values == pytest.approx(sorted(values, reverse=True), abs=1e-8)
    assert answer.depth >= level - 5
    assert not answer.cut_short


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_takes_a_win(level):
    state = position(south=f"{THREE_FROZEN},m22m25", north=NORTH_AWAY, die=2, may_pass=True)
    for seed in range(10):
        assert chosen(state, level, seed=seed).win_probabilities == (1, 0, 0, 0)


@pytest.mark.parametrize("turn", [0, 1590, 1998])
@pytest.mark.parametrize("level", LEVELS)
def test_no_level_strands_itself_to_freeze_a_fence(level, turn):
    state = position(south="b25h25,j25p25,r22r25,m10m11", north=NORTH_AWAY, die=6)
    assert standings(play(state, "r22-x25"))[0].stranded
    for seed in range(10):
        assert chosen(state._replace(turn=turn), level, seed=seed).notation != "r22-x25"


def test_it_blocks_a_rival_who_is_about_to_win():
    state = position(
        players=2,
        south="b25c25,d25e25,f25g25,v14w14",
        west="y2y3,y4y5,y11y12,u13y13",
        north="b1c1,d1e1,f1g1,m6m9",
        east="a2a3,a4a5,a6a7,a8a9",
        die=2,
    )
    assert chosen(state).notation == "v14-y14"


def test_it_leaves_its_last_fence_room_on_the_finish_line():
    state = position(south="a25g25,s25y25,l22l25,n10n15", north=NORTH_AWAY, die=4)
    values = {each.notation: each.value for each in ask(state, 5, max_candidates=100).candidates}
    assert values["l22-h25"] > values["l22-p25"]


def test_it_rolls_and_passes_when_that_is_all_there_is():
    state = position(
        south=f"{THREE_FROZEN},m10m11", west="l9l12,n9n12,m13m14,m7m8", north=NORTH_AWAY
    )
    assert chosen(state).notation == "roll"
    assert sum(chosen(state).win_probabilities) == pytest.approx(1)
    assert chosen(TANDEM.roll(state, (3,))).notation == "pass"


def test_passing_by_choice_is_weighed_only_where_it_is_allowed():
    state = position(die=4, may_pass=True)
    listed = [candidate.notation for candidate in ask(state, 5, max_candidates=100).candidates]
    assert listed.index("pass") > 0


def test_a_seat_that_has_resigned_or_is_stranded_has_no_chance():
    state = position(south="b25h25,j25p25,r25x25,m10m11", north=NORTH_AWAY, east=None, die=1)
    south, west, north, east = chosen(state).win_probabilities
    assert (south, east, west + north) == (0, 0, pytest.approx(1))


def test_chances_give_way_to_a_draw_as_the_turn_limit_nears():
    def decided(max_turns):
        return sum(chosen(position(die=4, max_turns=max_turns), 5).win_probabilities)

    assert decided(1) == decided(60) == 0
    assert decided(90) < 0.05
    assert 0.2 < decided(124) < 0.8
    assert decided(200) > 0.99


def test_the_search_counts_the_rolls_that_win_on_the_last_turn():
    south = "b25c25,d25g25,n25r25,j22j25"
    state = position(players=3, player=1, south=south, north=NORTH_AWAY, die=1, max_turns=3)
    best = chosen(state, 7, max_candidates=2)
    assert best.win_probabilities == pytest.approx((3 / 6, 0, 0))


def test_a_seed_repeats_a_learners_choice_and_other_seeds_vary_it():
    choices = [chosen(MIDGAME, 1, seed=seed).notation for seed in range(-10, 10)]
    assert choices == [chosen(MIDGAME, 1, seed=seed).notation for seed in range(-10, 10)]
    assert len(set(choices)) > 2


def test_a_deadline_that_has_passed_gives_the_evaluators_move():
    answer = ask(MIDGAME, 8, deadline=time.monotonic())
    assert (answer.depth, answer.cut_short) == (0, True)
    assert answer.candidates == ask(MIDGAME, 5).candidates


def test_the_move_played_is_judged_as_deeply_as_the_best():
    *_, worst = ask(MIDGAME, 6, max_candidates=100).candidates
    answer = analysis(MIDGAME, 6, moves=(worst.notation.upper(),))
    assert answer.named == (worst,)
    assert answer.candidates[0].value > worst.value
    assert analysis(position(), 7, luck=True).luck == ()


def test_a_review_of_a_long_game_judges_by_chances_alone():
    for die in range(1, 7):
        state = TANDEM.roll(TANDEM.parse_position(STANDOFF), (die,))._replace(turn=PATIENCE + 300)
        answer = analysis(state, 5, max_candidates=100)
        assert answer.candidates[0].value == pytest.approx(max(c.value for c in answer.candidates))


def test_luck_averages_zero_and_favours_a_long_stride():
    states = [MIDGAME._replace(dice=(die,)) for die in range(1, 7)]
    lucks = [analysis(state, 5, luck=True).luck[state.player] for state in states]
    assert sum(lucks) == pytest.approx(0, abs=1e-9)
    assert lucks[5] > 0 > lucks[0]


@pytest.mark.parametrize(("players", "least"), [(2, 18), (4, 11)])
def test_the_evaluator_alone_beats_the_racer(players, least):
    assert sum(log.winner == seat for seat, log in rotated_games(5, RACER, players, 20, 0)) >= least


@pytest.mark.parametrize("level", [1, 4, 5, 6])
def test_games_end_even_from_a_standoff_and_with_passing_allowed(level):
    start = TANDEM.new(Options(may_pass=True), STANDOFF)._replace(turn=PATIENCE - 20)
    for seed in range(3):
        assert play_game([level] * 2, seed, start).turns < PATIENCE + 300


def test_an_answer_does_not_depend_on_the_questions_before_it():
    first = ask(MIDGAME, 7, max_candidates=5)
    ask(MIDGAME._replace(player=1), 8)
    assert ask(MIDGAME, 7, max_candidates=5) == first


def test_level_8_looks_furthest_where_the_choice_is_close_and_the_game_undecided():
    def depths(position):
        state = TANDEM.parse_position(position)._replace(dice=())
        answers = [ask(TANDEM.roll(state, (die,)), 8, max_candidates=2) for die in range(1, 7)]
        assert not any(answer.cut_short for answer in answers)
        return [answer.depth for answer in answers]

    undecided, decided = depths(EVEN_ENDING), depths(WON_ENDING)
    assert min(undecided) <= 4
    assert max(decided) <= 4
    assert max(undecided) == FILTERS[8][-1].depth(2)

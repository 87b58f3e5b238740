import math
from random import Random

import numpy as np
import pytest

from harness import variant_positions as positions
from harness.backgammon_games import play
from harness.variant_positions import VARIANTS
from rollwright_core.ai.backgammon.match_equity import ENDINGS, GAMMON_GO_GAIN, match_equities
from rollwright_core.ai.backgammon.player import Player
from rollwright_core.ai.backgammon.stakes import stakes_of
from rollwright_core.ai.backgammon.variants import PARTS
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import TAVLI_GAMES, Options, Variant
from rollwright_core.questions import LEVELS, Choose, RollOut
from tests.support.backgammon_ai import after, ask, choice, shared_player

each_variant = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)


def trials(state, move="roll", count=36, **options):
    question = RollOut(GAME.name, GAME.pack(state), 5, (move,), count=count, **options)
    return shared_player().roll_out(question, math.inf).by_move[0]


@each_variant
def test_every_level_makes_a_legal_play_and_gives_possible_chances(variant):
    states = positions.set_up_at_random(variant, len(LEVELS), seed=2)
    for level, state in zip(LEVELS, states, strict=True):
        rolled = GAME.roll(state, (level % 6 + 1, 3))
        found = ask(rolled, level, max_candidates=3000, seed=1).candidates
        legal = {move.notation for move in GAME.legal_moves(rolled)}
        assert {GAME.parse_move(rolled, each.notation).notation for each in found} == legal
        for each in found:
            assert sum(each.win_probabilities) <= 1 + 1e-9
            assert all(np.less_equal(each.gammon_probabilities, each.win_probabilities))
            assert not (variant.rolls_afresh and any(each.backgammon_probabilities))


@each_variant
def test_a_rollout_agrees_with_the_search_and_has_little_luck_left(variant):
    state = positions.from_games(shared_player(), variant, 1, seed=3)[0]
    values = [trial.value for trial in trials(state, truncate=12)]
    assert np.mean(values) == pytest.approx(ask(state, 6).candidates[0].value, abs=0.08)
    assert 0 < np.std(values) < (0.2 if variant.rolls_afresh else 0.15)


@pytest.mark.parametrize(
    "options", [Options(Variant.TAVLI), Options(Variant.PLAKOTO, match_length=3, cube=True)]
)
def test_a_match_is_played_to_its_end(options):
    turns = list(play(shared_player(), GAME.new(options), (5, 3), Random(1)))
    assert turns[-1][-1].result.match_winner is not None
    played = {state.playing for state, *_ in turns}
    assert played == ({Variant.PLAKOTO} if options.cube else set(TAVLI_GAMES))


def test_one_board_is_judged_by_each_games_own_rules_whichever_was_asked_first():
    def value(player, variant):
        rolled = GAME.roll(GAME.new(Options(variant), first_player=0), (6, 5))
        return player.choose(Choose(GAME.name, GAME.pack(rolled), 6), math.inf).candidates[0].value

    variants, fresh = [Variant.PLAKOTO, Variant.FEVGA, Variant.LONG_NARDI], Player()
    backwards = [value(fresh, variant) for variant in variants[::-1]]
    assert [value(shared_player(), variant) for variant in variants] == backwards[::-1]
    assert len(set(backwards)) == 3


def test_in_portes_a_checker_left_in_the_winners_home_costs_no_more():
    best = ask(GAME.parse_position("PORTES=1/23x15:dice=2-1")).candidates[0]
    assert (best.value, best.gammon_probabilities[0]) == (2, 1)


def test_pinning_the_mother_wins_double():
    best = ask(GAME.parse_position("PLAKOTO=12x14,4/24,10x14:dice=3-6")).candidates[0]
    assert "4/1" in best.notation
    assert (best.value, best.gammon_probabilities) == (2, (1, 0))


def test_a_player_whose_mother_is_pinned_takes_the_draw():
    state = GAME.parse_position("PLAKOTO=24p,12x13,4/24,10x13,1:dice=3-6")
    best = ask(state).candidates[0]
    assert after(state, choice(state)).result.winner is None
    assert (best.value, best.win_probabilities, best.gammon_probabilities) == (0, (0, 0), (0, 0))
    [trial] = trials(state, best.notation, count=1)
    assert (trial.value, trial.win_probabilities) == (0, (0, 0))


def test_the_search_sees_a_draw_coming():
    state = GAME.parse_position("PLAKOTO=24p,12x13,4/24,10x13,1")
    draws = 1 - sum(ask(state, 7).candidates[0].win_probabilities)
    # Any 3 pins her, and so do 2-1, 1-1 and 6-5. After a miss she runs, which wins.
    assert draws == pytest.approx(16 / 36, abs=0.01)


def test_a_drawn_game_of_a_match_is_worth_the_same_score_again():
    position = "PLAKOTO=24p,12x13,4/24,10x13,1:dice=3-6:match_length=5"
    state = GAME.new(Options(scores=(3, 1)), position)
    table, drawn = match_equities(state.rules), after(state, choice(state))
    win, loss = table[0, 1, 4], 1 - table[0, 3, 2]
    again = (table[0, 2, 4] + 1 - table[0, 4, 2]) / 2
    best = ask(drawn).candidates[0]
    assert best.value * (1 - 2 * drawn.player) == pytest.approx(
        2 * (again - loss) / (win - loss) - 1
    )
    assert best.win_probabilities == (0, 0)


def test_tavlis_table_follows_its_three_games_and_who_starts_each():
    rules = GAME.new(Options(Variant.TAVLI)).rules
    for rotation, game in enumerate(TAVLI_GAMES):
        gammons, _, starter = ENDINGS[game]
        gammons *= GAMMON_GO_GAIN
        following = ENDINGS[TAVLI_GAMES[(rotation + 1) % 3]].starter_wins
        expected = starter * (gammons + (1 - gammons) * following)
        assert match_equities(rules, rotation)[0, 2, 1] == pytest.approx(expected)
    level = GAME.new(Options(Variant.TAVLI, scores=(3, 3)))
    payoffs = [stakes_of(level._replace(rotation=at)).payoffs[0, 0, 4] for at in range(3)]
    assert len(set(payoffs)) == 3


@pytest.mark.parametrize("variant", PARTS)
def test_shipped_weights_are_under_a_megabyte(variant):
    assert PARTS[variant].weights.stat().st_size < 1_000_000

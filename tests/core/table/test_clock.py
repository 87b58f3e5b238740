"""What clocks promise, on random games in which players also offer, forfeit and come late."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, MoveKind, Phase
from rollwright_core.table.clock import MAX_MS, TimeControl, running_player
from rollwright_core.table.dice import Source, new_dice_state
from rollwright_core.table.playing import play
from rollwright_core.table.table import start_table
from rollwright_core.table.tokens import read_state, write_token
from tests.support.playthroughs import SETUPS

CONTROL = TimeControl(reserve_ms=60_000, delay_ms=5_000, increment_ms=1_000)
CENTRED = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:5:10"
ROLLED = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:5:10"
CASES = [(GAMES[name], options) for name in GAMES for options in SETUPS[name].values()]


def table_at(position, control=CONTROL):
    game = GAMES["tandem" if position.startswith("TANDEM") else "backgammon"]
    return start_table(
        game, game.parse_position(position), new_dice_state(Source.SERVER, 1), control
    )


def attempt(table, text, player, elapsed_ms):
    return play(
        table, lambda state: table.game.parse_move(state, text, player), elapsed_ms=elapsed_ms
    )


def after(table, *moves):
    for move in moves:
        table = attempt(table, *move).after
    return table


def refusal(table, *move):
    with pytest.raises(RuleError) as caught:
        attempt(table, *move)
    return caught.value


def any_move(table):
    return table.game.legal_moves(table.state)[0].notation


def random_game(case, control, seed):
    """Each table of a game, with what was played at it."""
    (game, options), chance = case, random.Random(seed)
    table = start_table(game, game.new(options), new_dice_state(Source.SERVER, seed), control)
    while table.state.phase != Phase.OVER:
        text, player = chance.choice(game.legal_moves(table.state)).notation, table.state.player
        if chance.random() < 0.15:
            words = ["resign"] * 9 + ["roll", "pass", "timeout", "forfeit"]
            text, player = chance.choice(words), chance.randrange(table.state.players)
        try:
            played = attempt(table, text, player, chance.choice([0, 1, 400, 2_000, 9_000]))
        except RuleError:
            continue
        yield table, played
        table = played.after


random_games = given(
    case=st.sampled_from(CASES),
    control=st.builds(
        TimeControl,
        st.sampled_from([1, 20_000, 200_000, MAX_MS]),
        st.sampled_from([0, 500, 3_000]),
        st.sampled_from([0, 700]),
    ),
    seed=st.integers(0, 10**6),
)


@settings(max_examples=150)
@random_games
def test_time_is_never_gained_but_by_the_increment(case, control, seed):
    spent_this_turn = [0] * 4
    for before, played in random_game(case, control, seed):
        running = running_player(before.game, before.state)
        ends_turn = played.move.kind in (MoveKind.PLAY, MoveKind.PASS)
        expected = list(before.clock.remaining_ms)
        if running is not None:
            free = max(control.delay_ms - spent_this_turn[running], 0)
            spent_this_turn[running] += played.elapsed_ms
            left = expected[running] - max(played.elapsed_ms - free, 0)
            assert (played.move.kind == MoveKind.TIMEOUT) == (left < 0)
            expected[running] = min(max(left, 0) + control.increment_ms * ends_turn, MAX_MS)
        assert list(played.after.clock.remaining_ms) == expected
        if ends_turn or running is None or played.move.kind in (MoveKind.TAKE, MoveKind.BEAVER):
            spent_this_turn = [0] * 4


@settings(max_examples=150)
@random_games
def test_exactly_one_clock_runs_until_the_game_ends(case, control, seed):
    for table, played in random_game(case, control, seed):
        game, state = table.game, table.state
        running = running_player(game, state)
        assert (running is None) == bool(state.result or state.opening)
        if running is not None:
            # Whoever claims it, a long enough silence costs that player, and nobody else.
            claimed = attempt(table, "timeout", None, 2**31 - 1)
            assert (claimed.move.kind, claimed.move.player) == (MoveKind.TIMEOUT, running)
        if played.move.kind in (MoveKind.RESIGN, MoveKind.DECLINE) and game.name == "backgammon":
            assert running_player(game, played.after.state) == running
        assert read_state(write_token(played.after)) == played.after


def test_the_answer_to_a_double_has_its_own_delay_and_a_take_gives_the_doubler_a_fresh_one():
    table = after(table_at(CENTRED), ("double", 0, 3_000), ("take", 1, 6_000))
    assert table.clock.remaining_ms == (60_000, 59_000)
    assert table.clock.allowed_ms(0) == 65_000
    table = after(table, (any_move(table), 0, 6_000))
    assert table.clock.remaining_ms == (60_000, 59_000)  # A second over, and a second earned.
    assert table.clock.allowed_ms(1) == 64_000


@pytest.mark.parametrize("name", ["backgammon", "tandem"])
def test_no_clock_runs_before_the_opening_roll(name):
    game = GAMES[name]
    state = game.new(next(iter(SETUPS[game.name].values())))
    table = start_table(game, state, new_dice_state(Source.CHECKABLE), CONTROL)
    assert running_player(game, table.state) is None
    assert refusal(table, "timeout", 1, 10**9).facts == {"rule": "opening"}
    rolled = attempt(table, "roll", None, 10**9)
    assert (rolled.after.clock, rolled.elapsed_ms) == (table.clock, 0)
    assert running_player(game, rolled.after.state) == rolled.after.state.player


def test_a_move_on_the_last_millisecond_counts_and_a_later_one_loses_the_match():
    table = table_at(ROLLED)
    assert after(table, ("8/5 6/5", 0, 65_000)).clock.remaining_ms == (1_000, 60_000)
    late = attempt(table, "8/5 6/5", 0, 65_001)
    assert (late.move.notation, late.move.player) == ("timeout", 0)
    assert late.after.state.sides == table.state.sides
    assert late.after.state.result[:3] == (1, 5, Ending.TIMEOUT)
    assert late.after.clock.remaining_ms == (0, 60_000)


def test_a_timeout_is_refused_while_there_is_time():
    error = refusal(table_at(ROLLED), "timeout", 1, 64_000)
    assert (error.reason, error.facts) == (Reason.TIME_LEFT, {"player": 0, "remaining_ms": 1_000})


def test_an_offer_on_the_opponents_time_neither_stops_their_play_nor_comes_again():
    offered = after(table_at(ROLLED), ("resign", 1, 2_000))
    played = attempt(offered, "8/5 6/5", 0, 4_000)
    assert played.lapsed.notation == "decline"
    assert played.after == after(table_at(ROLLED), ("8/5 6/5", 0, 6_000))
    assert refusal(offered, "13/7 6/5", 0, 0).reason == Reason.WRONG_DISTANCE
    assert refusal(offered, "accept", 1, 0).reason == Reason.WRONG_PLAYER
    for table in offered, after(offered, ("decline", 0, 0)):
        assert refusal(table, "resign gammon", 1, 0).reason == Reason.REPEATED_OFFER
    assert after(played.after, ("resign gammon", 1, 0)).state.resignation


def test_an_offer_on_ones_own_time_costs_the_opponent_nothing_and_can_be_played_past():
    offered = after(table_at(ROLLED), ("resign", 0, 10_000))
    assert after(offered, ("decline", 1, 20_000)).clock.remaining_ms == (35_000, 60_000)
    assert after(offered, ("8/5 6/5", 0, 0)).state.resignation is None
    assert attempt(offered, "timeout", 1, 55_001).after.state.result.winner == 1


def test_without_a_clock_an_offer_still_needs_its_answer():
    offered = after(table_at(ROLLED, None), ("resign", 1, None), ("resign gammon", 1, None))
    assert refusal(offered, "8/5 6/5", 0, None).reason == Reason.WRONG_PHASE


@pytest.mark.parametrize("player", [0, 1])
def test_between_games_no_clock_runs_and_either_player_goes_on(player):
    between = after(table_at(CENTRED), ("double", 0, 0), ("drop", 1, 7_000))
    assert refusal(between, "timeout", player, 10**9).reason == Reason.TIME_LEFT
    going = after(between, ("next", player, 10**9))
    assert (going.state.phase, going.clock.remaining_ms) == (Phase.MOVE, (60_000, 58_000))


def test_at_tandem_for_three_the_others_play_on_after_a_timeout():
    game = GAMES["tandem"]
    start = game.new(SETUPS["tandem"]["three"], first_player=0)
    table = after(table_at(game.format_position(start)), ("timeout", 2, 70_000))
    assert (table.state.result, running_player(game, table.state)) == (None, 1)
    assert table.clock.allowed_ms(1) == 65_000
    assert after(table, ("timeout", 2, 70_000)).state.result[:3] == (2, 1, Ending.TIMEOUT)

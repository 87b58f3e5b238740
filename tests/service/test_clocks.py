"""Forfeits and clocks, through a real server."""

import hashlib

import pytest

from rollwright import DiceSource, Ending, Move, MoveKind, Phase, TimeControl
from tests.support.calls import refused

CLOCK = TimeControl(reserve_ms=60_000, delay_ms=5_000, increment_ms=1_000)

each_game = pytest.mark.parametrize(
    "options", [{"backgammon": {"match_length": 11}}, {"tandem": {}}], ids=["backgammon", "tandem"]
)


@each_game
def test_one_call_ends_an_abandoned_match_and_reveals_the_secret(client, options):
    game = client.new_game(**options, dice_source=DiceSource.DICE_SOURCE_CHECKABLE).game
    game = client.apply_move(game.state, "roll", entropy="ours").game
    quitter = 1 - game.player
    end = client.apply_move(game.state, Move(kind=MoveKind.MOVE_KIND_FORFEIT), player=quitter).game
    assert (end.phase, end.result.ending) == (Phase.PHASE_OVER, Ending.ENDING_FORFEIT)
    assert end.result.winner == game.player
    secret = bytes.fromhex(end.dice_proof.secret)
    assert hashlib.sha256(secret).hexdigest() == game.dice_proof.commitment
    assert client.get_game(end.state).game == end


@each_game
def test_a_game_says_whose_clock_runs_and_until_when(client, options):
    reply = client.new_game(**options, first_player=1, clock=CLOCK, include_moves=True)
    clock = reply.game.clock
    assert (clock.remaining_ms, clock.running, clock.control) == ([60_000, 60_000], 1, CLOCK)
    assert (clock.delay_left_ms, clock.timeout_after_ms) == (5_000, 65_000)

    moved = client.apply_move(reply.game.state, reply.moves[0], elapsed_ms=8_000)
    assert moved == client.apply_move(reply.game.state, moved.move)
    assert (moved.game.clock.remaining_ms, moved.game.clock.running) == ([60_000, 58_000], 0)

    with refused("TIME_LEFT", "player 0"):
        client.apply_move(moved.game.state, "timeout", player=1, elapsed_ms=65_000)
    end = client.apply_move(moved.game.state, "timeout", player=1, elapsed_ms=65_001)
    assert (end.move.player, end.game.result.winner) == (0, 1)
    assert end.game.result.ending == Ending.ENDING_TIMEOUT
    assert not end.game.clock.HasField("running")


@each_game
def test_the_ai_plays_on_the_clock_too(client, options):
    state = client.new_game(**options, first_player=0, clock=CLOCK).game.state
    assert client.choose_move(state, level=5).move.kind == MoveKind.MOVE_KIND_PLAY
    in_time = client.choose_move(state, level=5, apply=True, elapsed_ms=7_000)
    assert (in_time.move.elapsed_ms, in_time.game.clock.remaining_ms[0]) == (7_000, 59_000)
    late = client.choose_move(state, level=5, apply=True, elapsed_ms=70_000)
    assert (late.move.notation, late.game.result.winner) == ("timeout", 1)
    with refused("INVALID_TIME", "elapsed_ms"):
        client.choose_move(state, apply=True)
    with refused("INVALID_REQUEST", "elapsed_ms goes only with apply"):
        client.choose_move(state, elapsed_ms=1)


@pytest.mark.parametrize(
    ("clock", "move", "elapsed_ms", "reason", "saying"),
    [
        (CLOCK, "resign", None, "INVALID_TIME", "send elapsed_ms"),
        (CLOCK, "resign", -1, "INVALID_TIME", "elapsed_ms may not be negative"),
        (None, "resign", 0, "NO_CLOCK", "send no elapsed_ms"),
        (None, "timeout", None, "NO_CLOCK", "no clock"),
    ],
)
def test_bad_time_is_refused_by_name(client, clock, move, elapsed_ms, reason, saying):
    state = client.new_game(backgammon={}, clock=clock).game.state
    with refused(reason, saying):
        client.apply_move(state, move, elapsed_ms=elapsed_ms)


@pytest.mark.parametrize(
    ("clock", "saying"),
    [
        ({}, "reserve_ms or a delay_ms"),
        ({"reserve_ms": -1}, "clock.reserve_ms"),
        ({"reserve_ms": 1, "increment_ms": 2**31 - 1}, "clock.increment_ms"),
    ],
)
def test_a_clock_that_cannot_be_is_refused(client, clock, saying):
    with refused("INVALID_OPTIONS", saying):
        client.new_game(tandem={}, clock=clock)


def test_a_listed_next_may_be_sent_by_either_player(client):
    game = client.new_game(position="XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:0:5:10").game
    between = client.apply_move(game.state, "drop", include_moves=True)
    for player in 0, 1:
        assert client.apply_move(between.game.state, between.moves[0], player=player).game.dice

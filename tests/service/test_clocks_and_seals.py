"""Forfeits, clocks and sealed tokens, through a real server."""

import hashlib

import pytest
from click.testing import CliRunner

from harness.servers import running_server
from rollwright import Client, DiceSource, Ending, Move, MoveKind, Phase, TimeControl
from rollwright_cli.main import main
from tests.support.calls import START, refused

CLOCK = TimeControl(reserve_ms=60_000, delay_ms=5_000, increment_ms=1_000)
OLD_KEY, NEW_KEY = "ab" * 32, "CD" * 16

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
    assert (end.result.winner, end.state[:4]) == (game.player, "rw1_")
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


def test_a_server_with_keys_seals_every_token_and_opens_older_ones(client, tmp_path):
    keys = tmp_path / "keys"
    plain = client.new_game(backgammon={}, seed=1, clock=CLOCK).game
    keys.write_text(f"{OLD_KEY}\n")
    with running_server("--token-key-file", keys) as server, Client(server.address) as first:
        sealed = first.new_game(backgammon={}, seed=1, clock=CLOCK).game
        assert first.get_game(plain.state).game == sealed
        assert {sealed.state[:4], first.get_game(START).game.state[:4]} == {"rw3_"}
    with refused("UNKNOWN_TOKEN_KEY", "has no token key"):
        client.get_game(sealed.state)

    keys.write_text(f"# newest first\r\n {NEW_KEY} \r\n\r\n{OLD_KEY}", encoding="utf-16")
    with running_server("--token-key-file", keys) as server, Client(server.address) as second:
        resealed = second.get_game(sealed.state).game
        assert resealed.state != sealed.state
        assert (resealed.position, resealed.clock) == (plain.position, plain.clock)
        assert NEW_KEY.lower() not in server.log.read_text().lower()


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("", "is empty"),
        ("# none yet", "holds no token key"),
        (f"{OLD_KEY}\nsecret-{OLD_KEY}", "key 2 of"),
        (OLD_KEY[:30], "16 or more bytes in hex"),
        (OLD_KEY[:-1], "16 or more bytes in hex"),
    ],
)
def test_a_bad_key_file_stops_the_server_and_is_not_shown(tmp_path, text, saying):
    (tmp_path / "keys").write_text(text)
    ended = CliRunner().invoke(main, ["serve", "--token-key-file", str(tmp_path / "keys")])
    assert (ended.exit_code, saying in ended.output) == (1, True)
    assert OLD_KEY[:16] not in ended.output

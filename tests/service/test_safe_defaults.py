"""With no flag set, a token shows no dice, and a stranger's page cannot reach the server."""

import base64
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from engine_service.server.token_keys import default_token_keys
from harness.servers import running_server
from rollwright import Client, DiceSource
from rollwright_cli.main import main
from tests.support.calls import START, fetch, post, refused

OLD_KEY, NEW_KEY = "ab" * 32, "CD" * 16


def test_a_token_does_not_hold_the_secret_of_its_dice_in_the_clear(client):
    game = client.new_game(backgammon={}, dice_source=DiceSource.DICE_SOURCE_CHECKABLE).game
    secret = bytes.fromhex(client.apply_move(game.state, "forfeit").game.dice_proof.secret)
    assert len(secret) == 16
    assert secret not in base64.urlsafe_b64decode(game.state[4:] + "==")


def test_the_users_key_is_private_and_the_same_for_all_that_start_together(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(default_token_keys, ["127.0.0.1", "::1"] * 4))) == 1
    (file,) = (tmp_path / "rollwright").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_state_folder_that_cannot_hold_a_key_stops_the_server(tmp_path):
    (file := tmp_path / "a file").touch()
    ended = CliRunner().invoke(main, ["serve"], env={"XDG_STATE_HOME": str(file)})
    assert (ended.exit_code, "cannot keep a token key" in ended.stderr) == (1, True)


def test_beyond_loopback_a_server_does_not_start_without_a_key():
    ended = CliRunner().invoke(main, ["serve", "--host", "0.0.0.0"])
    (line,) = ended.stderr.splitlines()
    assert (ended.exit_code, "openssl rand -hex 32" in line, "--no-seal" in line) == (1, True, True)


def test_no_game_is_lost_as_keys_change_or_sealing_is_turned_off(client, tmp_path, redis_url):
    keys, own_key = tmp_path / "keys", default_token_keys("127.0.0.1")[0].hex()
    game = client.new_game(backgammon={}, seed=1).game
    keys.write_text(f"# newest first\r\n {NEW_KEY} \r\n\r\n{own_key}", encoding="utf-16")
    flags = ("--token-key-file", keys, "--redis-url", redis_url)
    with running_server(*flags) as server, Client(server.address) as other:
        resealed = other.get_game(game.state).game
        assert (resealed.state[:4], resealed.position) == ("rw3_", game.position)
        assert NEW_KEY.lower() not in server.log.read_text().lower()
    with refused("UNKNOWN_TOKEN_KEY", "lacks that key"):
        client.get_game(resealed.state)

    with running_server(*flags, "--no-seal") as server, Client(server.address) as other:
        unsealed = other.get_game(resealed.state).game.state
    assert unsealed.startswith("rw1_")
    assert client.get_game(unsealed).game == game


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


def status_under(server, host):
    call = post(server, "EngineService/GetGame", {"state": START}, {"host": host})
    assert call.status == fetch(f"{server.url}/openapi.json", headers={"host": host}).status
    return call.status


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST.:80", "app.localhost", "[::1]:8080"])
def test_loopback_answers_under_local_names(server, host):
    assert status_under(server, host) == 200


@pytest.mark.parametrize("host", ["example.org:8080", "localhost.example", "127.0.0.1.example", ""])
def test_loopback_refuses_other_names(server, host):
    assert status_under(server, host) == 403


def test_a_proxys_name_may_be_allowed(redis_url):
    flags = "--redis-url", redis_url, "--metrics-port", 0
    with running_server("--allowed-hosts", "Games.example.org", *flags) as server:
        assert fetch(server.metrics_url, headers={"host": "example.org"}).status == 403
        assert status_under(server, "games.example.org:443") == 200
        assert status_under(server, "example.org") == 403


def test_metrics_refuse_other_names_though_calls_need_a_key(redis_url, tmp_path):
    (keys := tmp_path / "keys").write_text("a-key")
    flags = "--redis-url", redis_url, "--metrics-port", 0, "--api-keys-file", keys
    with running_server(*flags) as server:
        assert fetch(server.metrics_url, headers={"host": "example.org"}).status == 403
        assert fetch(server.metrics_url).status == 200


def test_with_sealing_off_the_users_own_key_still_opens_tokens(redis_url):
    with running_server("--redis-url", redis_url) as server, Client(server.address) as client:
        sealed = client.new_game(backgammon={}).game.state
    flags = "--redis-url", redis_url, "--no-seal"
    with running_server(*flags) as server, Client(server.address) as client:
        assert (sealed[:4], client.get_game(sealed).game.state[:4]) == ("rw3_", "rw1_")

import hashlib
import hmac
import re
from itertools import islice
from pathlib import Path

import pytest
from click.testing import CliRunner

from rollwright import BackgammonOptions, DiceSource, Record, TandemOptions
from rollwright_cli.commands.check_dice import command
from rollwright_core.table.dice import commitment, dice_of_roll
from tests.support.records import MATCH, recorded

PAGE = (Path(__file__).parents[2] / "docs" / "frontends.md").read_text(encoding="utf-8")


def checkable(client, seed=1, **new_game):
    source = DiceSource.DICE_SOURCE_CHECKABLE
    return recorded(client, seed, dice_source=source, entropy='Zoë: "7"', **new_game)[0]


def check(client, record, *flags):
    content = record.encode() if isinstance(record, str) else client.write_record(record).content
    return CliRunner().invoke(command, ["-", *flags], input=content, catch_exceptions=False)


@pytest.fixture(scope="module")
def short_game(client):
    return checkable(client, tandem=TandemOptions(max_turns=40))


def copy(record):
    return type(record).FromString(record.SerializeToString())


@pytest.mark.parametrize(
    "new_game",
    [
        {"backgammon": BackgammonOptions(match_length=15), "resigning": 0.3},
        {"backgammon": BackgammonOptions(match_length=15), "resigning": 0.3, "keep_rolls": False},
        {"backgammon": BackgammonOptions(match_length=9, cube=False), "resigning": 0.2},
        {"backgammon": BackgammonOptions(), "first_player": 1, "resigning": 0.1},
        {"backgammon": BackgammonOptions(variant="BACKGAMMON_VARIANT_TAVLI"), "resigning": 0.1},
        {"position": "HC/wATDg8+AxAA", "resigning": 0.1},
        {"tandem": TandemOptions(players=4, max_turns=30), "resigning": 0.15},
    ],
)
def test_every_roll_of_a_game_that_the_server_rolled_holds(client, new_game):
    record = checkable(client, **new_game)
    result = check(client, record, "--commitment", record.dice_proof.commitment.upper())
    assert result.exit_code == 0, (result.output, record)
    assert re.search(r"gives all \d+ rolls", result.stdout)


def test_a_starter_may_resign_on_a_first_roll_that_the_record_leaves_out(client):
    options = TandemOptions(players=3, max_turns=12)
    game = client.new_game(tandem=options, dice_source=DiceSource.DICE_SOURCE_CHECKABLE).game
    response = client.apply_move(game.state, "roll", entropy="ours")
    record, move = Record(tandem=options, games=[{}]), "resign"
    while move:
        response = client.apply_move(response.game.state, move, include_moves=True)
        record.games[0].turns.add(move=response.move)
        move = response.moves[0].notation if response.moves else None
    record.dice_proof.CopyFrom(response.game.dice_proof)
    assert "gives all 12 rolls" in check(client, record).stdout


def test_one_changed_roll_is_found(client, short_game):
    record = copy(short_game)
    last = record.games[0].turns[-1]
    die = last.move.dice[0]
    last.ClearField("move")
    last.player, last.dice[:] = short_game.games[0].turns[-1].move.player, [die % 6 + 1]
    record.games[0].ClearField("result")
    result = check(client, record)
    assert result.exit_code == 1
    assert f"game 1, turn 40: the record has {die % 6 + 1} for Player" in result.stderr
    assert f"the secret gives {die} for Player" in result.stderr


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("entropy", "other", "but the secret gives"),
        ("secret", "00" * 16, "not the one committed to"),
        ("secret", "xyz", "not in hex"),
        ("secret", "", "revealed only at the end"),
    ],
)
def test_a_changed_proof_fails(client, short_game, field, value, message):
    record = copy(short_game)
    setattr(record.dice_proof, field, value)
    result = check(client, record)
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize("flag", ["--commitment", "--entropy"])
def test_a_proof_other_than_the_one_seen_before_the_game_fails(client, short_game, flag):
    assert check(client, short_game, flag, "00").exit_code == 1


def test_a_record_without_a_proof_says_so(client):
    assert "no dice proof" in check(client, MATCH).stderr


def test_the_published_vectors_hold_for_the_server_and_for_the_published_code():
    published = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], published)
    secret = bytes.fromhex(re.search(r"secret `([0-9a-f]{32})`", PAGE)[1])
    assert f"`{hashlib.sha256(secret).hexdigest()}`" in PAGE
    assert f"`{commitment(secret)}`" in PAGE
    rows = re.findall(r"^\| `?([^`|]*)`? \| (\d+) \| `([0-9a-f]+)` \| ([1-6 ]+) \|$", PAGE, re.M)
    assert len(rows) >= 5
    for entropy, roll, digest, faces in rows:
        message = f"{entropy}:{roll}:0".encode()
        assert hmac.new(secret, message, "sha256").hexdigest().startswith(digest)
        ours, theirs = (
            list(islice(dice(secret, entropy, int(roll)), 100))
            for dice in (dice_of_roll, published["dice"])
        )
        assert ours == theirs
        assert ours[:4] == list(map(int, faces.split()))

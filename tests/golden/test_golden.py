"""What users stored with a release opens, whole, in every later one.

The files here were written by released versions. Add to them; never change or remove one.
"""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from google.protobuf.json_format import MessageToDict

from rollwright import DiceSource, Phase
from rollwright_cli.main import main

HERE = Path(__file__).parent
TOKENS = [json.loads(line) for line in (HERE / "tokens.jsonl").read_text().splitlines()]
RECORDS = sorted((HERE / "records").glob("*.txt"))


def assert_holds(found, stored):
    """A later version may add fields, and nothing else."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            if name == "position":
                # 0.1 and 0.2 left the options out of position text that has no place for them.
                assert value in (found[name], re.sub(r":[a-z_]+=\w+", "", found[name]))
            else:
                assert_holds(found[name], value)
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_holds(*pair)
    else:
        assert found == stored


def assert_goes_on(client, stored):
    game = client.get_game(stored["state"]).game
    assert_holds(as_json(game), stored["game"])
    for step in stored["then"]:
        game = client.apply_move(game.state, **step["send"]).game
        found = as_json(game) | {"remainingMs": list(game.clock.remaining_ms), "send": step["send"]}
        assert_holds(found, step)


def as_json(message):
    return MessageToDict(message, always_print_fields_with_no_presence=True)


def test_there_is_a_token_of_each_game_phase_and_dice_source():
    phases = {"backgammon": Phase.keys()[1:], "tandem": ["PHASE_ROLL", "PHASE_MOVE", "PHASE_OVER"]}
    wanted = {(g, p, s) for g in phases for p in phases[g] for s in DiceSource.keys()[1:]}
    # The server never leaves a Tandem player waiting to roll.
    wanted.remove(("tandem", "PHASE_ROLL", "DICE_SOURCE_SERVER"))
    games = [token["game"] for token in TOKENS]
    assert wanted <= {(g, t["phase"], t["diceSource"]) for t in games for g in phases if g in t}


@pytest.mark.parametrize("stored", TOKENS, ids=lambda stored: stored["name"])
def test_a_token_opens_and_goes_on_with_the_same_dice(client, stored):
    assert_goes_on(client, stored)


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_record_opens_whole(client, path):
    record = client.read_record(path.read_bytes()).record
    assert_holds(as_json(record), json.loads(path.with_suffix(".json").read_text()))
    assert client.read_record(client.write_record(record).content).record == record
    if record.HasField("dice_proof"):
        assert CliRunner().invoke(main, ["check-dice", str(path)]).exit_code == 0


@pytest.mark.parametrize(
    "path",
    sorted(path for suffix in ("mat", "sgf") for path in (HERE / "records").glob(f"*.{suffix}")),
    ids=lambda path: path.name,
)
def test_sgf_and_illegal_plays_open_whole(client, path):
    record = client.read_record(path.read_bytes(), allow_illegal_plays=True).record
    assert_holds(as_json(record), json.loads(path.with_suffix(".json").read_text()))

"""Forfeited, clocked and sealed tokens, and each variant's, open whole in every later release.

Add to `later-tokens.jsonl`; never change or remove a line. Its sealed tokens are under `token.key`.
"""

import json
from pathlib import Path

import pytest

from harness.servers import running_server
from rollwright import Client
from tests.golden.test_golden import assert_goes_on

HERE = Path(__file__).parent
TOKENS = [json.loads(line) for line in (HERE / "later-tokens.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def client():
    with (
        running_server("--token-key-file", HERE / "token.key") as server,
        Client(server.address, timeout=240) as client,
    ):
        yield client


def test_there_is_a_token_of_each_format_for_each_game():
    found = {(t["state"][:4], "tandem" in t["game"]) for t in TOKENS}
    assert found == {(f"rw{number}_", tandem) for number in (1, 2, 3) for tandem in (False, True)}


@pytest.mark.parametrize("stored", TOKENS, ids=lambda stored: stored["name"])
def test_a_token_opens_and_goes_on_with_the_same_dice_and_time(client, stored):
    assert_goes_on(client, stored)

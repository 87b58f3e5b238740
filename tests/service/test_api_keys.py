"""Named keys: their file, their limits, and their names in logs and metrics."""

import json
import re

import pytest

from engine_service.server.api_keys import ANYONE, ApiKeys, Customer, latest_lines, parse_keys
from engine_service.server.settings import StartError
from harness.http import fetch, post
from harness.metrics import sample
from harness.servers import eventually, running_server
from rollwright import Client
from tests.support.calls import START, refused

LINES = """\
# Customers
plain#==
acme-key   name=acme max_level=6  # until March
tiny-key\tname=tiny share=0.00001
"""


def test_a_line_is_a_key_and_then_its_settings():
    assert parse_keys(LINES.splitlines(), "keys") == {
        "plain#==": ANYONE,
        "acme-key": Customer("acme", 6),
        "tiny-key": Customer("tiny", share=0.00001),
    }


@pytest.mark.parametrize(
    ("lines", "saying"),
    [
        (["hunter2 hunter2"], "key 1 of keys: a key has no spaces"),
        (["a", "# b", "hunter2 level=6"], "key 2 of keys: a key has no spaces, and only name="),
        (["hunter2 name=a name=b"], "only name="),
        (["name=acme share=0.5"], "the key must come first"),
        (["hunter2é"], "ASCII"),
        (["hunter2 name=<b>"], "name must be"),
        (["hunter2 name="], "name must be"),
        (["hunter2 name=a share=null"], "share must be"),
        (["hunter2 max_level=9"], "max_level must be 1 to 8"),
        (["hunter2 name=a share=25"], "share must be above 0 and at most 1"),
        (["hunter2 name=a share=nan"], "share must be"),
        (["hunter2 share=0.5"], "a share needs a name"),
        (["hunter2", "hunter2 max_level=5"], "listed before"),
        (["a name=x share=0.5", "hunter2 name=x"], "same name, and other settings"),
    ],
)
def test_a_bad_line_is_explained_without_its_key(lines, saying):
    with pytest.raises(StartError, match=re.escape(saying)) as raised:
        parse_keys(lines, "keys")
    assert "hunter2" not in str(raised.value)


def test_a_new_process_is_given_the_last_lines_that_were_sound(tmp_path):
    file = tmp_path / "keys"
    file.write_text("new\n")
    assert latest_lines(str(file), ("revoked",)) == ("new",)
    for slip in "new share=2\n", "# nothing\n", "":
        file.write_text(slip)
        assert latest_lines(str(file), ("new",)) == ("new",)


def test_a_process_that_starts_late_does_not_revive_a_revoked_key(tmp_path):
    (tmp_path / "keys").write_text("new\n")
    keys = ApiKeys(["listed"], str(tmp_path / "keys"), ["revoked"])
    assert [keys.customer(key) for key in ("listed", "new", "revoked")] == [ANYONE, ANYONE, None]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("secrets") / "keys"
    path.write_text(LINES)
    return path


@pytest.fixture(scope="module")
def keyed(file):
    with running_server("--api-keys-file", file, "--metrics-port", 0) as server:
        eventually(lambda: fetch(f"{server.url}/healthz/ai").status == 200)
        yield server


def call_with(server, key, call="EngineService/ListGames", **request):
    return post(server, call, request, {"authorization": f"Bearer {key}"})


def test_a_key_keeps_to_its_level_and_is_named_in_logs_and_metrics(keyed):
    with Client(keyed.address, api_key="acme-key", timeout=60) as client:
        assert client.choose_move(START, dice=(3, 1), level=6).move.notation == "8/5 6/5"
        with refused("LEVEL_NOT_ALLOWED", "up to 6, not 7", code="PERMISSION_DENIED"):
            client.choose_move(START, dice=(3, 1), level=7)
        with refused("LEVEL_NOT_ALLOWED", "up to 6, not 7", code="PERMISSION_DENIED"):
            list(client.rollout(START, dice=(3, 1), level=7, trials=36))
        assert list(client.rollout(START, dice=(3, 1), trials=36, truncate_turns=2))
    assert sample(keyed, "rollwright_key_calls_total", key="acme", code="OK") == 2
    assert sample(keyed, "rollwright_key_worker_seconds_total", key="acme") > 0
    entries = [json.loads(line) for line in keyed.log.read_text().splitlines()]
    assert "acme" in {entry.get("key") for entry in entries}
    assert "acme-key" not in keyed.log.read_text() + fetch(keyed.metrics_url).body.decode()


def test_a_key_past_its_share_is_refused_alone_and_adds_no_demand(keyed):
    move = {"call": "AiService/ChooseMove", "state": START, "dice": [3, 1], "level": 7}
    assert call_with(keyed, "tiny-key", **move).status == 200
    demand = sample(keyed, "rollwright_ai_demand_seconds_total")
    reply = call_with(keyed, "tiny-key", **move | {"level": 8})
    assert (reply.status, reply.headers["rollwright-reason"]) == (429, "ERROR_REASON_SHARE_USED")
    assert reply.json["details"][1]["debug"] == {"retryDelay": "5s"}
    assert reply.json["details"][0]["debug"]["metadata"].keys() == {"percent", "seconds"}
    assert sample(keyed, "rollwright_ai_demand_seconds_total") == demand
    assert call_with(keyed, "tiny-key").status == call_with(keyed, "plain#==", **move).status == 200


def test_the_file_is_read_again_and_a_slip_changes_nothing(keyed, file):
    file.write_text(LINES + "added name=new\n", encoding="utf-16")
    eventually(lambda: call_with(keyed, "added").status == 200, 30)
    for slip, complaint in [("# none\n", "holds no API key"), ("a b\n", "key 1 of"), ("", "empty")]:
        file.write_text(slip)
        eventually(lambda: complaint in keyed.log.read_text(), 30)  # noqa: B023
        assert [call_with(keyed, key).status for key in ("added", "a", "")] == [200, 401, 401]
    # As Kubernetes changes a Secret
    file.with_name("next").write_text(LINES)
    file.unlink()
    file.symlink_to("next")
    eventually(lambda: call_with(keyed, "added").status == 401, 30)

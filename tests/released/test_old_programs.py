"""What was written against the release, and what it stored, works with this code."""

import json
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from harness.http import fetch

pytestmark = [pytest.mark.released, pytest.mark.timeout(900)]

RECORDS = ["backgammon-match-checkable.txt", "tandem-3-drawn.txt"]


def fields(value, path=""):
    """The path and type of each value in some JSON."""
    if isinstance(value, dict):
        return {path}.union(*(fields(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return {path}.union(*(fields(item, f"{path}[]") for item in value))
    return {path, f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"}


def golden(version, name):
    return version.source / "tests/golden/records" / name


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    return tmp_path_factory.mktemp("records")


@pytest.fixture(scope="module")
def side_by_side(old, old_server, new_server, records):
    return old.program("side_by_side.py", old_server.address, new_server.address, records)


@pytest.fixture(scope="module")
def ai_answers(old, old_server, new_server):
    return [
        old.program("ask_the_ai.py", server.address, golden(old, RECORDS[0]))
        for server in (old_server, new_server)
    ]


def test_the_old_clients_example_plays_against_the_new_server(old, new_server):
    output = old.python(old.source / "clients/python/examples/play.py", new_server.address)
    assert output.count(" wins ") == 2
    assert "ERROR_REASON_BLOCKED" in output


def test_games_and_records_that_the_release_began_go_on_unchanged(side_by_side):
    for difference in side_by_side["differences"]:
        assert difference["new"] == difference["old"], difference["call"]
    calls = side_by_side["calls"]
    assert calls["apply_move"] > 500
    assert calls["refused"] > 50
    assert calls["write_record"] == calls["read_record"] == 8


@pytest.mark.parametrize("name", ["checkable.txt", "tandem-4.txt"])
def test_the_releases_dice_still_check(new, side_by_side, records, name):
    assert "fits the commitment" in new.command("check-dice", records / name)


def test_the_ai_answers_the_old_client_with_the_same_fields(ai_answers):
    before, now = ai_answers
    assert not fields(before) - fields(now)
    assert len(now["review_record"]) == len(before["review_record"]) > 10


def test_no_limit_is_lower(ai_answers):
    before, now = (answers["list_games"][0]["limits"] for answers in ai_answers)
    assert not [name for name in before if now[name] < before[name]]


@pytest.mark.parametrize("name", RECORDS)
def test_the_reviews_json_has_every_field(old, new, old_server, new_server, name):
    before, now = (
        version.command("review", golden(old, name), "--level=5", "--json", "--address", at.address)
        for version, at in ((old, old_server), (new, new_server))
    )
    assert not fields(json.loads(before)) - fields(json.loads(now))


def test_the_load_tests_json_has_every_field(old, new, new_server):
    flags = ["--rate=40", "--duration=3", "--warm-up=0", "--mix=rules=3,1=1", "--games=2"]
    flags += ["--deadline=60", "--max-error-rate=1", "--json", "--address", new_server.address]
    reports = [json.loads(version.command("load", *flags)) for version in (old, new)]
    for report in reports:
        (stage,) = report["stages"]
        assert stage["total"]["count"] > 0
        # What these hold depends on how the run went.
        stage["generator"]["limit"] = None
        stage["games_finished"].clear()
    assert not fields(reports[0]) - fields(reports[1])


def test_every_series_of_metrics_is_still_there(side_by_side, ai_answers, old_server, new_server):
    """Both servers have had the same calls. A series may have gained labels."""
    before, now = (
        [
            (sample.name, set(sample.labels.items()))
            for family in text_string_to_metric_families(fetch(server.metrics_url).body.decode())
            for sample in family.samples
        ]
        for server in (old_server, new_server)
    )
    assert len({name for name, _ in before if name.startswith("rollwright_")}) >= 14
    assert not [
        (name, labels)
        for name, labels in before
        if not any(name == other and labels <= more for other, more in now)
    ]


def test_log_entries_have_every_field(ai_answers, old_server, new_server):
    before, now = (
        [json.loads(line) for line in server.log.read_text().splitlines() if "ChooseMove" in line]
        for server in (old_server, new_server)
    )
    assert "[].request_id" in fields(before)
    assert not fields(before) - fields(now)


def test_every_route_still_answers(old_server, new_server):
    for path in ("/", "/healthz", "/healthz/ai", "/openapi.json"):
        assert fetch(new_server.url + path).status == 200
    paths = fetch(f"{old_server.url}/openapi.json").json["paths"]
    for path, kind in [(p, k) for p in paths for k in paths[p]["post"]["requestBody"]["content"]]:
        # In a stream, each message follows a flag and its length.
        prefix = b"\0\0\0\0\2" if kind == "application/connect+json" else b""
        before, now = (
            fetch(server.url + path, prefix + b"{}", {"content-type": kind})
            for server in (old_server, new_server)
        )
        assert now.status == before.status, path
        assert now.headers.get("rollwright-reason") == before.headers.get("rollwright-reason"), path
        was, body = (json.loads(reply.body[len(prefix) :]) for reply in (before, now))
        assert not fields(was) - fields(body), path


@pytest.fixture(scope="module")
def names(old, new):
    return old.program("names.py"), new.program("names.py")


def test_every_flag_takes_what_it_took(names):
    before, now = (found["flags"] for found in names)
    assert "serve --redis-url" in before
    assert not before.keys() - now.keys()
    for name, was in before.items():
        flag = now[name]
        assert flag.get("is_flag") == was.get("is_flag"), name
        assert flag["multiple"] >= was["multiple"], name
        assert was["envvar"] in (None, flag["envvar"]), name
        assert set(was["type"].get("choices", ())) <= set(flag["type"].get("choices", ())), name
        for bound, sign in (("min", 1), ("max", -1)):
            if (limit := flag["type"].get(bound)) is not None:
                assert sign * limit <= sign * was["type"][bound], name
        if name.startswith(("serve", "worker")):
            assert flag["default"] == was["default"], name


def test_no_old_command_needs_anything_new(names):
    before, now = (found["flags"] for found in names)
    commands = {name.split()[0] for name in before}
    needed = {name for name, flag in now.items() if flag["required"]}
    assert {name for name in needed if name.split()[0] in commands} <= {
        name for name, flag in before.items() if flag["required"]
    }


def test_variables_that_belong_to_no_flag_are_still_read(old, new, names):
    def variables(version):
        packages = ("rollwright_core", "engine_service", "ai_worker", "rollwright_cli")
        files = [file for name in packages for file in version.source.glob(f"{name}/**/*.py")]
        files += [*version.source.glob("deploy/*.yaml"), version.source / "deploy/image/rollwright"]
        return {name for file in files for name in re.findall(r"ROLLWRIGHT_\w+", file.read_text())}

    of_flags = {flag["envvar"] for flag in names[1]["flags"].values()}
    wanted = {name for name in variables(old) if not name.endswith("_")}
    assert {"ROLLWRIGHT_CACHE_DIR", "ROLLWRIGHT_RATE_LIMIT"} <= wanted
    assert not wanted - variables(new) - of_flags


def test_the_python_client_keeps_its_names_and_arguments(names):
    before, now = names
    assert not set(before["exports"]) - set(now["exports"])
    assert "Client.apply_move" in before["signatures"]
    for method, were in before["signatures"].items():
        are = now["signatures"][method]
        positional = [parameter["name"] for parameter in were if parameter["positional"]]
        assert [p["name"] for p in are if p["positional"]][: len(positional)] == positional, method
        assert {p["name"] for p in were} <= {p["name"] for p in are}, method
        assert {p["name"] for p in are if p["needed"]} <= {p["name"] for p in were if p["needed"]}

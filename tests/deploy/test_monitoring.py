"""The k6 script plays on a fleet, a real Prometheus scrapes it, and the dashboard's queries run."""

import json
import math
import re
import shutil
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from harness.http import fetch
from harness.redis import free_port
from harness.servers import eventually, running_server, stop
from harness.workers import running_worker

pytestmark = pytest.mark.monitoring

DEPLOY = Path(__file__).parents[2] / "deploy"
DASHBOARD = json.loads((DEPLOY / "grafana/dashboard.json").read_text())
QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
KEY = "a-key-for-k6"


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@pytest.fixture(scope="module")
def engine(redis_url, tmp_path_factory):
    keys = tmp_path_factory.mktemp("keys") / "keys"
    keys.write_text(f"{KEY} name=acme\n")
    prefix = "--key-prefix=monitoring:"
    flags = ["--redis-url", redis_url, prefix, "--api-keys-file", keys, "--metrics-port=0"]
    with running_server(*flags) as engine, running_worker(redis_url, prefix):
        eventually(lambda: fetch(f"{engine.url}/healthz/ai").status == 200)
        yield engine


@pytest.fixture(scope="module")
def query(engine, tmp_path_factory):
    """Gives the values of a PromQL expression."""
    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{free_port()}"
    targets = [{"targets": [urlsplit(engine.metrics_url).netloc]}]
    config = {
        "global": {"scrape_interval": "500ms"},
        "scrape_configs": [{"job_name": "rollwright", "static_configs": targets}],
    }
    (folder / "config.yml").write_text(json.dumps(config))
    command = [program("prometheus"), f"--web.listen-address={address}", "--log.level=error"]
    command += [f"--config.file={folder}/config.yml", f"--storage.tsdb.path={folder}"]

    def query(expression):
        reply = fetch(f"http://{address}/api/v1/query?{urlencode({'query': expression})}")
        assert reply.status == 200, reply.body
        return [float(series["value"][1]) for series in reply.json["data"]["result"]]

    def scraped():
        with suppress(OSError):
            return fetch(f"http://{address}/-/ready").status == 200 and query("up") == [1]

    with ExitStack() as stack:
        stack.callback(stop, subprocess.Popen(command))
        eventually(scraped, 120)
        yield query


def k6(engine, folder, *flags, key=KEY):
    summary = folder / "summary.json"
    command = [program("k6"), "run", "--quiet", "--no-usage-report", "--address=127.0.0.1:0"]
    command += [f"--summary-export={summary}", *flags, DEPLOY / "k6/games.js"]
    settings = {"URL": engine.url, "API_KEY": key, "THINK_SECONDS": 0, "MAX_P99_MS": 60_000}
    command += [f"--env={name}={value}" for name, value in settings.items()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=280)
    assert not re.search("TypeError|ReferenceError|SyntaxError", done.stderr), done.stderr
    return done.returncode, json.loads(summary.read_text())["metrics"]


@pytest.fixture(scope="module")
def played(engine, query, tmp_path_factory):
    flags = ["--vus=2", "--iterations=1000", "--duration=4m"]
    return k6(engine, tmp_path_factory.mktemp("k6"), *flags)


def test_the_k6_script_plays_whole_games(played, query):
    status, metrics = played
    assert (status, metrics["http_req_failed"]["value"]) == (0, 0)
    assert metrics["games_finished"]["count"] >= 2
    eventually(lambda: len(query("sum by (game) (rollwright_ai_questions_total)")) == 2, 30)


def test_the_k6_script_fails_when_calls_do(engine, tmp_path):
    status, metrics = k6(engine, tmp_path, "--vus=1", "--iterations=1", key="another")
    assert (status, metrics["http_req_failed"]["value"]) == (99, 1)


@pytest.mark.parametrize("expression", QUERIES)
def test_a_query_of_the_dashboard_gives_figures(played, query, expression):
    filled = expression.replace("$__rate_interval", "10m").replace("$job", "rollwright")
    eventually(lambda: any(map(math.isfinite, query(filled))), 20)


def test_the_alerts_name_only_metrics_that_exist(played, query):
    named = set(re.findall(r"rollwright_\w+", (DEPLOY / "prometheus/alerts.yml").read_text()))
    assert "rollwright_redis_full" in named
    assert not [name for name in named if not query(name)]

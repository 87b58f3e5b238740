import asyncio
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from click.testing import CliRunner

from harness.metrics import sample
from harness.servers import ROLLWRIGHT, clean_environment, eventually, running_server
from harness.workers import running_worker
from rollwright import AsyncClient, ChooseMoveRequest, Client, UnavailableError
from rollwright_cli.commands.serve import command as serve
from rollwright_cli.main import COMMANDS, main
from tests.support.calls import START, fetch, refused
from tests.support.carriers import gone
from tests.support.redis import RedisServer, free_port


def failure_of(*flags):
    """The one line that a server which cannot start prints."""
    command = [*ROLLWRIGHT, "serve", "--grpc-port", "0", "--http-port", "0", *map(str, flags)]
    ended = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    assert (ended.returncode, ended.stdout) == (1, "")
    (line,) = ended.stderr.splitlines()
    return line


def all_gone(processes):
    return all(gone(process.pid) for process in processes)


@pytest.mark.parametrize(
    ("flag", "processes"), [("--grpc-port", 1), ("--http-port", 2), ("--metrics-port", 1)]
)
def test_a_taken_port_is_one_line_even_if_its_owner_would_share(flag, processes):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        line = failure_of(flag, port, "--processes", processes)
    assert f"127.0.0.1:{port} ({flag}): address already in use" in line


def test_an_unreachable_redis_is_one_line_without_its_password():
    port = free_port()
    line = failure_of("--redis-url", f"redis://:hunter2@127.0.0.1:{port}", "--processes", 2)
    assert "Redis" in line
    assert str(port) in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("flags", "saying"),
    [
        (["--redis-url", "localhost:6379"], "redis://HOST:PORT"),
        (["--api-keys", " , "], "holds no API key"),
        (["--api-keys", "clé"], "ASCII"),
        (["--cors-origins", "example.org"], "not an origin"),
    ],
)
def test_a_bad_flag_is_explained(flags, saying):
    ended = CliRunner().invoke(serve, flags)
    assert (ended.exit_code, saying in ended.stderr) == (1, True)


@pytest.mark.parametrize("name", ["ROLLWRIGHT_API_KEYS", "ROLLWRIGHT_API_KEYS_FILE"])
def test_an_empty_key_variable_does_not_leave_the_server_open(name):
    ended = CliRunner().invoke(serve, ["--host", "no..host"], env={name: ""})
    assert f"{name} holds no API key" in ended.stderr


@pytest.mark.parametrize(
    "words", ["serve --drain-seconds", "serve --max-queue-seconds", "train tandem --minutes"]
)
def test_a_time_that_is_not_a_number_is_refused(words):
    ended = CliRunner().invoke(main, [*words.split(), "nan"])
    assert (ended.exit_code, "not a number" in ended.stderr) == (2, True)


@pytest.mark.parametrize("name", ["serve", "worker"])
def test_weights_that_cannot_be_used_stop_the_start_and_are_named(name, tmp_path, request):
    (file := tmp_path / "new.weights").write_text("not weights")
    flags = ["--grpc-port", "0", "--http-port", "0", "--workers", "1"]
    if name == "worker":
        flags = ["--redis-url", request.getfixturevalue("redis_url")]
    command = [*ROLLWRIGHT, name, *flags, "--weights", file, "--log-level", "error"]
    ended = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, f"{file} is damaged" in line) == (1, True)


def test_every_server_flag_has_a_variable():
    for option in serve.params:
        assert option.envvar == "ROLLWRIGHT_" + option.name.upper()


def test_the_variables_that_kubernetes_injects_are_not_taken_for_flags(monkeypatch):
    for name in ("GRPC", "HTTP", "METRICS"):
        monkeypatch.setenv(f"ROLLWRIGHT_{name}_PORT", "tcp://127.0.0.1:9090")
    flags = serve.make_context("serve", []).params
    assert [flags[f"{name}_port"] for name in ("grpc", "http", "metrics")] == [50051, 8080, None]
    monkeypatch.setenv("ROLLWRIGHT_METRICS_PORT", "9090")
    assert serve.make_context("serve", []).params["metrics_port"] == 9090


@pytest.mark.faults
def test_an_engine_and_a_worker_may_start_before_redis_and_show_when_it_is_full():
    redis = RedisServer()
    with (
        running_server(
            "--redis-url", redis.url, "--start-without-redis", "--metrics-port", 0
        ) as server,
        running_worker(redis.url, "--start-without-redis", wait=False) as worker,
        Client(server.address, retries=0, timeout=60) as client,
    ):
        assert client.legal_moves(START, dice=(3, 1)).moves
        with refused("BROKER_UNAVAILABLE", code="UNAVAILABLE"):
            client.choose_move(START, dice=(3, 1))
        eventually(lambda: "cannot use Redis" in worker.log())
        with redis, redis.client() as admin:
            eventually(lambda: fetch(f"{server.url}/healthz/ai").status == 200)
            assert client.choose_move(START, dice=(3, 1), level=5).move.notation == "8/5 6/5"
            admin.config_set("maxmemory", 1)
            eventually(lambda: sample(server, "rollwright_redis_full"), 30)
            assert sample(server, "rollwright_ai_up") == 0
            assert b"out of memory" in fetch(f"{server.url}/healthz/ai").body


@pytest.mark.faults
def test_a_frozen_serving_process_is_replaced():
    with running_server("--processes", 2) as server:
        frozen = psutil.Process(server.process.pid).children()[0]
        frozen.suspend()
        eventually(lambda: "starting another" in server.log.read_text(), 90)
        assert gone(frozen.pid)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    ended = CliRunner().invoke(main, [name, "--help"])
    assert (ended.exit_code, ended.stdout[:6]) == (0, "Usage:")


@pytest.mark.parametrize(
    ("number", "processes"),
    [
        (signal.SIGINT, 1),
        pytest.param(signal.SIGKILL, 1, marks=pytest.mark.faults),
        pytest.param(signal.SIGINT, 2, marks=pytest.mark.faults),
        pytest.param(signal.SIGTERM, 2, marks=pytest.mark.faults),
        pytest.param(signal.SIGKILL, 2, marks=pytest.mark.faults),
    ],
)
def test_a_signal_leaves_no_process_behind(number, processes):
    with running_server("--processes", processes) as server:
        eventually(lambda: "The AI is ready" in server.log.read_text())
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert len(family) >= processes
        server.process.send_signal(number)
        status = server.process.wait(30)
        if number == signal.SIGKILL:
            eventually(lambda: all_gone(family), 30)
        else:
            assert (status, all_gone(family)) == (0, True)
        assert "Traceback" not in server.log.read_text()


def test_sigterm_lets_a_call_finish():
    batch = [ChooseMoveRequest(state=START, dice=(2, 1), level=7)] * 40
    with (
        running_server(
            "--metrics-port", 0, "--drain-seconds", 25, "--max-queue-seconds", 99
        ) as server,
        Client(server.address, retries=0, timeout=240) as client,
        ThreadPoolExecutor() as pool,
    ):
        eventually(lambda: fetch(f"{server.url}/healthz/ai").status == 200)
        (worker,) = psutil.Process(server.process.pid).children()
        worker.suspend()
        call = pool.submit(client.choose_moves, batch)
        eventually(
            lambda: b"rollwright_queue_work_seconds 0.0\n" not in fetch(server.metrics_url).body
        )
        server.process.terminate()
        worker.resume()
        assert all(result.HasField("response") for result in call.result().results)
        assert server.process.wait(30) == 0


@pytest.mark.faults
async def test_sigterm_under_traffic_fails_health_first_and_then_only_asks_for_retries():
    async def call_until_refused():
        with pytest.raises(UnavailableError):  # noqa: PT012
            while True:
                await client.get_game(START)

    with running_server() as server:
        async with AsyncClient(server.address, retries=0) as client:
            await client.get_game(START)
            callers = asyncio.gather(*(call_until_refused() for _ in range(50)))
            await asyncio.sleep(0.3)
            server.process.terminate()
            unready = lambda: fetch(f"{server.url}/healthz").status == 503  # noqa: E731
            await asyncio.to_thread(eventually, unready)
            assert (await client.get_game(START)).game.state
            await callers
        assert server.process.wait(30) == 0


@pytest.mark.faults
def test_processes_share_the_ports_sum_their_metrics_and_are_replaced():
    def calls_counted():
        series = b'rollwright_calls_total{code="OK",method="GetGame",transport="http"} '
        return float(fetch(server.metrics_url).body.split(series)[1].split()[0])

    def call():
        body, headers = b'{"state": "%s"}' % START.encode(), {"content-type": "application/json"}
        return fetch(f"{server.url}/rollwright.v1.EngineService/GetGame", body, headers).status

    with running_server("--processes", 2, "--metrics-port", 0) as server:
        assert {call() for _ in range(40)} == {200}
        assert calls_counted() == 40
        supervisor = psutil.Process(server.process.pid)
        for victim in supervisor.children():
            victim.kill()
        eventually(lambda: server.log.read_text().count("starting another") == 2)
        with Client(server.address, timeout=120, retries=99) as client:
            assert client.get_game(START).game.backgammon.position_id == START
        assert len(supervisor.children()) == 2
        assert calls_counted() == 40

"""`rollwright load` as a user runs it. Every test names a server of its own."""

import json
import os
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import click
import grpc
import psutil
import pytest
from click.testing import CliRunner

from harness.servers import ROLLWRIGHT, clean_environment, eventually
from rollwright import Game
from rollwright.v1 import ai_pb2, ai_pb2_grpc, engine_pb2, engine_pb2_grpc
from rollwright_cli.commands.connection import server_flags
from rollwright_cli.commands.load import command
from rollwright_cli.load.plan import GAMES, VARIANTS, Plan
from rollwright_cli.load.traffic import HeldGame, Traffic
from tests.support.carriers import gone
from tests.support.certificates import make_certificate


def load(address, flags, *more):
    unset = dict.fromkeys(name for param in command.params if (name := param.envvar))
    arguments = ["--address", address, "--warm-up", "0", *flags.split(), *map(str, more)]
    return CliRunner(env=unset).invoke(command, arguments, catch_exceptions=False)


class Strained(engine_pb2_grpc.EngineServiceServicer, ai_pb2_grpc.AiServiceServicer):
    """Wants a key, cuts level 7 short, and has no room for level 8."""

    def __init__(self):
        self.peers = set()
        self.asked = threading.Semaphore(0)

    def ListGames(self, request, context):
        if ("authorization", "Bearer sesame") not in context.invocation_metadata():
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "\x1b[2Jno key")
        self.peers.add(context.peer())
        return engine_pb2.ListGamesResponse()

    def NewGame(self, request, context):
        return engine_pb2.NewGameResponse(game=Game(state="token"))

    def ChooseMove(self, request, context):
        self.asked.release()
        if request.level == 8:
            context.set_trailing_metadata([("rollwright-reason", "ERROR_REASON_QUEUE_FULL")])
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "full")
        return ai_pb2.ChooseMoveResponse(cut_short=True, game=Game(state="token"))


@contextmanager
def strained_server(credentials=None):
    service, server = Strained(), grpc.server(ThreadPoolExecutor(2))
    engine_pb2_grpc.add_EngineServiceServicer_to_server(service, server)
    ai_pb2_grpc.add_AiServiceServicer_to_server(service, server)
    if credentials:
        port = server.add_secure_port("127.0.0.1:0", credentials)
    else:
        port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}", service
    finally:
        server.stop(None)


@pytest.fixture
def nobody():
    """An address that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_two_processes_play_legal_moves_through_stages_and_plot_them(server, client, tmp_path):
    client.choose_move("4HPwATDgc/ABMA", dice=(3, 1), level=1)  # Waits for the worker.
    plot = tmp_path / "load.svg"
    flags = "--rate 80 --rate 160 --duration 0.5 --processes 2 --mix rules=3,2 --deadline 60 --json"
    result = load(server.address, flags, "--plot", plot)
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"], report["failures"]) == (0, True, [])
    assert [stage["total"]["count"] for stage in report["stages"]] == [40, 80]
    assert [stage["total"]["errors"] for stage in report["stages"]] == [{}, {}]
    calls = {name for stage in report["stages"] for name in stage["calls"]}
    assert calls == {"NewGame", "LegalMoves", "ApplyMove", "ChooseMove level 2"}
    assert all(name in plot.read_text() for name in calls)


async def test_games_of_both_kinds_are_played_to_the_end_and_start_again(server):
    plan = Plan(server.address, {None: 1, 5: 4}, deadline=240, connections=1)
    traffic = Traffic(plan, random.Random(1))
    for kind in GAMES:
        outcome = await traffic.step(HeldGame(kind))
        while outcome.held.state:
            outcome = await traffic.step(outcome.held)
            assert outcome.error is None
        assert outcome.call != "NewGame"
        assert (await traffic.step(outcome.held)).call == "NewGame"
    await traffic.close()


@pytest.mark.parametrize("kind", VARIANTS)
async def test_a_variant_is_loaded_when_it_is_named(server, client, kind):
    traffic = Traffic(
        Plan(server.address, {None: 1}, kinds=(kind,), deadline=240), random.Random(1)
    )
    await traffic.connect()
    held = HeldGame(kind)
    for _ in range(7):
        held = (await traffic.step(held)).held
    await traffic.close()
    game = client.get_game(held.state).game
    assert (game.backgammon.options.variant, game.turn) == (VARIANTS[kind], 3)


def test_errors_and_cut_searches_are_shown_by_call_and_fail_the_run():
    with strained_server() as (address, service):
        result = load(address, "--api-key sesame --mix 7,8 --games 2 --duration 1.5 --rate 100")
    rows = {line[:20].strip(): line.split()[3:] for line in result.stdout.splitlines()}
    count, *_, cut, errors = rows["ChooseMove level 7"]
    assert (cut, errors) == (count, "0")
    count, *_, cut, errors = rows["ChooseMove level 8"]
    assert (cut, errors) == ("0", count)
    assert f"ChooseMove level 8: {count} x RESOURCE_EXHAUSTED (QUEUE_FULL)" in result.stdout
    assert "Failed: 100 calls/s: the error rate is" in result.stderr
    assert result.exit_code == 1
    assert len(service.peers) == 4


def test_tls_a_key_file_and_a_latency_threshold_are_honoured(tmp_path):
    certificate, private_key = make_certificate(tmp_path, "IP:127.0.0.1")
    pair = private_key.read_bytes(), certificate.read_bytes()
    (tmp_path / "key").write_text("# Ours\nsesame name=acme\n")
    files = "--ca-file", certificate, "--api-key-file", tmp_path / "key"
    with strained_server(grpc.ssl_server_credentials([pair])) as (address, _):
        result = load(address, "--mix 7 --duration 0.3 --rate 10 --max-p99-ms 0 --json", *files)
    report = json.loads(result.stdout)
    assert "10 calls/s: the p99 of NewGame is" in report["failures"][0]
    assert (result.exit_code, report["stages"][0]["error_rate"]) == (1, 0)


@pytest.mark.parametrize("words", ["load --duration 0.1", "review -", "play tandem"])
def test_every_command_that_calls_a_server_reads_the_same_variables(tmp_path, words):
    certificate, private_key = make_certificate(tmp_path, "IP:127.0.0.1")
    pair = private_key.read_bytes(), certificate.read_bytes()
    with strained_server(grpc.ssl_server_credentials([pair])) as (address, service):
        variables = clean_environment(
            ROLLWRIGHT_ADDRESS=address,
            ROLLWRIGHT_API_KEY="sesame",
            ROLLWRIGHT_CA_FILE=str(certificate),
        )
        arguments = [*ROLLWRIGHT, *words.split()]
        subprocess.run(arguments, input=b"", capture_output=True, env=variables, timeout=120)
    assert service.peers


def test_a_wrong_key_is_one_line_in_which_the_servers_words_stay_text():
    with strained_server() as (address, _):
        result = load(address, "--api-key wrong")
    assert result.exit_code == 1
    assert result.output.endswith("check --api-key (UNAUTHENTICATED: '\\x1b[2Jno key')\n")


def test_an_unreachable_server_is_one_line(nobody):
    result = load(nobody, "--processes 2")
    (line,) = result.output.splitlines()
    assert line.startswith(f"Error: cannot use the server at {nobody}")
    assert result.exit_code == 1


def test_ctrl_c_leaves_no_process_behind_and_does_not_pass():
    flags = "--api-key sesame --mix 7 --rate 50 --warm-up 0 --duration 100 --json"
    with (
        strained_server() as (address, service),
        subprocess.Popen(
            [*ROLLWRIGHT, "load", "--address", address, *flags.split()],
            stdout=subprocess.PIPE,
            env=clean_environment(),
        ) as process,
    ):
        assert all(service.asked.acquire(timeout=90) for _ in range(30))
        children = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, report["passed"]) == (130, False)
    assert 0 < report["stages"][0]["seconds"] < 100
    eventually(lambda: all(gone(child.pid) for child in children), 30)


def test_ctrl_c_while_the_processes_start_shows_no_traceback():
    with (
        strained_server() as (address, _),
        psutil.Popen(
            [*ROLLWRIGHT, "load", "--address", address, "--api-key", "sesame", "--mix", "7"],
            stderr=subprocess.PIPE,
            env=clean_environment(),
            start_new_session=True,
        ) as process,
    ):
        eventually(lambda: any(child.cpu_times().user > 0.1 for child in process.children()), 90)
        process.suspend()  # Or it might kill the generator before that could complain.
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.5)
        process.resume()
        assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--mix rules,9", "'9' is not 'rules' or a level from 1 to 8"),
        ("--mix 7,7", "'7' is given twice"),
        ("--mix 7=many", "'many' is not a number"),
        ("--mix 7=nan", "'nan' is not a number"),
        ("--mix 7=0", "every weight is 0"),
        ("--duration nan", "'nan' is not a number"),
        ("--duration inf", "not in the range"),
        ("--rate 0", "not in the range"),
        ("--games 2 --processes 3", "--games must give one to each process"),
        ("--plot load.txt", "--plot must end in one of .png, .svg, .pdf"),
        ("--plot no/such/load.png", "no/such is not a writable folder"),
        (f"--plot {'x' * 300}.png", "File name too long"),
        ("--address=", "--address must look like HOST:PORT"),
        ("--address \udcff", "--address must look like HOST:PORT"),
        ("--api-key-file LICENSE", "LICENSE holds no API key"),
        ("--api-key clé", "the API key must be printable ASCII"),
        ("--api-key a --api-key-file LICENSE", "not both"),
        ("--ca-file LICENSE", "cannot read a PEM certificate from LICENSE"),
    ],
)
def test_a_bad_flag_is_named_before_any_call(nobody, flags, message, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "LICENSE").write_text("# words")
    result = load(nobody, flags)
    assert result.exit_code != 0
    assert message in result.stderr


def test_an_empty_address_variable_is_not_taken_for_the_default():
    @click.command()
    @server_flags("127.0.0.1:1")
    def show(server):
        click.echo(server.address)

    empty = {"ROLLWRIGHT_ADDRESS": ""}
    refused = CliRunner().invoke(show, env=empty)
    assert refused.exit_code == 2
    assert "ROLLWRIGHT_ADDRESS is empty" in refused.stderr
    assert CliRunner().invoke(show, "--address a:1", env=empty).stdout == "a:1\n"


def test_a_plot_without_matplotlib_says_what_to_install(nobody, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = load(nobody, "--plot", tmp_path / "load.png")
    assert result.stderr == "Error: --plot needs matplotlib: pip install matplotlib\n"

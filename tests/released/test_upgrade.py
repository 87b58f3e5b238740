"""A fleet is upgraded from the release as docs/upgrading.md says."""

from contextlib import ExitStack
from itertools import cycle

import pytest

from harness.http import fetch
from harness.redis import free_port
from harness.servers import eventually, running_server, stop
from harness.workers import running_worker
from rollwright import Client, Phase
from tests.released.conftest import KEY_FILE
from tests.support.calls import START, refused
from tests.support.traffic import GAMES, Traffic

pytestmark = [pytest.mark.released, pytest.mark.timeout(900)]


def assert_answers(engine):
    eventually(lambda: fetch(f"{engine.url}/healthz/ai").status == 200)
    with Client(engine.address, timeout=120, retries=0) as client:
        for _ in range(10):
            assert client.choose_move(START, dice=(3, 1), level=6).move.notation == "8/5 6/5"


def assert_sees_only_the_other_format(engine):
    eventually(lambda: fetch(f"{engine.url}/healthz/ai").status == 503, 60)
    with Client(engine.address, timeout=120, retries=0) as client:
        with refused("NO_WORKERS", code="UNAVAILABLE"):
            client.choose_move(START, dice=(3, 1))
        assert len(client.legal_moves(START, dice=(3, 1)).moves) == 16


def test_each_engine_uses_only_workers_of_its_own_job_format(old, new, redis_server):
    url = redis_server.url
    with ExitStack() as fleet:
        old_engine, new_engine = (
            fleet.enter_context(running_server("--redis-url", url, command=version.rollwright))
            for version in (old, new)
        )
        old_worker = fleet.enter_context(running_worker(url, program=old.rollwright))
        assert_answers(old_engine)
        assert_sees_only_the_other_format(new_engine)

        new_worker = fleet.enter_context(running_worker(url, program=new.rollwright))
        assert_answers(new_engine)
        assert_answers(old_engine)

        old_worker.kill()
        assert_sees_only_the_other_format(old_engine)
        assert_answers(new_engine)
        assert "Traceback" not in old_worker.log() + new_worker.log()


def play_on_each_in_turn(engines, options):
    with Client(engines[0].address) as one, Client(engines[1].address) as other:
        game, clients = one.new_game(seed=1, **options).game, cycle([one, other])
        while game.phase != Phase.PHASE_OVER:
            game = next(clients).choose_move(game.state, level=5, apply=True).game


def test_no_game_is_lost_while_a_fleet_is_replaced_and_then_begins_to_seal(old, new, redis_server):
    url, new_port, last_port = redis_server.url, free_port(), free_port()
    with ExitStack() as fleet:

        def start_engine(version, *flags):
            serving = running_server("--redis-url", url, *flags, command=version.rollwright)
            engine = fleet.enter_context(serving)
            assert_answers(engine)
            return engine

        old_worker = fleet.enter_context(running_worker(url, program=old.rollwright))
        old_engine, key = start_engine(old), ("--token-key-file", KEY_FILE)
        # gRPC stands in for the load balancer: it calls whichever address answers.
        addresses = f"ipv4:{old_engine.address},127.0.0.1:{new_port},127.0.0.1:{last_port}"
        with Traffic(addresses) as traffic:
            new_worker = fleet.enter_context(running_worker(url, program=new.rollwright))
            traffic.flows()
            new_engine = start_engine(new, "--grpc-port", new_port, *key, "--no-seal")
            for options in GAMES[:2]:
                play_on_each_in_turn([old_engine, new_engine], options)
            assert old_engine.stop() == 0
            traffic.flows()
            assert stop(old_worker.process) == 0
            sealing_engine = start_engine(new, "--grpc-port", last_port, *key)
            play_on_each_in_turn([new_engine, sealing_engine], GAMES[0])
            assert new_engine.stop() == 0
            traffic.flows()
        logs = [old_engine.log.read_text(), new_engine.log.read_text()]
        assert "Traceback" not in "".join([*logs, old_worker.log(), new_worker.log()])

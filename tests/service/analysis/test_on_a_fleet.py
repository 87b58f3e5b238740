"""Rollouts and reviews on real Celery workers, through Redis."""

import random
import re
import secrets
import time
from typing import NamedTuple

import pytest

from harness.http import fetch
from harness.records import session
from harness.servers import Server, eventually, running_server
from harness.workers import running_worker
from rollwright import (
    BackgammonOptions,
    BackgammonVariant,
    ChooseMoveRequest,
    Client,
    Phase,
    TandemOptions,
)
from tests.support.records import MATCH

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:43:0:0:0:0:10"
ROLLOUT = {"moves": ["24/21 13/9", "13/10 13/9", "6/2 6/3"], "seed": 5, "truncate_turns": 5}


class Fleet(NamedTuple):
    server: Server
    client: Client
    redis_url: str
    prefix: str

    def another_worker(self):
        return running_worker(self.redis_url, "--key-prefix", self.prefix)

    def metric(self, name):
        page = fetch(self.server.metrics_url).body.decode()
        return sum(map(float, re.findall(rf"^rollwright_{name}(?:{{.*}})? (\S+)$", page, re.M)))


@pytest.fixture(scope="module")
def fleet(redis_url):
    """It has one worker."""
    prefix = f"test-{secrets.token_hex(4)}:"
    flags = "--redis-url", redis_url, "--key-prefix", prefix, "--metrics-port", 0
    flags += "--max-queue-seconds", 60
    with running_server(*flags) as server, Client(server.address, timeout=240, retries=0) as client:
        fleet = Fleet(server, client, redis_url, prefix)
        with fleet.another_worker():
            eventually(lambda: fleet.metric("workers") == 1)
            yield fleet


def test_a_rollout_is_the_same_on_one_worker_on_two_and_with_one_killed(fleet):
    tandem = fleet.client.new_game(tandem=TandemOptions(), seed=1).game.state

    def results():
        *_, backgammon = fleet.client.rollout(OPENING, trials=144, **ROLLOUT)
        *_, other = fleet.client.rollout(tandem, trials=6, seed=5, truncate_turns=4)
        return backgammon, other

    alone = results()
    assert {each.trials for each in alone[0].candidates} == {72, 144}
    with fleet.another_worker() as worker:
        eventually(lambda: fleet.metric("workers") == 2)
        assert results() == alone
        reports = fleet.client.rollout(OPENING, trials=144, **ROLLOUT)
        assert next(reports).trials < 144
        for child in worker.children():
            child.kill()
        *_, last = reports
        assert last == alone[0]


@pytest.mark.faults
def test_a_rollout_survives_the_loss_of_a_workers_machine(fleet):
    *_, undisturbed = fleet.client.rollout(OPENING, trials=360, **ROLLOUT)
    with fleet.another_worker() as worker:
        eventually(lambda: fleet.metric("workers") == 2)
        reports = fleet.client.rollout(OPENING, trials=360, **ROLLOUT)
        assert next(reports).trials < 360
        worker.kill()
        *_, last = reports
    assert last == undisturbed


@pytest.mark.faults
def test_a_rollout_and_a_review_are_the_same_across_30_seconds_without_redis(redis_server):
    with (
        running_worker(redis_server.url),
        running_server("--redis-url", redis_server.url) as server,
        Client(server.address, timeout=240, retries=0) as client,
    ):
        record = client.read_record(session(400).encode()).record

        def begin():
            return client.rollout(OPENING, trials=360, **ROLLOUT), client.review_record(record)

        undisturbed = [list(stream)[-1] for stream in begin()]
        streams = begin()
        for stream in streams:
            next(stream)
        redis_server.stop()
        time.sleep(30)
        ended = re.findall('"(Rollout|ReviewRecord)"', server.log.read_text())
        assert len(ended) == 2  # Only the first two
        redis_server.start()
        assert [list(stream)[-1] for stream in streams] == undisturbed


def test_moves_are_answered_during_a_rollout_and_it_stops_when_its_caller_leaves(fleet):
    reports = fleet.client.rollout(OPENING, trials=20_736, seed=1)
    next(reports)
    assert fleet.client.choose_move(OPENING, level=5).move.notation
    assert next(reports).trials < 20_736
    reports.close()

    def work_has_stopped():
        before = fleet.metric("ai_questions_total")
        time.sleep(0.5)
        return fleet.metric("ai_questions_total") == before and not fleet.metric("queue_jobs")

    eventually(work_has_stopped, 60)


def test_batches_take_turns_with_a_level_8_review(fleet):
    eventually(lambda: fleet.metric("workers") == 1)
    record = fleet.client.read_record(MATCH.encode()).record
    record.backgammon.ClearField("match_length")
    record.backgammon.ClearField("crawford")
    turns = list(record.games[0].turns)
    del record.games[:]
    for _ in range(100):
        record.games.add(turns=turns)
    verdicts = fleet.client.review_record(record, level=8)
    next(verdicts)
    batch = [ChooseMoveRequest(state=OPENING, level=5)] * 2
    for _ in range(6):
        results = fleet.client.choose_moves(batch).results
        assert [result.WhichOneof("outcome") for result in results] == ["response"] * 2
    assert next(verdicts).HasField("verdict")
    verdicts.close()


@pytest.mark.parametrize(
    ("variant", "games"), [("TAVLI", "PORTES PLAKOTO FEVGA"), ("LONG_NARDI", "LONG_NARDI")]
)
def test_a_tables_game_is_played_out_saved_read_back_and_reviewed(fleet, variant, games):
    client, chance = fleet.client, random.Random(1)
    options = BackgammonOptions(variant=f"BACKGAMMON_VARIANT_{variant}")
    reply = client.new_game(backgammon=options, seed=1, include_moves=True)
    first, made, played = reply.game.state, [], []
    while (game := reply.game).phase != Phase.PHASE_OVER:
        played.append(BackgammonVariant.Name(game.backgammon.playing))
        if game.player == 0:
            reply = client.apply_move(game.state, chance.choice(reply.moves), include_moves=True)
        else:
            reply = client.choose_move(game.state, level=5, apply=True, include_moves=True)
        made.append(reply.move)
    assert list(dict.fromkeys(played)) == [f"BACKGAMMON_VARIANT_{each}" for each in games.split()]

    saved = client.write_record(client.apply_moves(first, made).record).content
    record = client.read_record(saved).record
    last = client.replay_record(record).games[-1]
    assert (last.backgammon, last.result) == (game.backgammon, game.result)

    *verdicts, end = client.review_record(record, level=5)
    plays = [move.notation for move in made if move.dice]
    assert [each.verdict.played.move.notation for each in verdicts] == plays
    at_random, ai = end.summary.players
    assert ai.pr < at_random.pr

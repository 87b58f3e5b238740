"""The AI through `rw.Engine`, and that it says what a server says."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import rollwright_core as rw

OPENING = "4HPwATDgc/ABMA"
CUBE = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:3:0:10"


@pytest.fixture(scope="module")
def engine():
    return rw.Engine()


def ours(candidates):
    return [(c.move.notation, c.loss, c.grade, [*c.win_probabilities]) for c in candidates]


def test_the_opening_3_1_makes_the_five_point(engine):
    game = rw.open_game(OPENING, (3, 1))
    assert engine.choose(game, level=5).move.notation == "8/5 6/5"
    analysis = engine.analyse(game, level=5, moves=["24/20"], include_rolls=True)
    assert analysis.candidates[0].facts.points_made == [5]
    assert analysis.named[0].grade >= rw.Grade.ERROR
    assert sum(roll.probability for roll in analysis.rolls) == pytest.approx(1)


@pytest.mark.parametrize("name", ["backgammon", "tandem"])
def test_a_server_opens_our_token_and_gives_the_same_figures(engine, client, name):
    game = rw.new_game(name, seed=4)
    assert client.new_game(**{name: {}}, seed=4).game.position == game.position
    asked = {"level": 2, "seed": 1, "max_candidates": 3}
    choice, reply = (
        engine.choose(game, **asked),
        client.choose_move(game.state, apply=True, **asked),
    )
    assert ours(choice.candidates) == ours(reply.candidates)
    assert game.play(choice.move).position == reply.game.position
    theirs = client.analyse_position(game.state, level=6)
    assert ours(engine.analyse(game, 6).candidates) == ours(theirs.candidates)
    asked = {"trials": 40, "seed": -1, "truncate_turns": 2}
    *_, theirs = client.rollout(game.state, **asked)
    assert ours(engine.roll_out(game, **asked).candidates) == ours(theirs.candidates)


def test_a_review_has_the_servers_figures(engine, client):
    game = rw.new_game("backgammon", match_length=1, seed=2)
    while not game.over:
        game = game.play(engine.choose(game, level=1, seed=1).move)
    record = rw.record_game(game, ["Ann", "Bob"])
    review = engine.review(record, level=5)
    *verdicts, last = client.review_record(client.read_record(record.write()).record, level=5)
    assert [(v.game.position, v.played.loss) for v in review.verdicts] == [
        (v.verdict.game.position, v.verdict.loss) for v in verdicts
    ]
    assert [(p.name, p.overall.pr, p.luck) for p in review.players] == [
        (p.name, p.pr, p.luck) for p in last.summary.players
    ]
    assert review.players[0].overall.pr > 0
    assert not review.players[0].cube_mistakes


def test_a_cube_is_judged_and_rolled_out(engine):
    game = rw.open_game(CUBE)
    assert engine.analyse(game, 5).cube.proper_action == rw.CubeAction.NO_DOUBLE_BEAVER
    assert engine.roll_out(game, trials=4, truncate_turns=2).cube.no_double_standard_error > 0


def test_a_bad_question_is_refused_with_the_apis_reason(engine):
    game = rw.new_game("tandem", seed=1)
    for attempt, reason in [
        (lambda: engine.choose(game, level=9), rw.Reason.INVALID_REQUEST),
        (lambda: engine.analyse(game, level=4), rw.Reason.INVALID_REQUEST),
        (lambda: engine.roll_out(game, trials=10**6), rw.Reason.TOO_LARGE),
        (lambda: engine.choose(game.play("forfeit")), rw.Reason.GAME_OVER),
    ]:
        with pytest.raises(rw.RuleError) as caught:
            attempt()
        assert caught.value.reason == reason


@pytest.mark.parametrize("name", ["backgammon", "tandem"])
def test_a_measured_pr_can_be_brought_into_the_range_that_is_played(engine, name):
    game = rw.new_game(name, seed=1)
    least, most = engine.pr_range(game)
    for pr, step in (least, -0.1), (most, 0.1):
        assert engine.choose(game, pr=pr).move in game.legal_moves()
        with pytest.raises(rw.RuleError, match=f"{least} to {most}"):
            engine.choose(game, pr=pr + step)


def test_the_moves_judged_are_the_very_ones_listed(engine):
    for dice in (6, 1), (2, 5), (3, 3):
        game = rw.open_game(OPENING, dice)
        judged = engine.analyse(game, 5, max_candidates=100).candidates
        assert {each.move for each in judged} == set(game.legal_moves())


def test_a_token_for_a_game_or_a_game_for_a_record_is_explained(engine):
    with pytest.raises(TypeError, match="open_game"):
        engine.choose(OPENING)
    with pytest.raises(TypeError, match="record_game"):
        engine.review(rw.open_game(OPENING))


def test_a_search_stops_when_its_seconds_are_up(engine):
    assert engine.choose(rw.open_game(OPENING, (2, 1)), level=8, seconds=0).cut_short


def test_threads_may_share_an_engine_and_processes_may_be_sent_one(engine):
    games = [rw.new_game("backgammon", seed=seed) for seed in range(12)]
    alone = [engine.choose(game, 6) for game in games]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lambda game: engine.choose(game, 6), games)) == alone
    finally:
        sys.setswitchinterval(interval)
    assert pickle.loads(pickle.dumps(engine)).choose(games[0], 6) == alone[0]


GUEST = """
import os, signal, sys, threading

def host():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    return handlers, os.nice(0), dict(os.environ), threading.active_count()

def no_process(event, arguments):
    assert event not in ("subprocess.Popen", "os.fork", "os.posix_spawn", "os.system"), arguments

before = host()
sys.addaudithook(no_process)
import rollwright_core as rw

engine = rw.Engine()
for name in "backgammon", "tandem":
    engine.choose(rw.new_game(name))
assert host() == before
theirs = {"grpc", "celery", "kombu", "redis", "engine_service", "ai_worker", "rollwright"}
assert not theirs & set(sys.modules)
"""


def test_the_library_leaves_its_process_as_it_found_it():
    ended = subprocess.run([sys.executable, "-c", GUEST], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")

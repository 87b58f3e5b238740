import contextlib
import subprocess
import sys

import psutil
import pytest
from loky import cpu_count

from ai_worker import loading
from ai_worker.answering import answer_jobs
from engine_service.jobs.wire import Job
from harness.servers import clean_environment, eventually
from rollwright_core.games.backgammon.state import Options, Variant
from rollwright_core.games.catalogue import GAMES
from rollwright_core.questions import Choose

LOAD = [sys.executable, "-c", "from ai_worker.loading import load_players; load_players()"]


def test_a_worker_with_compiled_kernels_starts_no_compiler(monkeypatch):
    loading.load_players()
    monkeypatch.delattr(subprocess, "Popen")
    assert list(loading.load_players()) == list(GAMES)


def test_a_worker_hands_back_a_variants_job_while_it_compiles_and_answers_others(monkeypatch):
    def job(variant):
        state = GAMES["backgammon"].new(Options(variant))
        return Job("", 60, (Choose("backgammon", GAMES["backgammon"].pack(state), 5),))

    players = loading.load_players()
    loading._compiled_mark("backgammon", "hypergammon").unlink(missing_ok=True)
    monkeypatch.setattr(loading, "_compilers", {})
    waiting, other = answer_jobs(players, [job(Variant.HYPERGAMMON), job(Variant.STANDARD)])
    assert not waiting.outcomes
    assert other.outcomes[0].answer
    eventually(lambda: answer_jobs(players, [job(Variant.HYPERGAMMON)])[0].outcomes)
    assert loading._compiled_mark("backgammon", "hypergammon").exists()


def test_kernels_for_another_processor_do_not_count_as_compiled():
    code = "from ai_worker.loading import _compiled_mark; print(_compiled_mark('tandem').name)"

    def mark(**variables):
        environment = clean_environment(**variables)
        return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)

    assert mark().strip() == loading._compiled_mark("tandem").name
    assert mark(NUMBA_CPU_NAME="generic") != mark()


def compilers(worker):
    with contextlib.suppress(psutil.Error):
        children = psutil.Process(worker.pid).children()
        return [child for child in children if loading.__name__ in child.cmdline()[:-1]]
    return []


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("cores", [1, 2])
def test_a_worker_compiles_a_game_on_each_core_and_if_killed_leaves_no_compiler(tmp_path, cores):
    environment = clean_environment(
        ROLLWRIGHT_CACHE_DIR=str(tmp_path), LOKY_MAX_CPU_COUNT=str(cores)
    )
    expected = min(cores, cpu_count())
    with subprocess.Popen(LOAD, env=environment) as worker:
        eventually(lambda: len(compilers(worker)) >= expected, 60)
        started = compilers(worker)
        worker.kill()
    assert len(started) == expected
    eventually(lambda: all(map(has_ended, started)), 60)
    assert not list(tmp_path.glob("*.compiled"))

import contextlib
import subprocess
import sys

import psutil

from ai_worker import catalogue
from engine_service.games.catalogue import GAMES
from harness.servers import clean_environment, eventually

LOAD = [sys.executable, "-c", "from ai_worker.catalogue import load_players; load_players()"]


def test_a_worker_with_compiled_kernels_starts_no_compiler(monkeypatch):
    catalogue.load_players()
    monkeypatch.delattr(subprocess, "run")
    assert list(catalogue.load_players()) == list(GAMES)


def test_kernels_for_another_processor_do_not_count_as_compiled():
    code = "from ai_worker.catalogue import _compiled_mark; print(_compiled_mark('tandem').name)"

    def mark(**variables):
        environment = clean_environment(**variables)
        return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)

    assert mark().strip() == catalogue._compiled_mark("tandem").name
    assert mark(NUMBA_CPU_NAME="generic") != mark()


def compilers(worker):
    with contextlib.suppress(psutil.Error):
        children = psutil.Process(worker.pid).children()
        return [child for child in children if catalogue.__name__ in child.cmdline()[:-1]]


def test_a_worker_that_is_killed_as_it_compiles_leaves_no_compiler_behind(tmp_path):
    environment = clean_environment(ROLLWRIGHT_CACHE_DIR=str(tmp_path))
    with subprocess.Popen(LOAD, env=environment) as worker:
        eventually(lambda: compilers(worker))
        [compiler] = compilers(worker)
        worker.kill()
    eventually(lambda: not compiler.is_running() or compiler.status() == psutil.STATUS_ZOMBIE)
    assert not list(tmp_path.glob("*.compiled"))

import asyncio
import contextlib
import math
import subprocess
import sys
import time

import psutil
import pytest
from loky import cpu_count

from ai_worker import compilers, loading
from engine_service.jobs.local import LocalCarrier
from harness.servers import clean_environment, eventually
from rollwright_core.ai.backgammon import fevga_inputs
from rollwright_core.compiling.cache import cache_folder, source_key
from rollwright_core.games.backgammon.state import Options, Variant
from rollwright_core.games.catalogue import GAMES
from rollwright_core.questions import Choose

LOAD = [sys.executable, "-c", "from ai_worker.loading import start_players; start_players()"]


def test_a_worker_with_compiled_kernels_starts_no_compiler(monkeypatch):
    loading.load_players()
    monkeypatch.delattr(subprocess, "Popen")
    assert list(loading.start_players()) == list(GAMES)


def test_a_first_question_waits_for_another_process_to_compile_while_others_are_answered(
    tmp_path, monkeypatch
):
    def question_of(variant):
        game = GAMES["backgammon"]
        return Choose(game.name, game.pack(game.new(Options(variant))), 5)

    def ask(variant):
        deadline = time.time() + 240
        asked = carrier.ask([question_of(variant)], deadline=deadline, request_id="")
        return asyncio.create_task(asked)

    async def first_calls():
        await carrier.start()
        try:
            await carrier.ready()
            waiting = ask(Variant.FEVGA)
            [worker] = [each for each in psutil.Process().children() if each not in before]
            while not compilers_of(worker):
                assert not waiting.done()
                await asyncio.sleep(0.05)
            [other] = await ask(Variant.STANDARD)
            assert not waiting.done()
            return other, *await waiting
        finally:
            await carrier.close()

    loading.load_players()["backgammon"].choose(question_of(Variant.FEVGA), math.inf)
    for path in cache_folder().iterdir():
        if not path.name.endswith(f"fevga_inputs-{source_key(fevga_inputs.__name__)}"):
            (tmp_path / path.name).symlink_to(path)
    monkeypatch.setenv("ROLLWRIGHT_CACHE_DIR", str(tmp_path))
    carrier, before = LocalCarrier(1, 30.0), psutil.Process().children()
    assert [answer.candidates[0].notation for answer in asyncio.run(first_calls())] == ["roll"] * 2


def test_kernels_for_another_processor_do_not_count_as_compiled():
    code = "from ai_worker.compilers import compiled_mark; print(compiled_mark('tandem').name)"

    def mark(**variables):
        environment = clean_environment(**variables)
        return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)

    assert mark().strip() == compilers.compiled_mark("tandem").name
    assert mark(NUMBA_CPU_NAME="generic") != mark()


def compilers_of(worker):
    with contextlib.suppress(psutil.Error):
        children = psutil.Process(worker.pid).children()
        return [child for child in children if compilers.__name__ in child.cmdline()[:-1]]
    return []


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("cores", [1, 2])
def test_a_worker_compiles_on_each_core_and_if_killed_leaves_no_compiler(tmp_path, cores):
    environment = clean_environment(
        ROLLWRIGHT_CACHE_DIR=str(tmp_path), LOKY_MAX_CPU_COUNT=str(cores)
    )
    expected = min(cores, cpu_count())
    with subprocess.Popen(LOAD, env=environment) as worker:
        eventually(lambda: len(compilers_of(worker)) >= expected, 60)
        started = compilers_of(worker)
        worker.kill()
    assert len(started) == expected
    eventually(lambda: all(map(has_ended, started)), 60)
    assert not list(tmp_path.glob("*.compiled"))

import os
import signal
import subprocess
import sys

import psutil
import pytest

from engine_service.jobs.contract import CarrierError, Trouble
from engine_service.jobs.local import LocalCarrier
from tests.support.carriers import ask, ask_soon, gist, gone, local_carrier, started, until
from tests.support.scripted import COMMAND, question, tries


async def test_questions_wait_while_the_worker_warms_up():
    async with local_carrier() as carrier:
        assert carrier.trouble().message == "the AI is warming up"
        assert gist(await ask(carrier, question("held"))) == ["held"]
        assert carrier.trouble() is None


async def test_a_start_up_error_is_one_line_for_the_operator_and_for_callers(monkeypatch, capfd):
    monkeypatch.setenv("SCRIPTED_START_ERROR", "contact.npz is damaged\nand more")
    async with local_carrier() as carrier:
        waiting = ask_soon(carrier, question())
        with pytest.raises(CarrierError, match=r"^the AI cannot start: contact.npz is damaged$"):
            await carrier.ready()
        assert await waiting == await ask(carrier, question()) == [carrier.trouble()]
        assert carrier.trouble().trouble == Trouble.NO_WORKERS
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("command", "message"),
    [(["false"], "ended with status 1 as it started"), (["/no/such/python"], "cannot start")],
)
async def test_a_worker_that_cannot_even_speak_is_a_clear_error(command, message):
    async with started(LocalCarrier(1, 2.0, command=command)) as carrier:
        with pytest.raises(CarrierError, match=message):
            await carrier.ready()


async def test_an_idle_worker_that_dies_is_replaced_and_closing_leaves_none(tmp_path):
    diary = tmp_path / "diary"
    async with local_carrier() as carrier:
        await ask(carrier, question(diary=diary))
        os.kill(tries(diary)[0], signal.SIGKILL)
        await until(carrier.trouble)
        await until(lambda: carrier.backlog().workers == 1)
        await ask(carrier, question(diary=diary))
    assert len(set(tries(diary))) == 2
    assert not any(map(psutil.pid_exists, tries(diary)))


async def test_two_workers_run_two_jobs_at_once(tmp_path):
    held = question(diary=tmp_path / "diary", awaits=tmp_path / "key")
    async with local_carrier(workers=2) as carrier:
        calls = [ask_soon(carrier, held), ask_soon(carrier, held)]
        await until(lambda: len(set(tries(tmp_path / "diary"))) == 2)
        (tmp_path / "key").touch()
        assert [gist(await call) for call in calls] == [["move"], ["move"]]


PARENT = f"""
import asyncio
from engine_service.jobs.local import LocalCarrier

async def main():
    await LocalCarrier(1, 2.0, command={COMMAND}).start()
    await asyncio.sleep(600)

asyncio.run(main())
"""


async def test_a_worker_that_is_still_compiling_does_not_outlive_a_killed_server(monkeypatch):
    monkeypatch.setenv("SCRIPTED_WARM_UP", "600")
    parent = psutil.Popen([sys.executable, "-c", PARENT], stdin=subprocess.DEVNULL)
    try:
        await until(parent.children)
        (worker,) = parent.children()
    finally:
        parent.kill()
        parent.wait()
    await until(lambda: gone(worker.pid))


@pytest.mark.faults
async def test_a_hung_worker_is_replaced_and_its_job_answered_within_ten_seconds(tmp_path):
    async with local_carrier(workers=2) as carrier:
        await until(lambda: carrier.backlog().workers == 2)
        hang = question(then="hang once", diary=tmp_path / "diary")
        assert gist(await ask(carrier, hang, seconds=10)) == ["move"]
        await until(lambda: gone(tries(tmp_path / "diary")[0]))

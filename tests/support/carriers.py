"""Either carrier, with scripted workers behind it."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator, Callable

import psutil

from engine_service.jobs.celery import CeleryCarrier
from engine_service.jobs.contract import Failure
from engine_service.jobs.local import LocalCarrier
from engine_service.jobs.scheduler import Carrier
from harness.workers import running_worker
from rollwright_core.questions import Answer, Question
from tests.support.scripted import COMMAND


def new_prefix() -> str:
    return f"test-{secrets.token_hex(4)}:"


@contextlib.asynccontextmanager
async def started(carrier: Carrier) -> AsyncIterator[Carrier]:
    await carrier.start()
    try:
        yield carrier
    finally:
        await carrier.close()


def local_carrier(workers: int = 1, max_queue_seconds: float = 2.0):
    return started(LocalCarrier(workers, max_queue_seconds, command=COMMAND))


def celery_carrier(redis_url: str, prefix: str, max_queue_seconds: float = 2.0):
    return started(CeleryCarrier(redis_url, prefix, max_queue_seconds))


def scripted_worker(redis_url: str, prefix: str, *flags: str, **options):
    return running_worker(redis_url, "--key-prefix", prefix, *flags, program=COMMAND, **options)


async def ask(
    carrier: Carrier, *questions: Question, seconds: float = 30, **options
) -> list[Answer | Failure]:
    deadline = time.time() + seconds
    results = await carrier.ask(questions, deadline=deadline, request_id="request-7", **options)
    # If a test then waits in vain for the job to start, its report shows why.
    if failures := {result.message for result in results if isinstance(result, Failure)}:
        print("A call failed:", *failures)
    return results


def ask_soon(carrier: Carrier, *questions: Question, **options) -> asyncio.Task:
    return asyncio.create_task(ask(carrier, *questions, **options))


def gist(results: list[Answer | Failure]) -> list[str]:
    """Each answer's move, or each failure's trouble."""
    return [r.trouble if isinstance(r, Failure) else r.candidates[0].notation for r in results]


async def until(condition: Callable[[], object], seconds: float = 30) -> None:
    """`eventually`, for a condition that needs the event loop to go on running."""
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "the condition never held"
        await asyncio.sleep(0.01)


def gone(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True

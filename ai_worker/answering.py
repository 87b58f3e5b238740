"""What a worker does with a job, whichever carrier brought it."""

import gc
import logging
import math
import os
import signal
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from msgspec import structs

from engine_service.jobs.contract import MAX_SEARCH_SECONDS, CarrierError, Failure, Trouble
from engine_service.jobs.wire import HUNG_SECONDS, SLICE_SECONDS, Job, JobResult, Outcome
from engine_service.processes import tracing
from rollwright_core.ai.player import Player, answer
from rollwright_core.compiling.forbidding import NotCompiledError
from rollwright_core.questions import AnyAnswer, AnyQuestion

Players = Mapping[str, Player]

log = logging.getLogger(__name__)


def warm_players(weights: Sequence[str]) -> Players:
    """Make this process a worker, able to make a first move, or raise `CarrierError`."""
    # One worker is one core, and a pool of threads does not survive a fork.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        from ai_worker import loading

        players = loading.start_players(map(Path, weights))
    except Exception as error:
        log.debug("The AI cannot start", exc_info=True)
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CarrierError(f"the AI cannot start: {cause}") from error
    # The collector would stall searches to walk numba's objects, and unshare a fork's pages.
    gc.freeze()
    return players


def answer_jobs(
    players: Players, jobs: Sequence[Job], waited: float = 0.0, overhead: float = 0.0
) -> list[JobResult]:
    """Answer each job's questions in turn until it expires, or all have had twice a slice."""
    start = time.monotonic()
    stop = math.inf
    results = []
    # Nothing handles this signal, so it ends even a kernel that never returns to Python.
    signal.setitimer(signal.ITIMER_REAL, HUNG_SECONDS + sum(job.overtime for job in jobs))
    try:
        for job in jobs:
            deadline = start + min(job.seconds - waited, MAX_SEARCH_SECONDS + job.overtime)
            outcomes = []
            for question in job.questions:
                if time.monotonic() >= min(deadline, stop):
                    break
                try:
                    outcomes.append(_traced_outcome(players, question, deadline, job))
                except NotCompiledError:
                    # What is left unanswered, its server sends again.
                    break
                stop = start + 2 * SLICE_SECONDS
            results.append(JobResult(tuple(outcomes), overhead=overhead / len(jobs)))
            if log.isEnabledFor(logging.DEBUG):
                log.debug(
                    "Answered %d of %d questions in %.1f ms",
                    len(outcomes),
                    len(job.questions),
                    1000 * sum(outcome.seconds for outcome in outcomes),
                    extra=tracing.log_fields(job.request_id, job.traceparent),
                )
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return results


def _traced_outcome(players: Players, question: AnyQuestion, deadline: float, job: Job) -> Outcome:
    about = {"question": type(question).__name__, "game": question.game, "level": question.level}
    span = tracing.child_span("search", "CONSUMER", job.traceparent, about)
    outcome = _outcome(players, question, deadline, job)
    if span:
        cut_short = bool(outcome.answer and outcome.answer.cut_short)
        span.end({"cut_short": cut_short}, outcome.failure.message if outcome.failure else None)
    return outcome


def _outcome(players: Players, question: AnyQuestion, deadline: float, job: Job) -> Outcome:
    if question.game not in players:
        message = f"the AI's worker is of a version that does not play {question.game}"
        return Outcome(0.0, failure=Failure(Trouble.JOB_FAILED, message))
    start, cpu_start = time.monotonic(), time.process_time()
    try:
        answered = cast(AnyAnswer, answer(players[question.game], question, deadline))
    except NotCompiledError:
        raise
    except Exception as error:
        log.exception(
            "The AI failed on the %s position %s at level %d",
            question.game,
            question.position.hex(),
            question.level,
            extra=tracing.log_fields(job.request_id, job.traceparent),
        )
        message = f"the AI failed on this position ({type(error).__name__})"
        return Outcome(time.monotonic() - start, failure=Failure(Trouble.JOB_FAILED, message))
    answered = structs.replace(answered, cpu_seconds=time.process_time() - cpu_start)
    return Outcome(time.monotonic() - start, answered)

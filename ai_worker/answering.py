"""What a worker does with a job, whichever carrier brought it."""

import gc
import logging
import os
import signal
import time
from collections.abc import Mapping

from msgspec import structs

from ai_worker.player import Player
from ai_worker.priority import give_way
from engine_service.jobs.contract import (
    MAX_SEARCH_SECONDS,
    CarrierError,
    Failure,
    Trouble,
)
from engine_service.jobs.kinds import Analyse, AnyAnswer, AnyQuestion, Choose, RollOut
from engine_service.jobs.wire import HUNG_SECONDS, SLICE_SECONDS, Job, JobResult, Outcome

Players = Mapping[str, Player]

log = logging.getLogger(__name__)


def warm_players() -> Players:
    """Make this process a worker, with every game's AI compiled, or raise `CarrierError`."""
    # One worker is one core, and a pool of threads does not survive a fork.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        from ai_worker import catalogue

        players = catalogue.load_players()
    except Exception as error:
        log.debug("The AI cannot start", exc_info=True)
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CarrierError(f"the AI cannot start: {cause}") from error
    # The collector would stall searches to walk numba's objects, and unshare a fork's pages.
    gc.freeze()
    give_way()
    return players


def answer_job(players: Players, job: Job, waited: float = 0.0) -> JobResult:
    """Answer questions in turn until the job expires, or has had twice its slice."""
    start = time.monotonic()
    deadline = start + min(job.seconds - waited, MAX_SEARCH_SECONDS)
    outcomes: list[Outcome] = []
    # Nothing handles this signal, so it ends even a kernel that never returns to Python.
    signal.setitimer(signal.ITIMER_REAL, HUNG_SECONDS)
    try:
        for question in job.questions:
            now = time.monotonic()
            if now >= deadline or (outcomes and now - start > 2 * SLICE_SECONDS):
                break
            outcomes.append(_outcome(players, question, deadline, job.request_id))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    log.debug(
        "Answered %d of %d questions in %.1f ms",
        len(outcomes),
        len(job.questions),
        1000 * (time.monotonic() - start),
        extra={"request_id": job.request_id},
    )
    return JobResult(job.ticket.serial, tuple(outcomes))


def answer_question(player: Player, question: AnyQuestion, deadline: float) -> AnyAnswer:
    match question:
        case Choose():
            return player.choose(question, deadline)
        case Analyse():
            return player.analyse(question, deadline)
        case RollOut():
            return player.roll_out(question, deadline)


def _outcome(players: Players, question: AnyQuestion, deadline: float, request_id: str) -> Outcome:
    if question.game not in players:
        message = f"the AI's worker is of a version that does not play {question.game}"
        return Outcome(0.0, failure=Failure(Trouble.JOB_FAILED, message))
    start, cpu_start = time.monotonic(), time.process_time()
    try:
        answer = answer_question(players[question.game], question, deadline)
    except Exception as error:
        log.exception(
            "The AI failed on the %s position %s at level %d",
            question.game,
            question.position.hex(),
            question.level,
            extra={"request_id": request_id},
        )
        message = f"the AI failed on this position ({type(error).__name__})"
        return Outcome(time.monotonic() - start, failure=Failure(Trouble.JOB_FAILED, message))
    answer = structs.replace(answer, cpu_seconds=time.process_time() - cpu_start)
    return Outcome(time.monotonic() - start, answer)

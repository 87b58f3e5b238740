"""AiService: choosing moves."""

import asyncio

from engine_service.api.call import Call
from engine_service.api.candidates import cube_analysis, write_candidate
from engine_service.api.fanout import answered
from engine_service.api.fields import optional
from engine_service.api.limits import MAX_BATCH_CANDIDATES, MAX_BATCH_SIZE
from engine_service.api.moves import write_move
from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.tables import read_table, respond_with_move
from engine_service.jobs.contract import Failure
from rollwright.v1 import ai_pb2 as pb
from rollwright_core.analysis.choice import choice_question
from rollwright_core.analysis.grades import graded
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.questions import Choice, Choose
from rollwright_core.table.clock import check_elapsed
from rollwright_core.table.playing import play
from rollwright_core.table.table import Table


async def choose_move(request: pb.ChooseMoveRequest, call: Call) -> pb.ChooseMoveResponse:
    table, question = await _question(call, request)
    (answer,) = await call.ask([question])
    return _response(call, request, table, answer)


async def choose_moves(request: pb.ChooseMovesRequest, call: Call) -> pb.ChooseMovesResponse:
    size = len(request.requests)
    if size > MAX_BATCH_SIZE:
        message = f"a batch is {MAX_BATCH_SIZE} requests at most, not {size}"
        raise Refusal(Reason.TOO_LARGE, message, limit=MAX_BATCH_SIZE, count=size)
    response = pb.ChooseMovesResponse()
    waiting, questions = [], []
    for one in request.requests:
        result = response.results.add()
        try:
            table, question = await _question(call, one)
        except (Refusal, RuleError) as error:
            result.error.CopyFrom(Refusal.of(error).as_error())
        else:
            waiting.append((one, table, result))
            questions.append(question)
        await asyncio.sleep(0)  # Other calls run meanwhile.
    answers = await call.ask(questions, bulk=True) if questions else []
    # With nothing to lose, the whole call fails, so that clients retry it.
    refusals = [Refusal.of(answer) for answer in answers if isinstance(answer, Failure)]
    if refusals and len(refusals) == len(answers) and all(r.retryable for r in refusals):
        raise refusals[0]
    candidates = 0
    for (one, table, result), answer in zip(waiting, answers, strict=True):
        try:
            candidates += len(answer.candidates) if isinstance(answer, Choice) else 0
            if candidates > MAX_BATCH_CANDIDATES:
                message = f"a batch returns {MAX_BATCH_CANDIDATES} candidates at most"
                raise Refusal(Reason.TOO_LARGE, message, limit=MAX_BATCH_CANDIDATES)
            result.response.CopyFrom(_response(call, one, table, answer))
        except (Refusal, RuleError) as error:
            result.error.CopyFrom(Refusal.of(error).as_error())
        await asyncio.sleep(0)  # Other calls run meanwhile.
    return response


async def _question(call: Call, request: pb.ChooseMoveRequest) -> tuple[Table, Choose]:
    if not request.apply and (request.entropy or request.HasField("elapsed_ms")):
        field = "entropy" if request.entropy else "elapsed_ms"
        raise bad_request(f"{field} goes only with apply", field=field)
    table = await read_table(call, request.state, request.dice)
    level, most, seed, pr = (
        optional(request, field) for field in ("level", "max_candidates", "seed", "pr")
    )
    question = choice_question(table, level, most, seed, pr, request.may_resign)
    if request.apply:
        check_elapsed(table.clock, optional(request, "elapsed_ms"))
    return table, question


def _response(
    call: Call, request: pb.ChooseMoveRequest, table: Table, reply: Choice | Failure
) -> pb.ChooseMoveResponse:
    answer = answered(reply)
    response = pb.ChooseMoveResponse(
        depth=answer.depth, cut_short=answer.cut_short, cube=cube_analysis(answer.cube)
    )
    moves = [
        write_candidate(response.candidates.add(), table.game, table.state, each)
        for each in graded(table.game, answer.candidates)
    ]
    if request.apply:
        elapsed_ms = optional(request, "elapsed_ms")
        played = play(table, lambda _: moves[0], elapsed_ms=elapsed_ms, entropy=request.entropy)
        respond_with_move(call, response, played, request.include_moves)
    else:
        write_move(response.move, table.game, moves[0])
    return response

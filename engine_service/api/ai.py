"""AiService: choosing moves."""

import asyncio

from engine_service.api.call import Call
from engine_service.api.fields import optional
from engine_service.api.limits import MAX_BATCH_CANDIDATES, MAX_BATCH_SIZE
from engine_service.api.moves import write_move
from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.tables import read_table, respond_with_move
from engine_service.games.errors import Reason, RuleError
from engine_service.games.protocol import Move
from engine_service.jobs.contract import DEFAULT_LEVEL, LEVELS, Failure, Trouble
from engine_service.jobs.kinds import Candidate, Choice, Choose, CubeEquities
from engine_service.table.clock import check_elapsed
from engine_service.table.playing import play
from engine_service.table.table import Table, require_in_play
from rollwright.v1 import ai_pb2 as pb
from rollwright.v1.backgammon_pb2 import CubeAnalysis


async def choose_move(request: pb.ChooseMoveRequest, call: Call) -> pb.ChooseMoveResponse:
    table, question = _question(call, request)
    (answer,) = await call.ask([question])
    return _response(call, request, table, answer)


async def choose_moves(request: pb.ChooseMovesRequest, call: Call) -> pb.ChooseMovesResponse:
    size = len(request.requests)
    if size > MAX_BATCH_SIZE:
        raise Refusal(Reason.TOO_LARGE, f"a batch is {MAX_BATCH_SIZE} requests at most, not {size}")
    response = pb.ChooseMovesResponse()
    waiting, questions = [], []
    for one in request.requests:
        result = response.results.add()
        try:
            table, question = _question(call, one)
        except (Refusal, RuleError) as error:
            result.error.CopyFrom(Refusal.of(error).as_error())
        else:
            waiting.append((one, table, result))
            questions.append(question)
        await _let_other_calls_run()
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
                raise Refusal(
                    Reason.TOO_LARGE, f"a batch returns {MAX_BATCH_CANDIDATES} candidates at most"
                )
            result.response.CopyFrom(_response(call, one, table, answer))
        except (Refusal, RuleError) as error:
            result.error.CopyFrom(Refusal.of(error).as_error())
        await _let_other_calls_run()
    return response


async def _let_other_calls_run() -> None:
    await asyncio.sleep(0)


def read_level(request: pb.ChooseMoveRequest | pb.ReviewRecordRequest, levels: range) -> int:
    level = request.level if request.HasField("level") else DEFAULT_LEVEL
    if level not in levels:
        raise bad_request(f"level must be {levels[0]} to {levels[-1]}, not {level}")
    return level


def _question(call: Call, request: pb.ChooseMoveRequest) -> tuple[Table, Choose]:
    level = read_level(request, LEVELS)
    candidates = request.max_candidates if request.HasField("max_candidates") else 1
    if candidates < 1:
        raise bad_request(f"max_candidates must be 1 or more, not {candidates}")
    if not request.apply and (request.entropy or request.HasField("elapsed_ms")):
        field = "entropy" if request.entropy else "elapsed_ms"
        raise bad_request(f"{field} goes only with apply", field=field)
    table = read_table(call, request.state, request.dice)
    require_in_play(table)
    if request.apply:
        check_elapsed(table.clock, optional(request, "elapsed_ms"))
    position = table.game.pack(table.state)
    return table, Choose(table.game.name, position, level, candidates, optional(request, "seed"))


def _response(
    call: Call, request: pb.ChooseMoveRequest, table: Table, answer: Choice | Failure
) -> pb.ChooseMoveResponse:
    if isinstance(answer, Failure):
        raise Refusal.of(answer)
    response = pb.ChooseMoveResponse(
        depth=answer.depth, cut_short=answer.cut_short, cube=cube_analysis(answer.cube)
    )
    moves = [write_candidate(response.candidates.add(), table, c) for c in answer.candidates]
    if request.apply:
        elapsed_ms = optional(request, "elapsed_ms")
        played = play(table, lambda _: moves[0], elapsed_ms=elapsed_ms, entropy=request.entropy)
        respond_with_move(call, response, played, request.include_moves)
    else:
        write_move(response.move, table.game, moves[0])
    return response


def cube_analysis(cube: CubeEquities | None) -> CubeAnalysis | None:
    if cube is None:
        return None
    return CubeAnalysis(
        no_double=cube.no_double, double_take=cube.double_take, double_pass=cube.double_pass
    )


def write_candidate(message: pb.Candidate, table: Table, candidate: Candidate) -> Move:
    """Fill `message`, and return its move, which the rules have checked again."""
    try:
        move: Move = table.game.parse_move(table.state, candidate.notation)
    except RuleError as error:
        raise Refusal(
            Trouble.JOB_FAILED, f"the AI chose a move that is not legal: {error}"
        ) from error
    write_move(message.move, table.game, move)
    message.win_probabilities.extend(candidate.win_probabilities)
    if candidate.gammon_probabilities:
        message.gammon_probabilities.extend(candidate.gammon_probabilities)
        message.backgammon_probabilities.extend(candidate.backgammon_probabilities)
        message.equity = candidate.value
    return move

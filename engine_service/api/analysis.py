"""AnalysePosition and Rollout."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from engine_service.api.call import Call
from engine_service.api.candidates import cube_analysis, write_candidate
from engine_service.api.fanout import answered, answers_in_order
from engine_service.api.fields import optional
from engine_service.api.rollouts import play_out
from engine_service.api.tables import read_table, write_game
from rollwright.v1 import ai_pb2 as pb
from rollwright.v1.backgammon_pb2 import BackgammonPlayFacts
from rollwright_core.analysis.grades import Graded
from rollwright_core.analysis.position import (
    named_moves,
    play_facts,
    position_question,
    ranked,
    rolls_to_come,
)
from rollwright_core.analysis.rollout import Progress, Rollout, settings_of
from rollwright_core.coach.reasons import explained
from rollwright_core.games.protocol import AnyGame, Move
from rollwright_core.table.table import Table


async def analyse_position(
    request: pb.AnalysePositionRequest, call: Call
) -> pb.AnalysePositionResponse:
    table = await read_table(call, request.state, request.dice)
    level = optional(request, "level")
    game, state = table.game, table.state
    most = optional(request, "max_candidates")
    question = position_question(table, level, most, request.moves, request.explain)
    (reply,) = await call.ask([question])
    analysis = answered(reply)
    ranking, named = ranked(game, analysis)
    response = pb.AnalysePositionResponse(
        named=named, cube=cube_analysis(analysis.cube), cut_short=analysis.cut_short
    )
    write_game(call, response.game, table)
    moves = []
    for graded in explained(game, state, analysis, ranking) if request.explain else ranking:
        moves.append(_write_with_facts(response.candidates.add(), game, state, graded))
        await asyncio.sleep(0)  # A roll may have thousands of plays.
    rolls = rolls_to_come(table, moves[0]) if request.include_rolls else []
    questions = [position_question(roll.table, level, 1) for roll in rolls]
    async with aclosing(answers_in_order(call, questions, admitted=True)) as analyses:
        for roll in rolls:
            analysis = await anext(analyses)
            written = response.rolls.add(dice=roll.dice, probability=roll.probability)
            write_candidate(written.best, game, roll.table.state, ranked(game, analysis)[0][0])
            response.cut_short |= analysis.cut_short
    return response


async def rollout(request: pb.RolloutRequest, call: Call) -> AsyncGenerator[pb.RolloutResponse]:
    table = await read_table(call, request.state, request.dice)
    named = named_moves(table, request.moves)
    level, trials, seed, truncate = (
        optional(request, field) for field in ("level", "trials", "seed", "truncate_turns")
    )
    settings = settings_of(table.game, level, trials, seed, truncate, request.no_early_stop)
    work = Rollout(table.game, table.state, named, settings)
    async with aclosing(play_out(call, work)) as reports:
        async for progress in reports:
            response = pb.RolloutResponse(
                total_trials=settings.trials, seed=settings.seed, truncate_turns=settings.truncate
            )
            write_game(call, response.game, table)
            _write_progress(response, table, progress)
            yield response


def _write_progress(response: pb.RolloutResponse, table: Table, progress: Progress) -> None:
    response.trials = progress.trials
    response.named.extend(progress.named)
    for graded in progress.candidates:
        _write_with_facts(response.candidates.add(), table.game, table.state, graded)
    if progress.cube and (cube := cube_analysis(progress.cube.equities)):
        response.cube.CopyFrom(cube)
        response.cube.no_double_standard_error = progress.cube.no_double_error
        response.cube.double_take_standard_error = progress.cube.double_take_error


def _write_with_facts(message: pb.Candidate, game: AnyGame, state: object, graded: Graded) -> Move:
    move = write_candidate(message, game, state, graded)
    if facts := play_facts(game, state, move):
        message.facts.CopyFrom(BackgammonPlayFacts(**facts._asdict()))
    return move

"""AnalysePosition and Rollout."""

import asyncio
import random
from collections.abc import AsyncGenerator
from contextlib import aclosing

from engine_service.api.call import Call
from engine_service.api.candidates import (
    cube_analysis,
    read_count,
    read_level,
    write_candidate,
)
from engine_service.api.fanout import answered, answers_in_order
from engine_service.api.refusals import Refusal
from engine_service.api.rollouts import play_out
from engine_service.api.tables import read_table, write_game
from rollwright.v1 import ai_pb2 as pb
from rollwright.v1.backgammon_pb2 import BackgammonPlayFacts
from rollwright_core.analysis.games import MEASURES
from rollwright_core.analysis.grades import Graded
from rollwright_core.analysis.position import (
    JUDGING_LEVELS,
    named_moves,
    play_facts,
    position_analysis,
    position_question,
    rolls_to_come,
)
from rollwright_core.analysis.rollout import (
    DEFAULT_TRIALS,
    MAX_TRIALS,
    MIN_TRIALS,
    ROLLOUT_LEVELS,
    Progress,
    Rollout,
    RolloutSettings,
)
from rollwright_core.games.errors import Reason
from rollwright_core.games.protocol import AnyGame, Move
from rollwright_core.table.table import Table, require_in_play

DEFAULT_CANDIDATES = 5


async def analyse_position(
    request: pb.AnalysePositionRequest, call: Call
) -> pb.AnalysePositionResponse:
    level = read_level(request, JUDGING_LEVELS)
    most = read_count(request, "max_candidates", 1, DEFAULT_CANDIDATES)
    table, named = _read_position(call, request)
    game, state = table.game, table.state
    (reply,) = await call.ask([position_question(game, state, level, most, named)])
    found = position_analysis(game, answered(reply))
    response = pb.AnalysePositionResponse(
        named=found.named, cube=cube_analysis(found.cube), cut_short=found.cut_short
    )
    write_game(call, response.game, table)
    moves = []
    for graded in found.candidates:
        moves.append(_write_explained(response.candidates.add(), game, state, graded))
        await asyncio.sleep(0)  # A roll may have thousands of plays.
    rolls = rolls_to_come(game, state, moves[0]) if request.include_rolls else []
    questions = [position_question(game, roll.state, level) for roll in rolls]
    async with aclosing(answers_in_order(call, questions, admitted=True)) as analyses:
        for roll in rolls:
            found = position_analysis(game, await anext(analyses))
            written = response.rolls.add(dice=roll.dice, probability=roll.probability)
            write_candidate(written.best, game, roll.state, found.candidates[0])
            response.cut_short |= found.cut_short
    return response


async def rollout(request: pb.RolloutRequest, call: Call) -> AsyncGenerator[pb.RolloutResponse]:
    seed = request.seed if request.HasField("seed") else random.getrandbits(31)
    table, named = _read_position(call, request)
    settings = _read_settings(request, table.game, seed)
    work = Rollout(table.game, table.state, named, settings)
    async with aclosing(play_out(call, work)) as reports:
        async for progress in reports:
            response = pb.RolloutResponse(
                total_trials=settings.trials, seed=seed, truncate_turns=settings.truncate
            )
            write_game(call, response.game, table)
            _write_progress(response, table, progress)
            yield response


def _read_position(
    call: Call, request: pb.AnalysePositionRequest | pb.RolloutRequest
) -> tuple[Table, list[Move]]:
    table = read_table(call, request.state, request.dice)
    require_in_play(table)
    return table, named_moves(table, request.moves)


def _read_settings(request: pb.RolloutRequest, game: AnyGame, seed: int) -> RolloutSettings:
    level = read_level(request, ROLLOUT_LEVELS, default=ROLLOUT_LEVELS[0])
    trials = read_count(request, "trials", MIN_TRIALS, DEFAULT_TRIALS)
    if trials > MAX_TRIALS:
        message = f"a rollout is {MAX_TRIALS} trials at most, not {trials}"
        raise Refusal(Reason.TOO_LARGE, message, field="trials", limit=MAX_TRIALS, count=trials)
    truncate = read_count(request, "truncate_turns", 0, MEASURES[game.name].truncate_turns)
    return RolloutSettings(trials, seed % 2**63, truncate, level, not request.no_early_stop)


def _write_progress(response: pb.RolloutResponse, table: Table, progress: Progress) -> None:
    response.trials = progress.trials
    response.named.extend(progress.named)
    for graded, standard_error, trials in progress.candidates:
        written = response.candidates.add(standard_error=standard_error, trials=trials)
        _write_explained(written, table.game, table.state, graded)
    if progress.cube and (cube := cube_analysis(progress.cube.equities)):
        response.cube.CopyFrom(cube)
        response.cube.no_double_standard_error = progress.cube.no_double_error
        response.cube.double_take_standard_error = progress.cube.double_take_error


def _write_explained(message: pb.Candidate, game: AnyGame, state: object, graded: Graded) -> Move:
    move = write_candidate(message, game, state, graded)
    if facts := play_facts(game, state, move):
        message.facts.CopyFrom(BackgammonPlayFacts(**facts._asdict()))
    return move

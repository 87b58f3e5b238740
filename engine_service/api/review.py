"""ReviewRecord: every decision of a record, judged by the workers and streamed in order."""

import asyncio
import random
import time
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import NamedTuple

from engine_service.api.ai import cube_analysis, read_level, write_candidate
from engine_service.api.call import Call
from engine_service.api.limits import MAX_WAIT_SECONDS
from engine_service.api.records import from_message, in_slices
from engine_service.api.refusals import Refusal
from engine_service.api.tables import write_game
from engine_service.games.protocol import AnyGame, MoveKind
from engine_service.jobs.contract import LEVELS, Failure, Trouble
from engine_service.jobs.kinds import Analyse, Analysis
from engine_service.records.record import Record, Work
from engine_service.records.replay import Moment, moments
from engine_service.table.dice import CALLER_DICE
from engine_service.table.table import Table
from rollwright.v1 import ai_pb2 as pb

REVIEW_LEVELS = range(5, LEVELS.stop)
"""The levels below these make mistakes on purpose."""

CLOSE_CUBE = 0.16
"""Rolling counts as a decision if doubling would have cost less than this."""

_BATCH = 16
_BATCHES_IN_FLIGHT = 4
_LEAST_LOSSES = {"backgammon": (0.04, 0.08, 0.16), "tandem": (0.02, 0.04, 0.08)}
_GRADES = (pb.GRADE_GOOD, pb.GRADE_DOUBTFUL, pb.GRADE_ERROR, pb.GRADE_BLUNDER)


class _Decision(NamedTuple):
    game_index: int
    moment: Moment


async def review_record(
    request: pb.ReviewRecordRequest, call: Call
) -> AsyncGenerator[pb.ReviewRecordResponse]:
    level = read_level(request, REVIEW_LEVELS)
    record, indexes = await in_slices(from_message(request.record))
    decisions = await in_slices(_decisions(record, indexes))
    players = [pb.PlayerSummary(name=name) for name in record.notes.player_names]
    async with aclosing(_answers(record.game, decisions, level, call)) as answers:
        async for decision, answer in answers:
            response = pb.ReviewRecordResponse(total_verdicts=len(decisions))
            _judge(call, response.verdict, record.game, decision, answer)
            _count(players[response.verdict.player], response.verdict)
            yield response
    summary = pb.ReviewSummary(players=players)
    yield pb.ReviewRecordResponse(summary=summary, total_verdicts=len(decisions))


def _decisions(record: Record, indexes: Sequence[Sequence[int]]) -> Work[list[_Decision]]:
    """Every move but an offer to resign, and every roll that was a choice."""
    decisions = []
    for game_index, played in enumerate(record.games):
        for moment in moments(record.game, played):
            kind = moment.move.kind
            only_roll = kind == MoveKind.ROLL and len(record.game.legal_moves(moment.state)) == 1
            if kind != MoveKind.RESIGN and not only_roll:
                turn_index = indexes[game_index][moment.turn_index]
                decisions.append(_Decision(game_index, moment._replace(turn_index=turn_index)))
            yield
    return decisions


async def _answers(
    game: AnyGame, decisions: Sequence[_Decision], level: int, call: Call
) -> AsyncGenerator[tuple[_Decision, Analysis]]:
    """Only a few batches are asked ahead, so a slow reader or a long record floods nothing."""
    batches = deque(decisions[at : at + _BATCH] for at in range(0, len(decisions), _BATCH))
    asked: deque[tuple[Sequence[_Decision], asyncio.Task[list[Analysis]]]] = deque()
    try:
        while batches or asked:
            while batches and len(asked) < _BATCHES_IN_FLIGHT:
                batch = batches.popleft()
                questions = [
                    Analyse(game.name, game.pack(state), level, moves=(move.notation,), luck=True)
                    for _, (_, state, move) in batch
                ]
                asked.append((batch, asyncio.create_task(_ask_patiently(questions, call))))
            batch, task = asked[0]
            for pair in zip(batch, await task, strict=True):
                yield pair
            asked.popleft()
    finally:
        for _, task in asked:
            task.cancel()
        await asyncio.gather(*(task for _, task in asked), return_exceptions=True)


async def _ask_patiently(questions: Sequence[Analyse], call: Call) -> list[Analysis]:
    """A full queue is waited out, since failing would throw away the review so far."""
    answers: dict[int, Analysis] = {}
    give_up_at = time.monotonic() + MAX_WAIT_SECONDS
    while waiting := [index for index in range(len(questions)) if index not in answers]:
        replies = await call.ask([questions[index] for index in waiting], bulk=True)
        pause = 0.0
        for index, reply in zip(waiting, replies, strict=True):
            if not isinstance(reply, Failure):
                answers[index] = reply
            elif reply.trouble is Trouble.QUEUE_FULL and time.monotonic() < give_up_at:
                pause = max(pause, reply.retry_after or 1.0)
            else:
                raise Refusal.of(reply)
        await asyncio.sleep(pause * random.uniform(1, 1.5))
    return [answers[index] for index in range(len(questions))]


def _judge(
    call: Call, verdict: pb.Verdict, game: AnyGame, decision: _Decision, answer: Analysis
) -> None:
    (played,) = answer.named
    turn_index, state, move = decision.moment
    table = Table(game, state, CALLER_DICE)
    verdict.game_index, verdict.turn_index = decision.game_index, turn_index
    verdict.player = move.player
    write_game(call, verdict.game, table)
    verdict.cut_short = answer.cut_short
    verdict.forced = verdict.game.forced
    best = max(played, answer.candidates[0], key=lambda candidate: candidate.value)
    write_candidate(verdict.played, table, played)
    write_candidate(verdict.best, table, best)
    verdict.loss = best.value - played.value
    verdict.grade = _GRADES[sum(verdict.loss >= least for least in _LEAST_LOSSES[game.name])]
    if answer.luck:
        verdict.luck = answer.luck[move.player]
    if cube := cube_analysis(answer.cube):
        verdict.cube.CopyFrom(cube)


def _count(player: pb.PlayerSummary, verdict: pb.Verdict) -> None:
    player.luck += verdict.luck
    if verdict.forced or _is_obvious_roll(verdict):
        return
    player.decisions += 1
    player.total_loss += verdict.loss
    player.error_rate = player.total_loss / player.decisions
    player.doubtful += verdict.grade == pb.GRADE_DOUBTFUL
    player.errors += verdict.grade == pb.GRADE_ERROR
    player.blunders += verdict.grade == pb.GRADE_BLUNDER


def _is_obvious_roll(verdict: pb.Verdict) -> bool:
    cube = verdict.cube
    doubling_costs = cube.no_double - min(cube.double_take, cube.double_pass)
    rolled = verdict.played.move.kind == MoveKind.ROLL.value
    return rolled and not verdict.loss and doubling_costs >= CLOSE_CUBE

"""ReviewRecord: the verdicts as they come, and then the summary."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from engine_service.api.call import Call
from engine_service.api.candidates import cube_analysis, write_candidate
from engine_service.api.fanout import answers_in_order, in_full
from engine_service.api.fields import optional
from engine_service.api.pool import RECORDS, in_pool
from engine_service.api.record_messages import from_message
from engine_service.api.tables import write_game
from engine_service.api.warming import until_warm
from rollwright.v1 import ai_pb2 as pb
from rollwright_core.analysis.grades import Grade
from rollwright_core.analysis.position import judging_level
from rollwright_core.analysis.review import (
    CubeMistake,
    Finding,
    Verdict,
    decisions_of,
    finding_at,
    review_question,
)
from rollwright_core.analysis.summary import Performance, Summary
from rollwright_core.coach.reasons import explained_finding, position_class
from rollwright_core.games.protocol import AnyGame
from rollwright_core.table.dice import CALLER_DICE
from rollwright_core.table.table import Table


async def review_record(
    request: pb.ReviewRecordRequest, call: Call
) -> AsyncGenerator[pb.ReviewRecordResponse]:
    level = judging_level(optional(request, "level"))
    record, callers_indexes = await in_pool(RECORDS, from_message, request.record)
    await until_warm(record.game, record.games[0].start)
    decisions = await in_pool(RECORDS, decisions_of, record)
    total = sum(decision.move is not None for decision in decisions)
    summary = Summary(record)
    questions = (
        review_question(record.game, decision, level, request.explain) for decision in decisions
    )
    async with aclosing(answers_in_order(call, questions)) as analyses:
        for decision in decisions:
            question = review_question(record.game, decision, level, request.explain)
            analysis = await in_full(call, question, await anext(analyses))
            finding = finding_at(record.game, decision, analysis)
            if request.explain:
                finding = explained_finding(record.game, finding)
            summary.add(finding)
            if finding.verdict:
                verdict = _verdict(call, record.game, finding, finding.verdict)
                verdict.turn_index = callers_indexes[verdict.game_index][verdict.turn_index]
                if (lost := summary.match_chances_lost(finding)) is not None:
                    verdict.match_chances_lost = lost
                yield pb.ReviewRecordResponse(verdict=verdict, total_verdicts=total)
    players = pb.ReviewSummary(players=map(_player_summary, summary.players))
    yield pb.ReviewRecordResponse(summary=players, total_verdicts=total)


def _verdict(call: Call, game: AnyGame, finding: Finding, verdict: Verdict) -> pb.Verdict:
    decision, analysis, _ = finding
    message = pb.Verdict(
        game_index=decision.game_index,
        turn_index=decision.turn_index,
        player=verdict.player,
        loss=verdict.played.loss,
        grade=pb.Grade.ValueType(verdict.played.grade),
        luck=analysis.luck[verdict.player] if analysis.luck else None,
        cube=cube_analysis(analysis.cube),
        counted=verdict.counted,
        position_class=position_class(game, decision.state),
        cube_mistake=pb.CubeMistake.ValueType(verdict.cube_mistake or 0),
    )
    write_game(call, message.game, Table(game, decision.state, CALLER_DICE))
    message.forced = message.game.forced
    write_candidate(message.played, game, decision.state, verdict.played)
    write_candidate(message.best, game, decision.state, verdict.best)
    return message


def _player_summary(player: Performance) -> pb.PlayerSummary:
    return pb.PlayerSummary(
        name=player.name,
        decisions=player.overall.decisions,
        total_loss=player.overall.total,
        error_rate=player.overall.error_rate,
        pr=player.overall.pr,
        checker_decisions=player.checkers.decisions,
        checker_loss=player.checkers.total,
        checker_pr=player.checkers.pr,
        cube_decisions=player.cube.decisions,
        cube_loss=player.cube.total,
        cube_pr=player.cube.pr,
        doubtful=player.grades[Grade.DOUBTFUL],
        errors=player.grades[Grade.ERROR],
        blunders=player.grades[Grade.BLUNDER],
        missed_doubles=player.cube_mistakes[CubeMistake.MISSED_DOUBLE],
        wrong_doubles=player.cube_mistakes[CubeMistake.WRONG_DOUBLE],
        wrong_takes=player.cube_mistakes[CubeMistake.WRONG_TAKE],
        wrong_passes=player.cube_mistakes[CubeMistake.WRONG_PASS],
        match_chances_lost=player.match_chances_lost,
        luck=player.luck,
        result=player.result,
        luck_adjusted_result=player.luck_adjusted_result,
    )

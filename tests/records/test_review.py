"""ReviewRecord: through the API with the real AI, and its pacing with answers that we control."""

import asyncio

import pytest

from engine_service.api.refusals import Refusal
from engine_service.api.review import review_record
from engine_service.jobs.contract import Failure, Trouble
from engine_service.jobs.kinds import Analysis, Candidate, CubeEquities
from rollwright import BackgammonOptions, GameRecord, Move, Record, TandemOptions, Turn
from rollwright.v1.ai_pb2 import Grade, ReviewRecordRequest
from tests.support.calls import refused
from tests.support.records import MATCH, recorded


def review(client, record, level=5):
    *responses, last = client.review_record(record, level=level)
    assert {response.total_verdicts for response in [*responses, last]} == {len(responses)}
    return [response.verdict for response in responses], last.summary


def test_every_decision_of_a_match_has_a_verdict_in_order(client):
    verdicts, summary = review(client, client.read_record(MATCH.encode()).record)
    assert [(v.turn_index, v.played.move.notation) for v in verdicts if not v.game_index] == [
        (0, "8/5 6/5"),
        (1, "roll"),
        (1, "24/18 13/11"),
        (2, "roll"),
        (2, "13/7* 8/7"),
        (3, "roll"),
        (3, "pass"),
        (4, "double"),
        (5, "drop"),
    ]
    assert [v.played.move.notation for v in verdicts if v.game_index == 2] == [
        "8/4 6/4",
        "24/20 13/10",
    ]
    for verdict in verdicts:
        assert verdict.loss == pytest.approx(verdict.best.equity - verdict.played.equity)
        assert verdict.HasField("luck") == bool(verdict.game.dice) != verdict.HasField("cube")
        assert verdict.forced == (verdict.played.move.notation == "pass")
    assert [player.name for player in summary.players] == ["Ann", "Bob"]


def test_a_good_roll_is_lucky_and_a_wild_play_is_a_blunder(client):
    turns = [
        Turn(player=0, dice=[3, 1], move=Move(notation="8/5 6/5")),
        Turn(player=1, dice=[6, 1], move=Move(notation="8/2 6/5")),
    ]
    record = Record(backgammon=BackgammonOptions(gammons=True), games=[GameRecord(turns=turns)])
    (good, wild), summary = review(client, record, level=7)
    assert (good.grade, good.loss, good.luck > 0.05) == (Grade.GRADE_GOOD, 0, True)
    assert (wild.grade, wild.best.move.notation) == (Grade.GRADE_BLUNDER, "13/7 8/7")
    assert [(p.decisions, p.blunders, p.error_rate) for p in summary.players] == [
        (1, 0, 0),
        (1, 1, wild.loss),
    ]


def test_tandem_is_reviewed_in_win_chances(client):
    record, _ = recorded(client, 2, tandem=TandemOptions(players=3, max_turns=400), resigning=0.04)
    verdicts, summary = review(client, record)
    plays = [index for index, turn in enumerate(record.games[0].turns) if turn.move.dice]
    assert [verdict.turn_index for verdict in verdicts] == plays
    for verdict in verdicts:
        best, played = (c.win_probabilities[verdict.player] for c in (verdict.best, verdict.played))
        assert verdict.loss == pytest.approx(best - played, abs=1e-4)
    for player, figures in enumerate(summary.players):
        own = [verdict for verdict in verdicts if verdict.player == player]
        assert figures.total_loss == pytest.approx(sum(verdict.loss for verdict in own))
        assert figures.luck == pytest.approx(sum(verdict.luck for verdict in own))
    assert sum(figures.total_loss for figures in summary.players) > 0


def test_a_verdict_names_the_turn_as_the_caller_numbered_it(client):
    record, _ = recorded(client, 3, backgammon=BackgammonOptions(cube=True), resigning=0.1)
    verdicts, _ = review(client, record)
    turns = record.games[0].turns
    assert "roll" in [turn.move.notation for turn in turns]
    for verdict in verdicts:
        named = turns[verdict.turn_index].move
        assert named.notation == verdict.played.move.notation or (
            verdict.played.move.notation == "roll" and named.dice
        )


def test_a_judge_that_errs_on_purpose_is_refused(client):
    with refused("INVALID_REQUEST", "5 to 8"):
        review(client, client.read_record(MATCH.encode()).record, level=4)


class Workers:
    """Answers each question with its played move, at a loss, after any `troubles`."""

    def __init__(self, *troubles, loss=0.0, cube=None):
        self.troubles, self.loss, self.cube = list(troubles), loss, cube
        self.asked = self.waiting = 0
        self.open = asyncio.Event()
        self.open.set()

    async def ask(self, questions, *, bulk=False):
        assert bulk
        self.asked += len(questions)
        self.waiting += 1
        try:
            await self.open.wait()
        finally:
            self.waiting -= 1
        answers = [self._answer(question) for question in questions]
        if self.troubles:
            answers[-1] = Failure(self.troubles.pop(), "as arranged", retry_after=0.01)
        return answers

    def _answer(self, question):
        (move,) = question.moves
        best, played = (Candidate(move, (0.5, 0.5), value) for value in (self.loss, 0))
        return Analysis((best,), (played,), self.cube, cut_short=move == "24/13")


def shuffling(games):
    """Many short money games, of three decisions each."""
    turns = [
        Turn(player=0, dice=[3, 1], move=Move(notation="8/5 6/5")),
        Turn(player=1, dice=[6, 5], move=Move(notation="24/13")),
    ]
    record = Record(
        backgammon=BackgammonOptions(cube=True), games=[GameRecord(turns=turns)] * games
    )
    return ReviewRecordRequest(record=record)


async def responses(request, workers):
    return [response async for response in review_record(request, workers)]


@pytest.mark.parametrize(
    ("loss", "grade"), [(0.039, "GOOD"), (0.04, "DOUBTFUL"), (0.08, "ERROR"), (0.16, "BLUNDER")]
)
async def test_grades_start_at_their_stated_losses(loss, grade):
    first, *_ = await responses(shuffling(1), Workers(loss=loss))
    assert Grade.Name(first.verdict.grade) == f"GRADE_{grade}"


@pytest.mark.parametrize(("double_take", "decisions"), [(0.4, 2), (0.3, 1)])
async def test_not_doubling_counts_as_a_decision_only_when_it_is_close(double_take, decisions):
    cube = CubeEquities(0.5, double_take, 1.0)
    *_, last = await responses(shuffling(1), Workers(cube=cube))
    assert last.summary.players[1].decisions == decisions


async def test_a_verdict_says_if_its_search_was_cut_short():
    *verdicts, _ = await responses(shuffling(1), Workers())
    assert [one.verdict.cut_short for one in verdicts] == [False, False, True]


async def test_a_full_queue_is_waited_out_and_only_the_refused_questions_are_asked_again():
    workers = Workers(*[Trouble.QUEUE_FULL] * 3)
    *verdicts, _ = await responses(shuffling(20), workers)
    assert [one.verdict.game_index for one in verdicts] == sorted([*range(20)] * 3)
    assert workers.asked == 63


async def test_any_other_trouble_ends_the_review_with_its_reason():
    with pytest.raises(Refusal) as caught:
        await responses(shuffling(20), Workers(Trouble.NO_WORKERS))
    assert caught.value.reason == "ERROR_REASON_NO_WORKERS"


async def test_a_review_asks_only_a_little_ahead_and_stops_when_it_is_cancelled():
    workers = Workers()
    workers.open.clear()
    task = asyncio.create_task(responses(shuffling(100), workers))
    for _ in range(2000):
        await asyncio.sleep(0)
    assert 0 < workers.asked <= 64
    assert workers.waiting > 1
    task.cancel()
    await asyncio.wait([task])
    assert workers.waiting == 0

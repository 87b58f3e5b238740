"""ReviewRecord: through the API with the real AI, and its counting with answers that we control."""

from statistics import fmean

import pytest

from engine_service.api.refusals import Refusal
from engine_service.api.review import review_record
from engine_service.jobs.contract import Trouble
from rollwright import BackgammonOptions, GameRecord, Move, Record, TandemOptions, TimeControl, Turn
from rollwright.v1.ai_pb2 import CubeMistake, Grade, ReviewRecordRequest
from rollwright_core.questions import Analysis, Candidate, CubeEquities
from tests.support.calls import refused
from tests.support.judges import Judges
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


def money_game(*turns, position=""):
    """Each turn is its player, its dice and its notation."""
    played = [Turn(player=p, dice=dice, move=Move(notation=said)) for p, dice, said in turns]
    game = GameRecord(position=position, turns=played)
    return Record(backgammon=BackgammonOptions(cube=True), games=[game])


def test_pr_is_500_times_the_loss_of_each_counted_decision(client):
    verdicts, summary = review(client, client.read_record(MATCH.encode()).record)
    for player, figures in enumerate(summary.players):
        own = [verdict for verdict in verdicts if verdict.player == player and verdict.counted]
        cube = [verdict.loss for verdict in own if verdict.HasField("cube")]
        plays = [verdict.loss for verdict in own if not verdict.HasField("cube")]
        assert (figures.checker_decisions, figures.cube_decisions) == (len(plays), len(cube))
        assert figures.checker_pr == pytest.approx(500 * fmean(plays))
        assert figures.cube_pr == pytest.approx(500 * fmean(cube))
        assert figures.pr == pytest.approx(500 * fmean(plays + cube))
        assert figures.match_chances_lost == pytest.approx(sum(v.match_chances_lost for v in own))
    assert not any(verdict.counted for verdict in verdicts if verdict.forced)


def test_at_double_match_point_match_chances_are_win_chances(client):
    record = money_game((0, (3, 1), "8/5 6/5"), (1, (6, 1), "8/2 6/5"))
    record.backgammon.CopyFrom(BackgammonOptions(match_length=1))
    (_, wild), _ = review(client, record)
    lost = wild.best.win_probabilities[1] - wild.played.win_probabilities[1]
    assert wild.match_chances_lost == pytest.approx(lost, abs=1e-6)


EVEN = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10"
LONG_LEAD = "XGID=---BBCB------------ccccc--:0:0:1:00:0:0:0:0:10"


@pytest.mark.parametrize(
    ("position", "turns", "mistakes"),
    [
        (EVEN, [(0, (), "double"), (1, (), "drop")], ["WRONG_DOUBLE", "WRONG_PASS"]),
        (LONG_LEAD, [(0, (), "double"), (1, (), "take")], ["UNSPECIFIED", "WRONG_TAKE"]),
        (
            "XGID=--A--A------------------a-:0:0:1:00:0:0:0:0:10",
            [(0, (6, 5), "5/off 2/off")],
            ["MISSED_DOUBLE", "UNSPECIFIED"],
        ),
    ],
)
def test_cube_mistakes_are_named_and_counted(client, position, turns, mistakes):
    verdicts, summary = review(client, money_game(*turns, position=position))
    named = [CubeMistake.Name(verdict.cube_mistake) for verdict in verdicts]
    assert named == [f"CUBE_MISTAKE_{mistake}" for mistake in mistakes]
    doubler, taker = summary.players
    counts = doubler.missed_doubles, doubler.wrong_doubles, taker.wrong_takes, taker.wrong_passes
    kinds = "MISSED_DOUBLE", "WRONG_DOUBLE", "WRONG_TAKE", "WRONG_PASS"
    assert counts == tuple(mistakes.count(kind) for kind in kinds)
    assert not doubler.HasField("match_chances_lost")


def test_answers_to_resignations_are_no_decisions(client):
    plays = [(0, (3, 1), "8/5 6/5"), (1, (6, 1), "8/2 6/5")]
    offers = [(0, (), "resign backgammon"), (1, (), "decline")] * 10
    verdicts, pestered = review(client, money_game(*plays, *offers))
    assert [verdict.counted for verdict in verdicts[-10:]] == [False] * 10
    assert pestered == review(client, money_game(*plays))[1]


def test_an_offer_that_may_have_been_withdrawn_is_not_the_other_players_mistake(client):
    turns = (0, (3, 1), "8/5 6/5"), (0, (), "resign backgammon"), (1, (), "decline")
    record = money_game(*turns)
    record.clock.CopyFrom(TimeControl(reserve_ms=60_000))
    for turn in record.games[0].turns:
        turn.move.elapsed_ms = 0
    assert [verdict.played.move.notation for verdict in review(client, record)[0]] == ["8/5 6/5"]


def test_a_result_that_was_all_luck_leaves_the_equity_that_there_was_before(client):
    last_roll = "XGID=--A--A------------------a-:1:1:1:00:0:0:0:0:1"
    _, summary = review(client, money_game((0, (6, 5), "5/off 2/off"), position=last_roll))
    assert [player.result for player in summary.players] == [2, -2]
    adjusted = [player.luck_adjusted_result for player in summary.players]
    assert adjusted == pytest.approx([4 / 36, -4 / 36], abs=1e-6)


def test_a_roll_that_is_resigned_at_still_counts_as_luck(client):
    last_roll = "XGID=--A--A------------------a-:0:0:1:00:2:2:0:3:10"
    record = money_game((0, (2, 1), "resign"), (1, (), "accept"), position=last_roll)
    record.backgammon.Clear()
    _, summary = review(client, record)
    assert summary.players[0].result == 0
    assert summary.players[0].luck_adjusted_result == pytest.approx(19 / 36, abs=1e-6)


ILLEGAL = """\
 7 point match

 Game 1
 Ann : 0                         Bob : 5
  1) 31: 8/4 6/5                 42: 8/4 6/4
  2)  Doubles => 2                Takes
  3) 61:                          Doubles => 4
  4)  Takes                      52: 13/8 13/11
      Wins 4 points
"""
"""Ann plays a 4 for a 3 and then nothing at all, and Bob turns a dead cube."""


def test_illegal_moves_have_no_verdict_and_the_review_goes_on(client):
    read = client.read_record(ILLEGAL.encode(), allow_illegal_plays=True)
    verdicts, summary = review(client, read.record)
    assert len(read.warnings) == 3
    assert [(verdict.player, verdict.played.move.notation) for verdict in verdicts] == [
        (1, "roll"),
        (1, "8/4 6/4"),
        (0, "double"),
        (1, "take"),
        (1, "13/11 13/8"),
    ]
    assert summary.players[0].checker_decisions == 0


@pytest.mark.parametrize("ending", ["forfeit", "timeout"])
@pytest.mark.parametrize(
    "options",
    [{"backgammon": BackgammonOptions(match_length=3)}, {"tandem": TandemOptions(players=2)}],
    ids=["backgammon", "tandem"],
)
def test_a_game_given_up_is_reviewed_as_far_as_it_went_and_has_no_result(client, options, ending):
    start = client.new_game(seed=1, clock=TimeControl(reserve_ms=1000), **options).game
    play = client.legal_moves(start.state).moves[0]
    play.elapsed_ms = 10
    last = Move(notation=ending, elapsed_ms=5000 if ending == "timeout" else 10)
    record = client.apply_moves(start.state, [play, last]).record
    verdicts, summary = review(client, record)
    assert [verdict.played.move.notation for verdict in verdicts] == [play.notation]
    assert not any(player.HasField("result") for player in summary.players)


def test_with_three_at_tandem_the_review_goes_on_past_a_forfeit(client):
    start = game = client.new_game(seed=1, tandem=TandemOptions(players=3)).game
    moves = [Move(notation="forfeit", player=game.player)]
    game = client.apply_move(game.state, moves[0]).game
    moves.append(client.legal_moves(game.state).moves[0])
    (verdict,), _ = review(client, client.apply_moves(start.state, moves).record)
    assert (verdict.player, verdict.counted) == (game.player, True)


def test_a_judge_that_errs_on_purpose_is_refused(client):
    with refused("INVALID_REQUEST", "5 to 8"):
        review(client, client.read_record(MATCH.encode()).record, level=4)


def judges(*troubles, needs_overtime=0, loss=0.0, cube=None):
    """They find that each move played has this loss."""

    def answer(question):
        (move,) = question.moves
        best, played = (Candidate(move, (0.5, 0.5), value) for value in (loss, 0))
        at_cube = cube if move == "roll" else None
        if move == "24/13" and question.overtime < needs_overtime:
            return Analysis((played,), (played,), cut_short=True)
        return Analysis((best,), (played,), at_cube)

    return Judges(answer, *troubles)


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
    first, *_ = await responses(shuffling(1), judges(loss=loss))
    assert Grade.Name(first.verdict.grade) == f"GRADE_{grade}"


@pytest.mark.parametrize(("double_take", "decisions"), [(0.4, 2), (0.3, 1)])
async def test_not_doubling_counts_as_a_decision_only_when_it_is_close(double_take, decisions):
    cube = CubeEquities(0.5, double_take, 1.0)
    *_, last = await responses(shuffling(1), judges(cube=cube))
    assert last.summary.players[1].decisions == decisions


async def test_a_review_on_slow_workers_has_the_same_figures():
    usual = await responses(shuffling(3), judges())
    assert await responses(shuffling(3), judges(needs_overtime=20)) == usual


async def test_a_search_that_no_worker_can_finish_ends_the_review():
    with pytest.raises(Refusal, match="too slow"):
        await responses(shuffling(1), judges(needs_overtime=3600))


async def test_trouble_with_the_workers_ends_the_review_with_its_reason():
    with pytest.raises(Refusal) as caught:
        await responses(shuffling(20), judges(Trouble.JOB_FAILED))
    assert caught.value.reason == "ERROR_REASON_JOB_FAILED"

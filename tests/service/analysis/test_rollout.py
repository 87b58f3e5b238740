"""A rollout's slices, sums and early stopping, with trials that we control."""

import math
import random
import statistics

import pytest

from engine_service.api.refusals import Refusal
from engine_service.api.rollouts import play_out
from rollwright_core.analysis.grades import Grade
from rollwright_core.analysis.rollout import Rollout, RolloutSettings
from rollwright_core.games.backgammon.game import Backgammon
from rollwright_core.questions import Analyse, Analysis, Candidate, CubeEquities, Trial, Trials
from tests.support.judges import Judges

GAME = Backgammon()
BEFORE_THE_ROLL = GAME.parse_position("XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:3:0:10")
ROLLED = GAME.roll(BEFORE_THE_ROLL, (3, 1))
PLAYS = {"8/5 6/5": 0.2, "24/20": 0.199, "13/9": 0.17, "8/4": -0.3}


def trial(move, mean, seed, number):
    """Most of its noise comes of the dice, which all moves share."""
    if move == "drop":
        return Trial(mean, (1.0, 0.0), (0.0, 0.0), (0.0, 0.0))
    shared = random.Random(f"{seed} {number}").gauss(0, 0.5)
    value = mean + shared + random.Random(f"{seed} {number} {move}").gauss(0, 0.05)
    return Trial(value, (0.5 + value / 2, 0.5 - value / 2), (0.1, -0.001), (0.2, 0.0))


def judges(means, *, most=None, cube=None, **options):
    """They finish `most` trials of a slice at most."""

    def answer(question):
        if isinstance(question, Analyse):
            candidates = [Candidate(move, (0.5, 0.5), mean) for move, mean in means.items()]
            return Analysis(tuple(candidates[: question.max_candidates]), cube=cube)
        numbers = range(question.first, question.first + question.count)[:most]
        by_move = [[trial(m, means[m], question.seed, n) for n in numbers] for m in question.moves]
        return Trials(by_move, cut_short=len(numbers) < question.count)

    return Judges(answer, **{"seconds": 1e-5} | options)


async def progress(workers, state=ROLLED, moves=PLAYS, **settings):
    named = [GAME.parse_move(state, move) for move in moves]
    rollout = Rollout(GAME, state, named, RolloutSettings(**settings))
    return [each async for each in play_out(workers, rollout)]


def by_move(report):
    return {each.candidate.notation: each for each in report.candidates}


async def test_the_result_is_the_mean_of_the_trials_with_its_standard_error():
    first, *_, last = await progress(judges(PLAYS), trials=100, seed=3, stop_early=False)
    assert 2 <= first.trials < last.trials == 100
    for move, found in by_move(last).items():
        values = [trial(move, PLAYS[move], 3, number).value for number in range(100)]
        assert found.candidate.value == pytest.approx(statistics.fmean(values))
        assert found.standard_error == pytest.approx(statistics.stdev(values) / math.sqrt(100))
        assert found.trials == 100


async def test_chances_stay_within_their_bounds():
    *_, last = await progress(judges({"8/4": 1.5}), moves=["8/4"], trials=36)
    candidate = last.candidates[0].candidate
    assert candidate.win_probabilities == (1, 0)
    assert candidate.gammon_probabilities == pytest.approx((0.1, 0))
    assert candidate.backgammon_probabilities == pytest.approx((0.1, 0))


@pytest.mark.parametrize(
    "options", [{"workers": 7}, {"seconds": 1e-7}, {"seconds": 1.0, "workers": 3}, {"most": 2}]
)
async def test_the_result_is_the_same_however_the_work_is_cut(options):
    *_, usual = await progress(judges(PLAYS), trials=250)
    *_, other = await progress(judges(PLAYS, **options), trials=250)
    assert other == usual


async def test_moves_stop_once_they_are_clearly_beaten_on_the_same_dice():
    workers = judges(PLAYS)
    *_, last = await progress(workers, trials=648)
    trials = {move: found.trials for move, found in by_move(last).items()}
    # Each move's own error is too large to tell 13/9 from the best.
    assert by_move(last)["13/9"].standard_error > 0.03
    assert trials["8/4"] == 72 <= trials["13/9"] < 200
    assert trials["8/5 6/5"] == trials["24/20"] == 648
    assert sum(question.count for question in workers.asked if "8/4" in question.moves) < 200


async def test_of_two_equal_moves_neither_is_often_stopped():
    equal = {"24/20": 0.0, "13/9": 0.0}
    results = [(await progress(judges(equal), moves=equal, seed=seed))[-1] for seed in range(20)]
    assert sum(each.trials < 648 for result in results for each in result.candidates) <= 1


@pytest.mark.parametrize("trials", [2, 3, 10])
async def test_a_few_trials_seldom_call_a_good_move_a_mistake(trials):
    equal = dict.fromkeys(PLAYS, 0.0)
    grades = []
    for seed in range(50):
        *_, last = await progress(judges(equal), trials=trials, seed=seed)
        grades += [each.grade for each in last.candidates[1:]]
    assert grades.count(Grade.UNCLEAR) > 120
    assert max(grades) <= Grade.GOOD


async def test_enough_trials_grade_every_move():
    means = {"8/5 6/5": 0.2, "24/20": 0.19, "13/9": 0.08, "8/4": -0.3}
    *_, last = await progress(judges(means), trials=360)
    grades = [each.grade.name for each in last.candidates]
    assert grades == ["GOOD", "GOOD", "ERROR", "BLUNDER"]


async def test_with_no_moves_named_the_close_ones_are_rolled_out():
    *_, last = await progress(judges(PLAYS), moves=(), trials=4)
    assert set(by_move(last)) == {"8/5 6/5", "24/20", "13/9"}


async def test_two_spellings_of_a_play_are_one_candidate():
    means = {"8/4": 0.0, "13/9": 1.0}
    *_, last = await progress(judges(means), moves=["8/5/4", "13/9", "8/7/4"], trials=4)
    assert (len(last.candidates), last.named) == (2, [1, 0, 1])


@pytest.mark.parametrize(("take", "value_of"), [(0.7, "take"), (1.4, "drop"), (-0.4, "beaver")])
async def test_a_double_is_worth_the_opponents_best_answer(take, value_of):
    workers = judges(
        {"roll": 0.5, "take": take, "drop": 1.0}, cube=CubeEquities(0.5, take, 1.0, 2 * take)
    )
    *_, last = await progress(workers, BEFORE_THE_ROLL, ["roll"], trials=144)
    cube, found = last.cube.equities, by_move(last)
    assert cube.double_beaver == 2 * cube.double_take == pytest.approx(2 * take, abs=0.3)
    answers = {"take": cube.double_take, "drop": 1.0, "beaver": cube.double_beaver}
    assert found["double"].candidate.value == answers[value_of]
    assert last.candidates[last.named[0]] == found["roll"]
    assert found["roll"].trials == 144


async def test_near_the_cubes_limit_a_beaver_is_played_out_for_itself():
    means = {"roll": -0.2, "take": 0.3, "drop": -1.0, "beaver": 0.1}
    doubled = GAME.apply(BEFORE_THE_ROLL, GAME.parse_move(BEFORE_THE_ROLL, "double"))
    workers = judges(means, cube=CubeEquities(*means.values()))
    *_, last = await progress(workers, doubled, (), trials=144)
    assert list(by_move(last)) == ["take", "beaver", "drop"]


async def test_a_trial_that_no_worker_can_finish_ends_the_rollout():
    with pytest.raises(Refusal, match="too slow"):
        await progress(judges(PLAYS, most=0))

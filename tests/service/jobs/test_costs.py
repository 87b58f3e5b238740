import pytest

from engine_service.jobs.costs import Costs, expected_wait, patience
from rollwright_core.questions import Analyse, Choice, Choose

FULL = Choice((), depth=2)
CUT_SHORT = Choice((), depth=1, cut_short=True)


def test_each_kind_game_and_level_learns_its_own_cost():
    costs, question = Costs(), Choose("tandem", b"", 7)
    others = [Choose("backgammon", b"", 7), Choose("tandem", b"", 8)]
    others.append(Analyse("tandem", b"", 7, moves=("pass",)))
    before = [costs.estimate(other) for other in others]
    for _ in range(20):
        costs.learn(question, FULL, 0.2)
    assert costs.estimate(question) == pytest.approx(0.2, rel=0.05)
    assert [costs.estimate(other) for other in others] == before


def test_the_estimate_follows_a_machine_that_slows_down():
    costs, question = Costs(), Choose("tandem", b"", 7)
    for seconds in [0.01] * 1000 + [0.1] * 100:
        costs.learn(question, FULL, seconds)
    assert costs.estimate(question) == pytest.approx(0.1, rel=0.05)


def test_a_search_that_was_cut_short_can_only_raise_the_estimate():
    costs, question = Costs(), Choose("tandem", b"", 8)
    before = costs.estimate(question)
    costs.learn(question, CUT_SHORT, 0.01)
    assert costs.estimate(question) == before
    costs.learn(question, CUT_SHORT, 2.0)
    assert costs.estimate(question) > before


def test_a_quick_move_stays_quick_on_a_machine_that_keeps_it_waiting():
    costs, question = Costs(), Choose("tandem", b"", 5)
    for _ in range(200):
        costs.learn(question, Choice((), depth=0, cpu_seconds=0.0002), 0.05)
    assert costs.quick_cpu(question) == pytest.approx(0.0002, rel=0.05)
    assert costs.quick_cpu(Choose("tandem", b"", 7)) is None


def test_there_is_no_wait_while_a_worker_is_free():
    assert expected_wait(jobs_ahead=3, work_ahead=6.0, workers=4) == 0
    assert expected_wait(jobs_ahead=4, work_ahead=8.0, workers=4) == 0.5
    assert expected_wait(jobs_ahead=11, work_ahead=22.0, workers=4) == 4.0


def test_patience_is_half_the_spare_time_and_at_most_the_bound():
    assert patience(seconds_left=1.5, cost=0.5, max_queue_seconds=2) == 0.5
    assert patience(seconds_left=60, cost=0.5, max_queue_seconds=2) == 2
    assert patience(seconds_left=0.1, cost=0.5, max_queue_seconds=2) == 0

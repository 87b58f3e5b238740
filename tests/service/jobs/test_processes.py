from engine_service.jobs.processes import Restarts


def test_a_child_that_had_worked_is_replaced_at_once_and_one_that_had_not_ever_more_slowly(caplog):
    restarts, pauses = Restarts("A child"), []
    restarts.working()
    for _ in range(7):
        restarts.ended(-9)
        pauses.append(restarts.pause())
    assert pauses[0] == 0 < pauses[2] < pauses[3] < pauses[4] < pauses[6] <= 5
    assert restarts.false_starts == 6
    assert caplog.messages == ["A child ended with status -9; starting another"]
    restarts.working()
    assert restarts.false_starts == 0

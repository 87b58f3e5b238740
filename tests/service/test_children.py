import pytest

from engine_service.processes import children


async def test_a_child_that_had_worked_is_replaced_at_once_and_one_that_had_not_ever_more_slowly(
    caplog, monkeypatch
):
    statuses, pauses = [-9, *[None] * 5, 0, None], []

    async def run():
        return statuses.pop(0)

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(children.asyncio, "sleep", sleep)
    with pytest.raises(IndexError):
        await children.keep_running("A child", run)
    assert pauses == [0, 0.5, 1, 2, 4, 5, 0, 0.5]
    assert caplog.messages == [f"A child ended with status {n}; starting another" for n in (-9, 0)]

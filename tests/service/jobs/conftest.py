import pytest

from engine_service.jobs import celery, redis_address


@pytest.fixture(autouse=True)
def _slowness_is_no_fault(request, monkeypatch):
    """Outside the tests of faults, a carrier waits patiently for a held job and for Redis."""
    if not request.node.get_closest_marker("faults"):
        monkeypatch.setattr(celery, "LOST_SECONDS", 60)
        monkeypatch.setattr(redis_address, "TIMEOUT_SECONDS", 60)

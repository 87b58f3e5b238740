import pytest

from engine_service.jobs import broker, celery


@pytest.fixture(autouse=True)
def _slowness_is_no_fault(request, monkeypatch):
    """Outside the tests of faults, a carrier waits patiently for a held job and for Redis."""
    if not request.node.get_closest_marker("faults"):
        monkeypatch.setattr(celery, "LOST_SECONDS", 60)
        monkeypatch.setattr(broker, "TIMEOUT_SECONDS", 60)

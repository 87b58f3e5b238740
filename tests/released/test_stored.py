"""What users stored with any release still opens."""

import pytest

from harness.servers import running_server
from rollwright import Client
from tests.released.conftest import RELEASES, ROOT, unpack

pytestmark = [pytest.mark.released, pytest.mark.timeout(900)]


@pytest.fixture(scope="module", params=RELEASES)
def source(request, tmp_path_factory):
    return unpack(request.param, tmp_path_factory.mktemp("release"))


def test_the_golden_tests_still_open_every_token_and_record_that_the_release_had(source):
    stored = [file for file in source.glob("tests/golden/**/*.*") if file.suffix != ".py"]
    assert len(stored) > 10
    for file in stored:
        ours = (ROOT / file.relative_to(source)).read_bytes()
        assert ours.startswith(file.read_bytes()), file.name


def test_the_releases_weights_play(source):
    files = list(source.glob("ai_worker/**/*.weights"))
    assert len(files) == 2
    flags = [word for file in files for word in ("--weights", file)]
    with running_server(*flags) as server, Client(server.address, timeout=600) as client:
        assert client.choose_move("4HPwATDgc/ABMA", dice=(3, 1)).move.notation == "8/5 6/5"
        assert client.choose_move(client.new_game(tandem={}).game.state).candidates

"""Small helpers for tests that go through the API."""

from contextlib import contextmanager

import pytest

from harness.http import fetch as fetch
from harness.http import post as post
from rollwright import ErrorReason, Phase, RollwrightError

START = "4HPwATDgc/ABMA"


@contextmanager
def refused(reason, saying="", code="INVALID_ARGUMENT"):
    with pytest.raises(RollwrightError) as caught:
        yield caught
    error = caught.value
    assert (ErrorReason.Name(error.reason), error.code.name) == (f"ERROR_REASON_{reason}", code)
    assert saying in error.message


def play_out(client, game, level=5):
    """Let the AI take every seat."""
    while game.phase != Phase.PHASE_OVER:
        game = client.choose_move(game.state, level=level, apply=True, seed=game.turn).game
    return game

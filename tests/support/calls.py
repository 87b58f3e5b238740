"""Small helpers for tests that go through the API."""

import json
import urllib.error
import urllib.request
from contextlib import contextmanager
from typing import NamedTuple

import pytest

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


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def fetch(url, body=None, headers=None, method=None):
    request = urllib.request.Request(url, body, headers or {}, method=method)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        names = {name.lower(): value for name, value in response.headers.items()}
        return Reply(response.status, names, response.read())


def post(server, call, body, headers=None):
    """`call` is such as `EngineService/NewGame`; `body` is JSON's value, or bytes."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"content-type": "application/json", **(headers or {})}
    return fetch(f"{server.url}/rollwright.v1.{call}", data, headers)

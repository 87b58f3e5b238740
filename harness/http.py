"""Plain HTTP calls."""

import json
import urllib.error
import urllib.request
from typing import NamedTuple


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

"""GET /board.svg and /board.png: RenderBoard for a forum's `<img>` or a chat bot."""

import asyncio
import hashlib
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response

from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.render import draw
from engine_service.api.routes import ROUTES
from engine_service.jobs.contract import Trouble
from engine_service.server.exchange import Backend, Exchange
from rollwright.v1.engine_pb2 import RenderBoardRequest
from rollwright_core.games.errors import quoted

_DAY = 86_400
_MOST_WAITING = 32
_GNU_IDS = re.compile(r"[A-Za-z0-9+/ ]{14}(:[A-Za-z0-9+/ ]{12})?")
_DICE = re.compile(r"[0-9]([-, ]?[0-9])?")


class Pictures:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._converter = ThreadPoolExecutor(2, "pictures")
        self._waiting = 0

    async def respond(self, request: Request) -> Response:
        """Raises `Refusal`."""
        exchange = Exchange(self._backend, "http", ROUTES["RenderBoard"], request.headers, None)
        with exchange:
            exchange.authenticate()
            wanted, look = _read(request.query_params)
            svg = (await draw(wanted, exchange, **look)).encode()
            audience = "private" if self._backend.api_keys.needed else "public"
            headers = {
                "cache-control": f"{audience}, max-age={_DAY}",
                "etag": f'W/"{hashlib.sha256(svg).hexdigest()[:32]}"',
                "content-security-policy": "default-src 'none'",
                "x-content-type-options": "nosniff",
            }
            if headers["etag"] in request.headers.get("if-none-match", ""):
                return Response(None, 304, headers)
            if request.url.path.endswith(".svg"):
                return Response(svg, 200, headers, "image/svg+xml")
            return Response(await self._png(svg), 200, headers, "image/png")

    async def _png(self, svg: bytes) -> bytes:
        if self._waiting == _MOST_WAITING:
            raise Refusal(Trouble.QUEUE_FULL, "too many pictures are being drawn", retry_after=1)
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._converter, _convert, svg)
        finally:
            self._waiting -= 1


def _convert(svg: bytes) -> bytes:
    command = [sys.executable, "-P", "-m", "engine_service.server.png"]
    return subprocess.run(command, input=svg, stdout=subprocess.PIPE, check=True, timeout=60).stdout


def _read(query: QueryParams) -> tuple[RenderBoardRequest, dict[str, Any]]:
    if not (position := query.get("position")):
        raise bad_request("give a position, such as ?position=4HPwATDgc/ABMA", field="position")
    if _GNU_IDS.fullmatch(position):
        position = position.replace(" ", "+")  # People paste these into a URL as they are.
    if (dice := "".join(query.getlist("dice"))) and not _DICE.fullmatch(dice):
        raise bad_request(f"dice is a roll such as 31 or 3-1, not {quoted(dice)}", field="dice")
    request = RenderBoardRequest(
        state=position,
        dice=map(int, filter(str.isdigit, dice)),
        notation=query.get("move", ""),
        viewpoint=_number(query, "viewpoint"),
    )
    look = {"theme": query.get("theme") or None, "width": _number(query, "width")}
    return request, {name: value for name, value in look.items() if value is not None}


def _number(query: QueryParams, name: str) -> int | None:
    if (text := query.get(name)) and not re.fullmatch("-?[0-9]{1,9}", text):
        raise bad_request(f"{name} is a whole number, not {quoted(text)}", field=name)
    return int(text) if text else None

"""What the HTTP port serves to a GET: the board, pictures, health checks and the API's schema."""

from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount
from starlette.routing import Route as Page
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from engine_service.api.refusals import Refusal
from engine_service.api.routes import AI_SERVICE
from engine_service.server.connect_transport import error_response
from engine_service.server.exchange import Backend
from engine_service.server.health import Health
from engine_service.server.pictures import Pictures

_HERE = Path(__file__).parent
_STATUSES = {
    "UNAUTHENTICATED": HTTPStatus.UNAUTHORIZED,
    "RESOURCE_EXHAUSTED": HTTPStatus.TOO_MANY_REQUESTS,
    "INTERNAL": HTTPStatus.INTERNAL_SERVER_ERROR,
}
_BOARD_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    # A page kept from before an upgrade would not match its scripts.
    "cache-control": "no-cache",
}


class _Board(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_BOARD_HEADERS)
        if path == "elements.js":
            # Any page may load it, so that one which may not call can be told why.
            response.headers["access-control-allow-origin"] = "*"
        return response


def pages_app(backend: Backend, health: Health) -> ASGIApp:
    pictures = Pictures(backend)

    async def picture(request: Request) -> Response:
        try:
            return await pictures.respond(request)
        except Refusal as refusal:
            status = _STATUSES.get(refusal.status, HTTPStatus.BAD_REQUEST)
            return error_response(refusal, status, refusal.status.lower())

    async def check(request: Request) -> Response:
        trouble = health.trouble(AI_SERVICE if request.url.path.endswith("/ai") else "")
        return PlainTextResponse(f"{trouble or 'ok'}\n", 503 if trouble else 200)

    async def description(request: Request) -> Response:
        return FileResponse(_HERE / "openapi.json")

    pages = [
        Page("/healthz", check),
        Page("/healthz/ai", check),
        Page("/board.svg", picture),
        Page("/board.png", picture),
        Page("/openapi.json", description),
        Mount("/", _Board(directory=_HERE / "static", html=True, check_dir=False)),
    ]
    return GZipMiddleware(Starlette(routes=pages))

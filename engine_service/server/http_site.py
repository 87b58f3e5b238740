"""All that the HTTP port serves: the API, its description, health checks and the board."""

from base64 import b64encode
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount
from starlette.routing import Route as Page
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.routes import AI_SERVICE, ROUTES
from engine_service.games.errors import quoted
from engine_service.server.connect_transport import ConnectApp, refusal_headers
from engine_service.server.dispatch import REASON_HEADER, REQUEST_ID_HEADER, Backend, too_large
from engine_service.server.health import Health

_HERE = Path(__file__).parent
_ROUTES = {route.path: route for route in ROUTES}
_UNARY_TYPES = ("application/json", "application/proto")
_STREAM_TYPES = ("application/connect+json", "application/connect+proto")
_BOARD_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    # A page kept from before an upgrade would not match its scripts.
    "cache-control": "no-cache",
}


def http_site(backend: Backend, health: Health, cors_origins: Sequence[str]) -> ASGIApp:
    api, pages = ConnectApp(backend), _pages(health)

    async def site(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "POST" and scope["path"] not in _ROUTES:
            await pages(scope, receive, send)
        elif refused := _refuse_early(scope):
            await refused(scope, receive, send)
        else:
            await api(scope, receive, send)

    if not cors_origins:
        return site
    return CORSMiddleware(
        site,
        allow_origins=cors_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=[REASON_HEADER, REQUEST_ID_HEADER, "retry-after"],
        max_age=7200,
    )


def _refuse_early(scope: Scope) -> Response | None:
    """Explain the mistakes that the Connect library answers with an empty body."""
    route = _ROUTES.get(scope["path"])
    if not route:
        refusal = bad_request(f"there is no call {quoted(scope['path'], 80)}: see /openapi.json")
        return _error(refusal, HTTPStatus.NOT_FOUND, code="unimplemented")
    if scope["method"] != "POST":
        refusal = bad_request(f"calls are made with POST, not {scope['method']}")
        return _error(refusal, HTTPStatus.METHOD_NOT_ALLOWED, allow="POST")
    headers = Headers(scope=scope)
    kind = headers.get("content-type", "").partition(";")[0].strip().lower()
    wanted = _STREAM_TYPES if route.streams else _UNARY_TYPES
    if kind not in wanted:
        refusal = bad_request(f"content-type must be {' or '.join(wanted)}, not {quoted(kind)}")
        return _error(refusal, HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    size = int(headers.get("content-length", 0))
    if size > route.max_bytes:
        return _error(too_large(route, size), HTTPStatus.BAD_REQUEST)
    if not all(name.isascii() and value.isascii() for name, value in scope["headers"]):
        # Browsers send what other sites on this host left in cookies; we read no such header.
        scope["headers"] = [h for h in scope["headers"] if h[0].isascii() and h[1].isascii()]
    return None


def _error(
    refusal: Refusal, status: HTTPStatus, code: str = "invalid_argument", **headers: str
) -> Response:
    details = [
        {
            "type": detail.DESCRIPTOR.full_name,
            "value": b64encode(detail.SerializeToString()).decode().rstrip("="),
        }
        for detail in refusal.details()
    ]
    body = {"code": code, "message": refusal.message, "details": details}
    return JSONResponse(body, status, refusal_headers(refusal) | headers)


class _Board(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_BOARD_HEADERS)
        return response


def _pages(health: Health) -> ASGIApp:
    async def check(request: Request) -> Response:
        trouble = health.trouble(AI_SERVICE if request.url.path.endswith("/ai") else "")
        return PlainTextResponse(f"{trouble or 'ok'}\n", 503 if trouble else 200)

    async def description(request: Request) -> Response:
        return FileResponse(_HERE / "openapi.json")

    pages = [
        Page("/healthz", check),
        Page("/healthz/ai", check),
        Page("/openapi.json", description),
        Mount("/", _Board(directory=_HERE / "static", html=True, check_dir=False)),
    ]
    return GZipMiddleware(Starlette(routes=pages))

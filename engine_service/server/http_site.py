"""All that the HTTP port serves: the API, its description, health checks and the board."""

import asyncio
import gzip
from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from pathlib import Path

from google.protobuf.json_format import MessageToDict
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount
from starlette.routing import Route as Page
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine_service.api.limits import MAX_REQUEST_BYTES
from engine_service.api.refusals import Refusal, bad_request
from engine_service.api.routes import AI_SERVICE, ROUTES
from engine_service.server import grpc_web_text
from engine_service.server.connect_transport import (
    GRPC_WEB,
    ConnectApp,
    as_declared,
    as_one_json_reply,
    refusal_headers,
)
from engine_service.server.exchange import REASON_HEADER, REQUEST_ID_HEADER, Backend
from engine_service.server.health import Health
from engine_service.server.pictures import Pictures
from rollwright_core.games.errors import quoted

_HERE = Path(__file__).parent
_ROUTES = {route.path: route for route in ROUTES.values()}
_GRPC_WEB_HEADERS = ("grpc-status", "grpc-message", "grpc-status-details-bin")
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


def http_site(backend: Backend, health: Health, cors_origins: Sequence[str]) -> ASGIApp:
    api, pages = ConnectApp(backend, as_declared), _pages(backend, health)
    grpc_web = dict.fromkeys((GRPC_WEB, f"{GRPC_WEB}+proto", f"{GRPC_WEB}+json"), api)
    grpc_web_as_text = dict.fromkeys(grpc_web_text.TYPES, partial(grpc_web_text.serve_text, api))
    unary: dict[str, ASGIApp] = {"application/json": api, "application/proto": api}
    unary_connect = set(unary)
    streaming: dict[str, ASGIApp] = {
        "application/json": ConnectApp(backend, as_one_json_reply),
        "application/connect+json": api,
        "application/connect+proto": api,
    }
    for apps in (unary, streaming):
        apps.update(grpc_web, **grpc_web_as_text)

    def app_for(scope: Scope) -> ASGIApp:
        """Also explains the mistakes that the Connect library answers with an empty body."""
        route = _ROUTES.get(scope["path"])
        if not route and scope["method"] != "POST":
            return pages
        if not route:
            refusal = bad_request(
                f"there is no call {quoted(scope['path'], 80)}: see /openapi.json"
            )
            return _error(refusal, HTTPStatus.NOT_FOUND, code="unimplemented")
        if scope["method"] != "POST":
            refusal = bad_request(f"calls are made with POST, not {scope['method']}")
            return _error(refusal, HTTPStatus.METHOD_NOT_ALLOWED, allow="POST")
        if not all(name.isascii() and value.isascii() for name, value in scope["headers"]):
            # Browsers send what other sites on this host left in cookies; we read no such header.
            scope["headers"] = [h for h in scope["headers"] if h[0].isascii() and h[1].isascii()]
        headers = MutableHeaders(scope=scope)
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        apps = streaming if route.streams else unary
        if kind not in apps:
            wanted = ", ".join(name for name in apps if not name.startswith(GRPC_WEB))
            refusal = bad_request(
                f"content-type must be {wanted} or gRPC-Web's, not {quoted(kind)}"
            )
            return _error(refusal, HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
        headers["content-type"] = kind
        if kind in unary_connect and route.max_bytes > MAX_REQUEST_BYTES:
            return partial(_zip_in_a_thread, apps[kind])
        return apps[kind]

    async def site(scope: Scope, receive: Receive, send: Send) -> None:
        await app_for(scope)(scope, receive, send)

    if not cors_origins:
        return site
    return CORSMiddleware(
        site,
        allow_origins=cors_origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=[REASON_HEADER, REQUEST_ID_HEADER, "retry-after", *_GRPC_WEB_HEADERS],
        max_age=7200,
    )


async def _zip_in_a_thread(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Connect would compress a long record's reply on the event loop, while other calls wait."""
    headers = MutableHeaders(scope=scope)
    if "gzip" not in headers.get("accept-encoding", "").replace(",", " ").split():
        await app(scope, receive, send)
        return
    del headers["accept-encoding"]

    async def send_zipped(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["content-encoding"] = "gzip"
        else:
            message["body"] = await asyncio.to_thread(gzip.compress, message["body"], 1)
        await send(message)

    await app(scope, receive, send_zipped)


def _error(
    refusal: Refusal, status: HTTPStatus, code: str = "invalid_argument", **headers: str
) -> Response:
    details = [
        {
            "type": detail.DESCRIPTOR.full_name,
            "value": b64encode(detail.SerializeToString()).decode().rstrip("="),
            "debug": MessageToDict(detail),
        }
        for detail in refusal.details()
    ]
    body = {"code": code, "message": refusal.message, "details": details}
    return JSONResponse(body, status, refusal_headers(refusal) | headers)


class _Board(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_BOARD_HEADERS)
        if path == "elements.js":
            # Any page may load it, so that one which may not call can be told why.
            response.headers["access-control-allow-origin"] = "*"
        return response


def _pages(backend: Backend, health: Health) -> ASGIApp:
    pictures = Pictures(backend)

    async def picture(request: Request) -> Response:
        try:
            return await pictures.respond(request)
        except Refusal as refusal:
            status = _STATUSES.get(refusal.status, HTTPStatus.BAD_REQUEST)
            return _error(refusal, status, refusal.status.lower())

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

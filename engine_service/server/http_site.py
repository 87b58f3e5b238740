"""Hands each request on the HTTP port to the protocol that it speaks, or to the pages."""

import asyncio
import gzip
from collections.abc import Sequence
from functools import partial
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine_service.api.limits import MAX_REQUEST_BYTES
from engine_service.api.refusals import bad_request
from engine_service.api.routes import ROUTES
from engine_service.server import grpc_web_text
from engine_service.server.connect_transport import (
    GRPC_WEB,
    ConnectApp,
    as_declared,
    as_one_json_reply,
    error_response,
)
from engine_service.server.exchange import REASON_HEADER, REQUEST_ID_HEADER, Backend
from engine_service.server.health import Health
from engine_service.server.pages import pages_app
from rollwright_core.games.errors import quoted

_ROUTES = {route.path: route for route in ROUTES.values()}
_GRPC_WEB_HEADERS = ("grpc-status", "grpc-message", "grpc-status-details-bin")


def http_site(backend: Backend, health: Health, cors_origins: Sequence[str]) -> ASGIApp:
    api, pages = ConnectApp(backend, as_declared), pages_app(backend, health)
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
            return error_response(refusal, HTTPStatus.NOT_FOUND, code="unimplemented")
        if scope["method"] != "POST":
            refusal = bad_request(f"calls are made with POST, not {scope['method']}")
            return error_response(refusal, HTTPStatus.METHOD_NOT_ALLOWED, allow="POST")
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
            return error_response(refusal, HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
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

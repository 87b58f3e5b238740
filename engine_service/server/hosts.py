"""Refuses HTTP under a stranger's name, which a web page can point at us by DNS rebinding."""

import re
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from engine_service.server.ports import is_loopback
from engine_service.server.settings import Settings

_PORT = re.compile(r":[0-9]*$")
_REFUSAL = {
    "code": "permission_denied",
    "message": "this server does not answer under that Host: see --allowed-hosts",
}


def only_for_known_hosts(app: ASGIApp, settings: Settings) -> ASGIApp:
    allowed = settings.allowed_hosts
    # A page has no API key, and a server open to the network has names that we cannot know.
    exposed = is_loopback(settings.host) and not (settings.api_keys or settings.api_keys_file)
    if "*" in allowed or not (allowed or exposed):
        return app

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        # Every browser sends the header. Health checks may not.
        host = Headers(scope=scope).get("host", "localhost")
        name = _PORT.sub("", host).strip("[]").removesuffix(".").lower()
        known = name == scope["server"][0] or name in allowed or _is_local(name)
        await (app if known else JSONResponse(_REFUSAL, 403))(scope, receive, send)

    return guarded


def _is_local(name: str) -> bool:
    with suppress(ValueError):
        return name.rpartition(".")[2] == "localhost" or is_loopback(name)
    return False

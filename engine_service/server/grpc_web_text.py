"""gRPC-Web's text form, which is its binary form in Base64. The Connect library has only that."""

import binascii
import re
from base64 import b64decode, b64encode

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine_service.api.refusals import bad_request
from engine_service.server.connect_transport import connect_error

TYPES = ("application/grpc-web-text", "application/grpc-web-text+proto")

# A sender may pad each part of the body on its own.
_PART = re.compile(rb"[^=]+=*|=+")


async def serve_text(binary: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    headers = MutableHeaders(scope=scope)
    headers["content-type"] = "application/grpc-web+proto"
    if length := headers.get("content-length"):
        # No more than the body's true size, since as many as two of these bytes are padding.
        headers["content-length"] = str(max(int(length) * 3 // 4 - 2, 0))
    left_over = b""

    async def receive_binary() -> Message:
        nonlocal left_over
        message = await receive()
        if message["type"] != "http.request":
            return message
        text = left_over + message.get("body", b"")
        whole = len(text) - len(text) % 4 if message.get("more_body") else len(text)
        left_over = text[whole:]
        try:
            parts = [b64decode(part, validate=True) for part in _PART.findall(text[:whole])]
        except binascii.Error:
            raise connect_error(bad_request("a grpc-web-text request must be Base64")) from None
        return {**message, "body": b"".join(parts)}

    async def send_text(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message)["content-type"] = TYPES[1]
        else:
            message = {**message, "body": b64encode(message.get("body", b""))}
        await send(message)

    await binary(scope, receive_binary, send_text)

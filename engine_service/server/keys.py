"""API keys."""

from collections.abc import Iterable
from hashlib import sha256

from engine_service.api.refusals import Refusal
from engine_service.games.errors import Reason


class Keys:
    """With no keys, every call is let in."""

    def __init__(self, keys: Iterable[str]) -> None:
        # Comparing digests takes a time that says nothing of the keys.
        self._digests = {_digest(key) for key in keys}

    def check(self, authorization: str | None) -> None:
        if not self._digests:
            return
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal(
                Reason.UNAUTHENTICATED,
                "this server needs an API key: send 'authorization: Bearer KEY'",
            )
        if _digest(key.strip()) not in self._digests:
            raise Refusal(Reason.UNAUTHENTICATED, "the API key is not one of this server's")


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()

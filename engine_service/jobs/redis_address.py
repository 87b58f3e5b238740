"""Where Redis is, and how to connect to it."""

import os
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from engine_service.jobs.contract import CarrierError

TIMEOUT_SECONDS = 2.0

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


class Address:
    """A Redis URL, read once so that redis-py and Celery cannot read it differently."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url.strip())
            self.port = parts.port or 6379
            self.db = int(parts.path.removeprefix("/") or 0)
            if parts.scheme not in ("redis", "rediss") or not parts.hostname or parts.fragment:
                raise ValueError
            # redis-py would fail on either with an error that is not one of its own.
            url.encode()
            parts.hostname.encode("idna")
        except ValueError:
            # No part of it is shown: a misread URL may have its password anywhere.
            raise CarrierError(
                "the Redis URL must look like redis://HOST:PORT or "
                "rediss://:PASSWORD@HOST:PORT/DB, with any / # or ? in the password percent-encoded"
            ) from None
        self.host = parts.hostname
        self.username = unquote(parts.username or "") or None
        self.password = unquote(parts.password or "") or None
        files = dict(parse_qsl(parts.query))
        secure = parts.scheme == "rediss"
        if files and not (secure and files.keys() <= set(_TLS_FILES)):
            raise CarrierError(
                f"the Redis URL's only options are {', '.join(_TLS_FILES)}, and only with rediss://"
            )
        if "ssl_keyfile" in files and "ssl_certfile" not in files:
            raise CarrierError("the Redis URL's ssl_keyfile needs an ssl_certfile")
        for name, path in files.items():
            # redis-py would report a missing one as a failure to connect.
            if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
                raise CarrierError(f"cannot read the file that the Redis URL gives as {name}")
        # Left to itself, Celery would check no certificate.
        self.tls: dict[str, Any] = (
            {"ssl_cert_reqs": "required", "ssl_check_hostname": True, **files} if secure else {}
        )

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def options(self) -> dict[str, Any]:
        """For a redis-py connection. It never retries: a caller should hear of trouble at once."""
        return {
            "host": self.host,
            "port": self.port,
            "db": self.db,
            "username": self.username,
            "password": self.password,
            "socket_connect_timeout": TIMEOUT_SECONDS,
            "socket_timeout": TIMEOUT_SECONDS,
            **self.tls,
        }

    def complaint(self, error: Exception) -> str:
        """One line for the operator."""
        cause = " ".join(str(error).split()) or "it does not answer"
        from redis import AuthenticationError  # A server with no Redis never loads it.

        if isinstance(error, AuthenticationError) and not self.password:
            cause = "it needs a password"
        return f"cannot use Redis at {self}: {cause}"

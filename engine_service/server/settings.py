"""How a server is to run, and what it says of its start."""

from msgspec import Struct


class StartError(Exception):
    """The server cannot run, for a reason that fits on one line."""


class Settings(Struct, frozen=True, kw_only=True):
    """The flags of `rollwright serve`, which describes each. Holds secrets: never log it."""

    host: str = "127.0.0.1"
    grpc_port: int = 50051
    http_port: int = 8080
    metrics_port: int | None = None
    processes: int = 1
    workers: int = 1
    weights: tuple[str, ...] = ()
    redis_url: str | None = None
    key_prefix: str = ""
    start_without_redis: bool = False
    max_queue_seconds: float = 2.0
    drain_seconds: float = 8.0
    api_keys: tuple[str, ...] = ()
    api_keys_file: str | None = None
    api_key_lines: tuple[str, ...] = ()
    token_keys: tuple[bytes, ...] = ()
    no_seal: bool = False
    allowed_hosts: tuple[str, ...] = ()
    cors_origins: tuple[str, ...] = ()
    log_level: str = "info"
    log_format: str = "text"


class Listening(Struct, frozen=True, tag=True):
    """Rule calls are being answered on these ports."""

    grpc_port: int
    http_port: int


class Pulse(Struct, frozen=True, tag=True):
    """Its event loop is turning. Said under `--processes`, whose supervisor listens for it."""


class AiReady(Struct, frozen=True, tag=True):
    """A worker is warm."""


News = Listening | Pulse | AiReady

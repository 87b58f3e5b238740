"""Flags that several commands share."""

import math
import re
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import click

from engine_service.jobs.broker import RedisKeys
from engine_service.jobs.contract import CarrierError
from engine_service.jobs.redis_address import Address
from engine_service.processes.logs import FORMATS
from engine_service.server import secret_files
from engine_service.server.settings import StartError

Command = Callable[..., Any]

SECRET_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_SERVICE_LINK = re.compile(r"(tcp|udp|sctp)://")


class Number(click.FloatRange):
    """`FloatRange` lets NaN through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return number


class _Flag(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        value = super().resolve_envvar_value(ctx)
        # Kubernetes sets ROLLWRIGHT_METRICS_PORT=tcp://... for a Service named rollwright-metrics.
        injected = str(self.envvar).endswith("_PORT") and value and _SERVICE_LINK.match(value)
        return None if injected else value


class Whole(click.IntRange):
    """Any number that fits its field. The server says which of them it allows."""

    def __init__(self, bits: int = 32) -> None:
        super().__init__(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)

    def _describe_range(self) -> str:
        return ""


def flag(name: str, *names: str, **settings: Any) -> Callable[[Command], Command]:
    """An option that can also be set as a ROLLWRIGHT_* variable."""
    variable = "ROLLWRIGHT_" + name.removeprefix("--").replace("-", "_").upper()
    settings = {"show_default": True, "show_envvar": True, **settings}
    return click.option(name, *names, cls=_Flag, envvar=variable, **settings)


weights_flag = flag(
    "--weights",
    type=click.Path(dir_okay=False),
    multiple=True,
    help="Play with this file in place of a game's shipped weights. Once for each game.",
)


def usable_cores() -> int:
    """Within this process's affinity and its container's quota."""
    from loky import cpu_count

    return int(cpu_count())


def read_secrets(path: Path) -> list[str]:
    try:
        return secret_files.read_secrets(path)
    except StartError as error:
        raise click.ClickException(str(error)) from None


def redis_flags(command: Command) -> Command:
    """Passes `redis_url` (or None) with its password, `key_prefix` and `start_without_redis`."""

    @flag("--redis-url", help="redis:// or rediss:// address of the queue.", metavar="URL")
    @flag("--redis-url-file", type=SECRET_FILE, help="Read the Redis URL from a file.")
    @flag("--redis-password-file", type=SECRET_FILE, help="Read the Redis password from a file.")
    @flag("--key-prefix", default="rollwright:", help="Starts every Redis key.")
    @flag("--start-without-redis", is_flag=True, help="If Redis is down at first, wait for it.")
    @wraps(command)
    def with_url(
        redis_url: str | None,
        redis_url_file: Path | None,
        redis_password_file: Path | None,
        key_prefix: str,
        **others: Any,
    ) -> Any:
        if redis_url_file:
            if redis_url:
                raise click.ClickException("give --redis-url or --redis-url-file, not both")
            redis_url = read_secrets(redis_url_file)[0]
        if redis_url:
            try:
                Address(redis_url)
                RedisKeys(key_prefix)
            except CarrierError as error:
                raise click.ClickException(str(error)) from None
            if redis_password_file:
                redis_url = _with_password(redis_url, read_secrets(redis_password_file)[0])
        elif redis_password_file:
            raise click.ClickException("--redis-password-file needs a Redis URL")
        return command(redis_url=redis_url or None, key_prefix=key_prefix, **others)

    return with_url


def _with_password(url: str, password: str) -> str:
    parts = urlsplit(url.strip())
    login = f"{parts.username or ''}:{quote(password, safe='')}"
    return parts._replace(netloc=f"{login}@{parts.netloc.rpartition('@')[2]}").geturl()


def log_flags(command: Command) -> Command:
    """Passes `log_level` and `log_format`."""
    level = flag(
        "--log-level",
        type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
        default="info",
        help="The least that is logged.",
    )
    style = flag(
        "--log-format",
        type=click.Choice(FORMATS, case_sensitive=False),
        default=lambda: "text" if sys.stderr.isatty() else "json",
        show_default="text on a terminal, else json",
        help="How logs are written.",
    )
    return level(style(command))

"""`rollwright serve`."""

import os
import re
from pathlib import Path
from typing import Any

import click

from engine_service.processes.logs import configure_logs
from engine_service.server.api_keys import KEY, NOT_A_KEY, parse_keys
from engine_service.server.launch import launch
from engine_service.server.settings import Settings, StartError
from engine_service.server.token_keys import read_token_keys
from rollwright_cli.commands.options import (
    SECRET_FILE,
    Number,
    flag,
    log_flags,
    read_secrets,
    redis_flags,
    usable_cores,
    weights_flag,
)

_DEFAULTS = Settings()
_PORT = click.IntRange(0, 65535)
_HOST = re.compile(r"\*|[a-z0-9_.-]+")
_KEY_VARIABLES = ("ROLLWRIGHT_API_KEYS", "ROLLWRIGHT_API_KEYS_FILE")
_ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://[^/\s]+/*")


@click.command("serve")
@flag("--host", default=_DEFAULTS.host, help="The address to listen on; 0.0.0.0 is all of them.")
@flag("--grpc-port", type=_PORT, default=_DEFAULTS.grpc_port, help="0 takes any free port.")
@flag("--http-port", type=_PORT, default=_DEFAULTS.http_port, help="For JSON and the board.")
@flag("--metrics-port", type=_PORT, help="Serve Prometheus metrics on this port.")
@flag("--processes", type=click.IntRange(1, 256), default=1, help="Serving processes.")
@flag(
    "--workers",
    type=click.IntRange(1, 256),
    default=lambda: min(usable_cores(), 4),
    show_default="one per core, up to 4",
    help="Local AI processes, when there is no Redis.",
)
@weights_flag
@redis_flags
@flag(
    "--max-queue-seconds",
    type=Number(0, 3600, min_open=True),
    default=_DEFAULTS.max_queue_seconds,
    help="Refuse an AI call that would wait longer than this for a worker.",
)
@flag(
    "--drain-seconds",
    type=Number(0, 3600),
    default=_DEFAULTS.drain_seconds,
    help="How long calls may go on after SIGTERM.",
)
@flag("--api-keys", metavar="KEYS", help="Let in only callers with one of these, comma-separated.")
@flag(
    "--api-keys-file",
    type=SECRET_FILE,
    help="Read API keys from a file, again whenever it changes. Each line is a key,"
    " and may go on: name=acme max_level=6 share=0.25",
)
@flag(
    "--token-key-file",
    type=SECRET_FILE,
    show_default="on loopback, one kept in your state folder",
    help="A key in hex on each line: the first seals tokens, and all open them.",
)
@flag("--no-seal", is_flag=True, help="Return unsealed tokens, which show the dice to come.")
@flag(
    "--allowed-hosts",
    metavar="NAMES",
    default="",
    help="Answer HTTP under these names as well as local ones, comma-separated, or * for any."
    " Unset, it is only local ones on loopback with no API keys, and otherwise any.",
)
@flag(
    "--cors-origins",
    metavar="ORIGINS",
    default="",
    help="Web pages that may call, comma-separated, such as http://localhost:5173, or *.",
)
@log_flags
def command(
    api_keys: str | None,
    api_keys_file: Path | None,
    token_key_file: Path | None,
    allowed_hosts: str,
    cors_origins: str,
    **others: Any,
) -> None:
    """Serve the API, the AI and a board for the browser.

    With no Redis, the AI runs in local processes. With one, start `rollwright worker` too.
    """
    hosts = _matching(_HOST, allowed_hosts, "a host's name, such as games.example.org")
    origins = _matching(_ORIGIN, cors_origins, "an origin, such as https://example.org")
    try:
        settings = Settings(
            api_keys=_keys(api_keys, api_keys_file),
            api_keys_file=str(api_keys_file) if api_keys_file else None,
            api_key_lines=tuple(read_secrets(api_keys_file)) if api_keys_file else (),
            token_keys=_token_keys(token_key_file),
            allowed_hosts=hosts,
            cors_origins=tuple(origin.rstrip("/") for origin in origins),
            **others,
        )
        configure_logs(settings.log_level, settings.log_format)
        if api_keys_file and not (
            parse_keys(settings.api_key_lines, api_keys_file) or settings.api_keys
        ):
            raise StartError(f"{api_keys_file} holds no API key")
        launch(settings, click.echo)
    except StartError as error:
        raise click.ClickException(str(error)) from None


def _split(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _keys(listed: str | None, file: Path | None) -> tuple[str, ...]:
    keys = _split(listed or "")
    # Keys that were asked for and not found must not leave the server open.
    asked = [name for name in _KEY_VARIABLES if name in os.environ]  # click hides an empty one.
    if not keys and not file and (listed is not None or asked):
        raise click.ClickException(f"{' or '.join(asked) or '--api-keys'} holds no API key")
    if not all(map(KEY.fullmatch, keys)):
        raise click.ClickException(NOT_A_KEY)
    return tuple(keys)


def _token_keys(file: Path | None) -> tuple[bytes, ...]:
    # As with API keys, a seal that was asked for and not found must not be left off in silence.
    if not file:
        if "ROLLWRIGHT_TOKEN_KEY_FILE" in os.environ:
            raise click.ClickException("ROLLWRIGHT_TOKEN_KEY_FILE names no file")
        return ()
    return read_token_keys(file)


def _matching(pattern: re.Pattern[str], listed: str, wanted: str) -> tuple[str, ...]:
    words = tuple(_split(listed.lower()))
    for word in words:
        if not pattern.fullmatch(word):
            raise click.ClickException(f"{word!r} is not {wanted}")
    return words

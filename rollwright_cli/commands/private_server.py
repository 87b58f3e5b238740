"""A server of its own, for a command that was given no address."""

import select
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click
from msgspec.structs import replace

from engine_service.server.child import Child
from engine_service.server.ports import authority
from engine_service.server.settings import AiReady, Listening, Settings, StartError
from engine_service.server.token_keys import default_token_keys

_PATIENCE_SECONDS = 4.0


@contextmanager
def private_server(workers: int = 1) -> Iterator[str]:
    """Yields a gRPC address once the AI is ready. The server ends with this process."""
    settings = Settings(
        grpc_port=0, http_port=0, workers=workers, drain_seconds=0, log_level="warning"
    )
    # A command keeps its tokens to itself, so it can do without a key where none can be kept.
    with suppress(StartError):
        settings = replace(settings, token_keys=default_token_keys(settings.host))
    child = Child(settings)
    try:
        yield authority(settings.host, _await_ai(child))
    finally:
        child.stop()
        child.wait()


def _await_ai(child: Child) -> int:
    port, explained = 0, False
    while True:
        if not explained and not select.select([child.reports], [], [], _PATIENCE_SECONDS)[0]:
            click.echo("Starting the AI, which is slow the first time...", err=True)
            explained = True
        try:
            step = child.next_report()
        except StartError as error:
            raise click.ClickException(str(error)) from None
        match step:
            case Listening():
                port = step.grpc_port
            case AiReady():
                return port
            case None:
                raise click.ClickException("the private server ended as it started")

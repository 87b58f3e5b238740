"""The flags with which a command names its server, or goes without and gets a private one."""

import os
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click
import grpc
from click.core import ParameterSource

from rollwright import Client, DeadlineError, RollwrightError, UnavailableError
from rollwright_cli.commands.options import SECRET_FILE, Command, flag, read_secrets
from rollwright_cli.commands.private_server import private_server

_TIMEOUT_SECONDS = 180.0
"""Longer than a server holds a question, as it does while a variant's AI first compiles."""


class Server(NamedTuple):
    address: str | None
    api_key: str | None
    tls: bool
    root_certificates: bytes | None
    """With `tls`, None stands for the system's."""

    @contextmanager
    def client(self, workers: int = 1) -> Iterator[Client]:
        """A call that fails inside the block ends the command, with the server's sentence."""
        secure = bool(self.address) and self.tls
        tls = secure and grpc.ssl_channel_credentials(self.root_certificates)
        with (
            nullcontext(self.address) if self.address else private_server(workers) as address,
            Client(address, api_key=self.api_key, tls=tls, timeout=_TIMEOUT_SECONDS) as client,
        ):
            try:
                if self.address:
                    # Retries would keep a wrong address quiet for the whole of a deadline.
                    client.list_games(timeout=3)
                yield client
            except RollwrightError as error:
                sentence = str(error)
                if isinstance(error, UnavailableError | DeadlineError) and not error.reason:
                    sentence = f"no server answers at {address}{' over TLS' * secure}"
                    if self.address:
                        sentence += ": --address is the HOST:PORT of its gRPC port"
                raise click.ClickException(sentence) from None


def server_flags(default_address: str | None = None) -> Callable[[Command], Command]:
    """Passes `server`, a `Server`."""
    about = "A server's gRPC port." + ("" if default_address else " Without it, one is started.")

    def decorate(command: Command) -> Command:
        @flag("--address", default=default_address, metavar="HOST:PORT", help=about)
        @flag("--api-key", metavar="KEY", help="The key to send.")
        @flag("--api-key-file", type=SECRET_FILE, help="Send the first key in this file.")
        @flag("--tls", is_flag=True, help="Connect with TLS.")
        @flag("--ca-file", type=SECRET_FILE, help="Trust these certificates. Implies --tls.")
        @wraps(command)
        def with_server(
            address: str | None,
            api_key: str | None,
            api_key_file: Path | None,
            tls: bool,
            ca_file: Path | None,
            **others: Any,
        ) -> Any:
            # An unset shell variable must not send the calls to some other server.
            if address is not None and not (address.strip() and address.isprintable()):
                raise click.UsageError("--address must look like HOST:PORT")
            # click takes an empty variable for one that is not set.
            source = click.get_current_context().get_parameter_source("address")
            if source is ParameterSource.DEFAULT and "ROLLWRIGHT_ADDRESS" in os.environ:
                raise click.UsageError("ROLLWRIGHT_ADDRESS is empty")
            trusted = _read_certificates(ca_file) if ca_file else None
            server = Server(
                address, _read_key(api_key, api_key_file), tls or bool(trusted), trusted
            )
            return command(server=server, **others)

        return with_server

    return decorate


def _read_key(key: str | None, file: Path | None) -> str | None:
    if key and file:
        raise click.UsageError("give --api-key or --api-key-file, not both")
    if file:
        # In a server's own file, a key's name and limits follow it.
        lines = (line for line in read_secrets(file) if not line.startswith("#"))
        key = next((line.split()[0] for line in lines), None)
        if not key:
            raise click.UsageError(f"{file} holds no API key")
    if key and not (key.isascii() and key.isprintable()):
        raise click.UsageError("the API key must be printable ASCII")
    return key


def _read_certificates(path: Path) -> bytes:
    try:
        ssl.create_default_context(cafile=path)
        return path.read_bytes()
    except OSError:
        raise click.UsageError(f"cannot read a PEM certificate from {path}") from None

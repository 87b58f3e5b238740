"""Where a server's token keys come from: a file that is named, or the user's own."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from engine_service.server.ports import is_loopback
from engine_service.server.secret_files import read_secrets
from engine_service.server.settings import StartError
from rollwright_core.table.sealing import MIN_KEY_BYTES

_KEY = re.compile(rf"([0-9a-fA-F]{{2}}){{{MIN_KEY_BYTES},}}")
_HOW = "make one with 'openssl rand -hex 32 > token.key'"
_FLAGS = f"{_HOW} and give --token-key-file token.key, or give --no-seal"


def read_token_keys(file: Path) -> tuple[bytes, ...]:
    lines = [line for line in read_secrets(file) if not line.startswith("#")]
    if not lines:
        raise StartError(f"{file} holds no token key")
    for number, line in enumerate(lines, 1):
        if not _KEY.fullmatch(line):
            raise StartError(
                f"key {number} of {file} is not {MIN_KEY_BYTES} or more bytes in hex: {_HOW}"
            )
    return tuple(map(bytes.fromhex, lines))


def default_token_keys(address: str) -> tuple[bytes, ...]:
    """The user's own, made on first use. Replicas would each make another, so only on loopback."""
    if not is_loopback(address):
        raise StartError(f"a server on {address} needs a token key: {_FLAGS}")
    file = _own_file()
    try:
        if not file.exists():
            _make_key(file)
    except OSError as error:
        raise StartError(
            f"cannot keep a token key in {file} ({error.strerror}): {_FLAGS}"
        ) from None
    return read_token_keys(file)


def kept_token_keys(address: str) -> tuple[bytes, ...]:
    """The user's own if there is one, for a server that seals nothing but opens earlier tokens."""
    with suppress(OSError):
        if is_loopback(address) and _own_file().exists():
            return read_token_keys(_own_file())
    return ()


def _own_file() -> Path:
    return user_state_path("rollwright") / "token.key"


def _make_key(file: Path) -> None:
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    # A link appears whole and replaces nothing, so servers that start together agree.
    with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
        print(secrets.token_hex(32), file=draft, flush=True)
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, file)

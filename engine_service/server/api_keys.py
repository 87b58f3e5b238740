"""API keys, and the file that gives each a name, a highest level and a share."""

import asyncio
import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, ValidationError, convert

from engine_service.jobs.contract import Share
from engine_service.server.secret_files import read_secrets
from engine_service.server.settings import StartError
from rollwright_core.questions import LEVELS

KEY = re.compile(r"[!-~]+")
NOT_A_KEY = "an API key must be ASCII with no spaces, to fit in a header"

_POLL_SECONDS = 0.5
_RULES = {
    "name": "name must be up to 64 letters, digits and _.-",
    "max_level": f"max_level must be {LEVELS[0]} to {LEVELS[-1]}",
    "share": "share must be above 0 and at most 1, such as 0.25",
}

log = logging.getLogger(__name__)


class Customer(Struct, frozen=True):
    """Whose a key is, and what they may ask of the AI."""

    name: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_.-]{1,64}$")] | None = None
    max_level: Annotated[int, Meta(ge=LEVELS[0], le=LEVELS[-1])] = LEVELS[-1]
    share: Annotated[float, Meta(ge=1e-6, le=1)] | None = None

    def limit(self) -> Share | None:
        return Share(self.name, self.share) if self.name and self.share else None


ANYONE = Customer()


def parse_keys(lines: Iterable[str], source: object) -> dict[str, Customer]:
    """Reads lines such as `KEY name=acme max_level=6 share=0.25`. No error quotes one."""
    keys: dict[str, Customer] = {}
    names: dict[str, Customer] = {}
    for number, line in enumerate((line for line in lines if not line.startswith("#")), 1):
        try:
            key, customer = _parse_line(line)
            if keys.setdefault(key, customer) != customer:
                raise ValueError("it is listed before, with other settings")
            if customer.name and names.setdefault(customer.name, customer) != customer:
                raise ValueError("an earlier key has the same name, and other settings")
        except ValueError as error:
            raise StartError(f"key {number} of {source}: {error}") from None
    return keys


def _parse_line(line: str) -> tuple[str, Customer]:
    key, *words = takewhile(lambda word: not word.startswith("#"), line.split())
    if not KEY.fullmatch(key):
        raise ValueError(NOT_A_KEY)
    # Such a line would let in anyone who guessed the name.
    if words and key.partition("=")[0] in _RULES:
        raise ValueError("the key must come first on its line")
    settings = dict(word.partition("=")[::2] for word in words)
    if len(settings) < len(words) or not settings.keys() <= _RULES.keys():
        raise ValueError("a key has no spaces, and only name=, max_level= and share= may follow it")
    for name, value in settings.items():
        try:
            read = getattr(convert({name: value}, Customer, strict=False), name)
        except ValidationError:
            read = None
        if read is None:
            raise ValueError(_RULES[name])
    if "share" in settings and "name" not in settings:
        raise ValueError("a share needs a name, which holds it across the fleet")
    return key, convert(settings, Customer, strict=False)


class ApiKeys:
    """With no keys, every call is let in."""

    def __init__(self, listed: Sequence[str], file: str | None, lines: Sequence[str]) -> None:
        """`lines` are the file's as first read, since a pipe cannot be read again."""
        self._listed = listed
        self._file = Path(file) if file and Path(file).is_file() else None
        self._last_seen: list[str] | str = []
        self._use(list(lines))
        if self._file:
            self._update(_read(self._file))

    def customer(self, key: str) -> Customer | None:
        return self._customers.get(_digest(key))

    async def keep_reloading(self) -> None:
        previous = self._last_seen
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if self._file:
                content = await asyncio.to_thread(_read, self._file)
                # Only what is read twice counts: half of a key, mid-write, must not become one.
                if content == previous:
                    self._update(content)
                previous = content

    def _update(self, content: list[str] | str) -> None:
        if content == self._last_seen:
            return
        self._last_seen = content
        try:
            if isinstance(content, str):
                raise StartError(content)
            self._use(content)
        except StartError as error:
            log.error("%s; the API keys stay as they were", error)
        else:
            log.info("Reloaded the API keys", extra={"keys": len(self._customers)})

    def _use(self, lines: list[str]) -> None:
        keys = dict.fromkeys(self._listed, ANYONE) | parse_keys(lines, self._file)
        if lines and not keys:
            raise StartError(f"{self._file} holds no API key")
        # Comparing digests takes a time that says nothing of the keys.
        self._customers = {_digest(key): customer for key, customer in keys.items()}
        self._last_seen = lines
        self.needed = bool(keys)


def latest_lines(file: str | None, before: tuple[str, ...]) -> tuple[str, ...]:
    """The file's lines, or those `before` if it is broken, empty or a pipe."""
    with suppress(StartError):
        if file and Path(file).is_file() and parse_keys(lines := read_secrets(Path(file)), file):
            return tuple(lines)
    return before


def _read(file: Path) -> list[str] | str:
    """Its lines, or why it cannot be read."""
    try:
        return read_secrets(file)
    except StartError as error:
        return str(error)


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()

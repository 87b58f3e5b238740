"""Where a game's dice come from.

The server's dice are a function of a secret and a count of rolls, so every replica rolls the same.
"""

import hashlib
import hmac
import secrets
from collections.abc import Iterator
from enum import IntEnum
from itertools import count
from typing import NamedTuple

from rollwright_core.bounds import at_most
from rollwright_core.games.errors import Reason, RuleError

SECRET_BYTES = 16
MAX_ENTROPY_BYTES = 128


class Source(IntEnum):
    """Stored in tokens and sent as it is: never renumber."""

    SERVER = 1
    CALLER = 2
    CHECKABLE = 3


class DiceState(NamedTuple):
    """A game's dice. `rolls` goes on through every game of a match."""

    source: Source
    secret: bytes = b""
    rolls: int = 0
    entropy: str = ""


CALLER_DICE = DiceState(Source.CALLER)


def new_dice_state(source: Source, seed: int | None = None) -> DiceState:
    if seed is not None:
        if source != Source.SERVER:
            raise RuleError(
                Reason.INVALID_OPTIONS, "a seed is only for DICE_SOURCE_SERVER", field="seed"
            )
        return DiceState(source, hashlib.sha256(f"seed:{seed}".encode()).digest()[:SECRET_BYTES])
    if source == Source.CALLER:
        return CALLER_DICE
    return DiceState(source, secrets.token_bytes(SECRET_BYTES))


def check_entropy(entropy: str) -> None:
    if not entropy.isprintable():
        raise RuleError(
            Reason.INVALID_DICE, "entropy must be one line of printable text", field="entropy"
        )
    size = len(entropy.encode())
    at_most(size, MAX_ENTROPY_BYTES, "entropy may be {} bytes at most", field="entropy")


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def dice_of_roll(secret: bytes, entropy: str, roll: int) -> Iterator[int]:
    """Endless dice for one roll, counted from 0. A roll for the start takes as many as it needs."""
    for block in count():
        for byte in hmac.digest(secret, f"{entropy}:{roll}:{block}".encode(), "sha256"):
            # 252 is 6 x 42: the four bytes above would favour the low faces.
            if byte < 252:
                yield byte % 6 + 1

"""The `state` string: a token, or position text.

A token is `rw1_` and then these bytes in URL-safe Base64 without padding:

    game code (1)   dice source (1)
    unless the caller rolls:   secret (16)   roll count (4)
    with checkable dice:       length of the entropy (1)   entropy (UTF-8)
    the game's own bytes       CRC-32 of all before it (4)

Users store tokens, so this format is read for ever. A new one takes the prefix `rw2_`.
"""

import re
import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from zlib import crc32

from engine_service.games.catalogue import GAMES
from engine_service.games.errors import Reason, RuleError
from engine_service.games.protocol import AnyGame
from engine_service.table.dice import CALLER_DICE, SECRET_BYTES, DiceState, Source, check_entropy
from engine_service.table.table import Table

MAX_STATE_LENGTH = 1024

_PREFIX = "rw1_"
_ANY_VERSION = re.compile(r"rw(\d{1,3})_")
_SECRET_AND_ROLLS = struct.Struct(f">{SECRET_BYTES}sI")
_GAMES_BY_CODE = {game.code: game for game in GAMES.values()}


def write_token(table: Table) -> str:
    game, state, dice_state = table
    data = bytes((game.code, dice_state.source))
    if dice_state.source != Source.CALLER:
        data += _SECRET_AND_ROLLS.pack(dice_state.secret, min(dice_state.rolls, 0xFFFFFFFF))
    if dice_state.source == Source.CHECKABLE:
        entropy = dice_state.entropy.encode()
        data += bytes((len(entropy),)) + entropy
    data += game.pack(state)
    return _PREFIX + _base64(data + crc32(data).to_bytes(4))


def read_state(text: str) -> Table:
    """The table that a token or position text stands for."""
    text = _trimmed(text, "state")
    if text.startswith(_PREFIX):
        return _read_token(text.removeprefix(_PREFIX))
    if version := _ANY_VERSION.match(text):
        raise RuleError(
            Reason.INVALID_TOKEN,
            f"the token is of format {version[1]}, which this server does not know",
        )
    if game := _game_of(text):
        return Table(game, game.parse_position(text), CALLER_DICE)
    # The text is not shown: it may be most of a token.
    why = "is neither a token nor position text" if text else "is empty"
    raise RuleError(Reason.INVALID_TOKEN, f"the state {why}: send the game.state of a reply")


def game_of_position(text: str) -> AnyGame:
    if game := _game_of(_trimmed(text, "position")):
        return game
    raise RuleError(Reason.INVALID_POSITION, "the position is not in the format of any game")


def _trimmed(text: str, what: str) -> str:
    if len(text) > MAX_STATE_LENGTH:
        raise RuleError(Reason.TOO_LARGE, f"a {what} is {MAX_STATE_LENGTH} characters at most")
    return text.strip()


def _game_of(text: str) -> AnyGame | None:
    return next((game for game in GAMES.values() if game.recognises(text)), None)


def _base64(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def _read_token(text: str) -> Table:
    try:
        whole = urlsafe_b64decode(text + "==")
    except ValueError:
        whole = b""
    data, checksum = whole[:-4], whole[-4:]
    # Decoding alone would let stray characters and spare bits through.
    if len(data) < 2 or crc32(data).to_bytes(4) != checksum or _base64(whole) != text:
        raise _damaged("it was cut short or changed")
    game = _GAMES_BY_CODE.get(data[0])
    if not game:
        raise RuleError(Reason.INVALID_TOKEN, "the token is of a game that this server lacks")
    try:
        dice_state, packed = _read_dice_state(data[1], data[2:])
        return Table(game, game.unpack(packed), dice_state)
    except RuleError as error:
        raise _damaged(str(error)) from None


def _read_dice_state(code: int, data: bytes) -> tuple[DiceState, bytes]:
    if code == Source.CALLER:
        return CALLER_DICE, data
    try:
        source = Source(code)
        secret, rolls = _SECRET_AND_ROLLS.unpack_from(data)
        data, entropy = data[_SECRET_AND_ROLLS.size :], ""
        if source == Source.CHECKABLE:
            data, entropy = data[1 + data[0] :], data[1 : 1 + data[0]].decode()
            check_entropy(entropy)
    except (ValueError, IndexError, struct.error):
        raise RuleError(Reason.INVALID_TOKEN, "its dice cannot be read") from None
    return DiceState(source, secret, rolls, entropy), data


def _damaged(why: str) -> RuleError:
    return RuleError(Reason.INVALID_TOKEN, f"the token is damaged: {why}")

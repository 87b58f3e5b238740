"""The `state` string: a token, or position text.

A token is `rw`, its format's number and `_`, and then its bytes and their CRC-32 (4) in URL-safe
Base64 without padding. Numbers are big-endian. Format 1 is a game with no clock:

    game code (1)   dice source (1)
    unless the caller rolls:   secret (16)   roll count (4)
    with checkable dice:       length of the entropy (1)   entropy (UTF-8)
    the game's own bytes

Format 2 is a clock, and then format 1:

    players (1)   interrupted (1)   reserve, delay and increment (4 each)
    each player's remaining time (4), and then each one's delay (4)

Format 3 is the number of one of those formats (1) and its bytes, sealed as in `sealing.py`.

Users store tokens, so each format is read for ever.
"""

import re
import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from zlib import crc32

from rollwright_core.bounds import at_most
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason, RuleError, quoted
from rollwright_core.games.protocol import AnyGame
from rollwright_core.table.clock import MAX_MS, Clock, TimeControl
from rollwright_core.table.dice import CALLER_DICE, SECRET_BYTES, DiceState, Source, check_entropy
from rollwright_core.table.sealing import NO_KEYS, TokenKeys
from rollwright_core.table.table import Table

MAX_STATE_LENGTH = 16 * 1024
"""Position text may be pasted with a whole diagram around it."""

_PLAIN, _CLOCKED, _SEALED = 1, 2, 3
_PREFIX = re.compile(r"rw([1-9][0-9]{0,2})_")
_SECRET_AND_ROLLS = struct.Struct(f">{SECRET_BYTES}sI")
_GAMES_BY_CODE = {game.code: game for game in GAMES.values()}


def write_token(table: Table, keys: TokenKeys = NO_KEYS) -> str:
    """In the oldest format that holds the table, so that older replicas serve what they can."""
    version, data = _PLAIN, _pack_table(table)
    if table.clock:
        version, data = _CLOCKED, _pack_clock(table.clock) + data
    if keys.seals:
        version, data = _SEALED, keys.seal(bytes((version,)) + data)
    return f"rw{version}_{_base64(data + crc32(data).to_bytes(4))}"


def read_state(text: str, keys: TokenKeys = NO_KEYS) -> Table:
    """The table that a token or position text stands for."""
    text = _trimmed(text, "state")
    if prefix := _PREFIX.match(text):
        return _read_token(int(prefix[1]), text[prefix.end() :], keys)
    if game := _game_of(text):
        return Table(game, game.parse_position(text), CALLER_DICE)
    # The text is not shown: it may be most of a token.
    why = "is neither a token nor position text" if text else "is empty"
    message = f"the state {why}: give an XGID, a GNU ID, a TANDEM= line or a reply's game.state"
    raise RuleError(Reason.INVALID_TOKEN, message, rule="unreadable" if text else "empty")


def game_asked_for(name: str | None, position: str | None) -> AnyGame:
    """The game that a caller names, or whose position text they give."""
    if name not in GAMES and (name or position is None):
        message = f"name the game: {' or '.join(GAMES)}" + (f", not {quoted(name)}" if name else "")
        raise RuleError(Reason.INVALID_REQUEST, message, field="options", games=tuple(GAMES))
    if position is None:
        return GAMES[name or ""]
    if not (game := _game_of(_trimmed(position, "position"))):
        message = "the position is not in the format of any game"
        raise RuleError(Reason.INVALID_POSITION, message, rule="unreadable")
    if name and name != game.name:
        message = f"the options are for {name}, but the position is not"
        raise RuleError(Reason.INVALID_OPTIONS, message, field="position", game=name)
    return game


def _trimmed(text: str, field: str) -> str:
    at_most(len(text), MAX_STATE_LENGTH, f"a {field} is {{}} characters at most", field=field)
    return text.strip()


def _game_of(text: str) -> AnyGame | None:
    games = [game for game in GAMES.values() if game.recognises(text)]
    if len(games) > 1:
        names = " and ".join(game.name for game in games)
        message = f"the text holds two different positions, of {names}: send one"
        raise RuleError(Reason.INVALID_POSITION, message, rule="two_positions")
    return games[0] if games else None


def _base64(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def _pack_table(table: Table) -> bytes:
    game, state, dice_state, _ = table
    data = bytes((game.code, dice_state.source))
    if dice_state.source != Source.CALLER:
        data += _SECRET_AND_ROLLS.pack(dice_state.secret, min(dice_state.rolls, 0xFFFFFFFF))
    if dice_state.source == Source.CHECKABLE:
        entropy = dice_state.entropy.encode()
        data += bytes((len(entropy),)) + entropy
    return data + game.pack(state)


def _pack_clock(clock: Clock) -> bytes:
    control, remaining, delays, interrupted = clock
    players = len(remaining)
    return struct.pack(_clock_layout(players), players, interrupted, *control, *remaining, *delays)


def _clock_layout(players: int) -> str:
    return f">BB{3 + 2 * players}I"


def _read_token(version: int, text: str, keys: TokenKeys) -> Table:
    if version > _SEALED:
        message = f"the token is of format {version}, which this server does not know"
        raise RuleError(Reason.INVALID_TOKEN, message, rule="later_format", format=version)
    try:
        whole = urlsafe_b64decode(text + "==")
    except ValueError:
        whole = b""
    data, checksum = whole[:-4], whole[-4:]
    # Decoding alone would let stray characters and spare bits through.
    if len(data) < 2 or crc32(data).to_bytes(4) != checksum or _base64(whole) != text:
        raise _damaged("it was cut short or changed")
    if version == _SEALED:
        opened = keys.open(data)
        if not opened or opened[0] not in (_PLAIN, _CLOCKED):
            raise _damaged("its seal is broken")
        version, data = opened[0], opened[1:]
    clock, data = _read_clock(data) if version == _CLOCKED else (None, data)
    game = _GAMES_BY_CODE.get(data[0])
    if not game:
        message = "the token is of a game that this server lacks"
        raise RuleError(Reason.INVALID_TOKEN, message, rule="unknown_game")
    try:
        dice_state, packed = _read_dice_state(data[1], data[2:])
        state = game.unpack(packed)
    except RuleError as error:
        raise _damaged(str(error)) from None
    if clock and len(clock.remaining_ms) != state.players:
        raise _damaged("its clock is for another number of players")
    return Table(game, state, dice_state, clock)


def _read_clock(data: bytes) -> tuple[Clock, bytes]:
    layout = _clock_layout(data[0])
    rest = data[struct.calcsize(layout) :]
    if len(rest) < 2 or not data[0]:
        raise _damaged("its clock cannot be read")
    fields = struct.unpack_from(layout, data)
    players, interrupted, control = fields[0], fields[1], TimeControl(*fields[2:5])
    remaining, delays = fields[5 : 5 + players], fields[5 + players :]
    if interrupted > 1 or max(fields) > MAX_MS or max(delays) > control.delay_ms:
        raise _damaged("its clock shows a time that no game has")
    return Clock(control, remaining, delays, bool(interrupted)), rest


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
    return RuleError(Reason.INVALID_TOKEN, f"the token is damaged: {why}", rule="damaged")

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from types import SimpleNamespace
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine_service.api.tables import write_game
from engine_service.games.backgammon.state import Options as BackgammonOptions
from engine_service.games.catalogue import GAMES
from engine_service.games.errors import Reason, RuleError
from engine_service.games.tandem.state import Options as TandemOptions
from engine_service.table.dice import DiceState, Source
from engine_service.table.sealing import NO_KEYS
from engine_service.table.table import make_move, start_table
from engine_service.table.tokens import read_state, write_token
from rollwright import Game

SECRET = bytes(range(16))
DICE_STATES = [
    DiceState(Source.CALLER),
    DiceState(Source.SERVER, SECRET),
    DiceState(Source.CHECKABLE, SECRET, 3, "żółw"),
]
STARTS = [
    ("backgammon", BackgammonOptions()),
    ("backgammon", BackgammonOptions(match_length=5)),
    ("tandem", TandemOptions(players=2)),
    ("tandem", TandemOptions(players=3)),
]
CASES = [(name, options, dice_state) for name, options in STARTS for dice_state in DICE_STATES]


def table_of(name, options, dice_state):
    return start_table(GAMES[name], GAMES[name].new(options), dice_state)


def sealed(data):
    return "rw1_" + urlsafe_b64encode(data + crc32(data).to_bytes(4)).decode().rstrip("=")


def opens_soundly_or_is_refused(text):
    with suppress(RuleError):
        table = read_state(text)
        write_game(SimpleNamespace(token_keys=NO_KEYS), Game(), table)
        assert read_state(write_token(table)) == table
        for move in table.game.legal_moves(table.state)[:3]:
            make_move(table, move)


@pytest.mark.parametrize("case", CASES)
def test_a_token_is_short_and_url_safe_and_holds_the_whole_table(case):
    table = table_of(*case)
    token = write_token(table)
    assert re.fullmatch(r"[\w-]{1,110}", token, re.ASCII)
    assert read_state(f"  {token}\r\n") == table


@pytest.mark.parametrize("case", CASES[:3])
def test_any_changed_lost_or_added_character_is_noticed(case):
    token = write_token(table_of(*case))
    for at in range(len("rw1_"), len(token)):
        head, tail = token[:at], token[at + 1 :]
        changed = [head + other + tail for other in "AB_-é=" if other != token[at]]
        for damaged in [*changed, head, head + tail, head + " " + token[at:]]:
            with pytest.raises(RuleError, match="damaged") as refusal:
                read_state(damaged)
            assert refusal.value.reason == Reason.INVALID_TOKEN


def test_a_token_of_a_later_format_is_named_as_such():
    with pytest.raises(RuleError, match="format 4"):
        read_state("rw4_AAAA")


def test_a_token_of_an_unknown_game_is_named_as_such():
    with pytest.raises(RuleError, match="game that this server lacks"):
        read_state(sealed(bytes([99, Source.CALLER])))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_token_whose_game_cannot_be_is_called_damaged_once(game):
    with pytest.raises(RuleError, match=r"^the token is damaged: (?!.*token)") as refusal:
        read_state(sealed(bytes([game.code, Source.CALLER, 0])))
    assert refusal.value.reason == Reason.INVALID_TOKEN


def test_a_token_that_lost_its_start_is_not_shown_in_the_message():
    token = write_token(table_of(*CASES[1]))
    with pytest.raises(RuleError) as refusal:
        read_state(token[2:])
    assert token[6:16] not in str(refusal.value)


@given(st.sampled_from(["", "rw1_", "XGID=", "TANDEM="]), st.text())
def test_arbitrary_text_opens_soundly_or_is_refused(prefix, text):
    opens_soundly_or_is_refused(prefix + text)


@given(st.integers(0, 3), st.integers(0, 4), st.binary(max_size=70))
def test_arbitrary_bytes_under_a_good_checksum_open_soundly_or_are_refused(game, source, rest):
    opens_soundly_or_is_refused(sealed(bytes([game, source]) + rest))


@settings(max_examples=400)
@given(st.sampled_from(CASES), st.lists(st.tuples(st.integers(0), st.integers(0, 7)), max_size=3))
def test_a_forged_token_opens_soundly_or_is_refused(case, flips):
    data = bytearray(urlsafe_b64decode(write_token(table_of(*case))[4:] + "==")[:-4])
    for at, bit in flips:
        data[at % len(data)] ^= 1 << bit
    opens_soundly_or_is_refused(sealed(bytes(data)))

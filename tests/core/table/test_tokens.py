import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from types import SimpleNamespace
from zlib import crc32

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine_service.api.tables import write_game
from rollwright import Game
from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import MoveKind
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.table.clock import TimeControl
from rollwright_core.table.dice import DiceState, Source
from rollwright_core.table.sealing import NO_KEYS, TokenKeys
from rollwright_core.table.table import make_move, start_table
from rollwright_core.table.tokens import read_state, write_token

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
CONTROL = TimeControl(60_000, 5_000, 1_000)
OLD_KEY, NEW_KEY = bytes(range(32)), bytes(range(1, 33))
KEYS = TokenKeys([OLD_KEY])


def table_of(name, options, dice_state, control=None):
    return start_table(GAMES[name], GAMES[name].new(options), dice_state, control)


def bytes_of(token):
    return urlsafe_b64decode(token[4:] + "==")[:-4]


def with_checksum(data, prefix="rw1_"):
    return prefix + urlsafe_b64encode(data + crc32(data).to_bytes(4)).decode().rstrip("=")


def opens_soundly_or_is_refused(text):
    try:
        table = read_state(text)
    except RuleError:
        return
    write_game(SimpleNamespace(token_keys=NO_KEYS), Game(), table)
    assert read_state(write_token(table)) == table
    for move in table.game.legal_moves(table.state)[:3]:
        if move.kind != MoveKind.ROLL or table.dice_state.source != Source.CALLER:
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
        read_state(with_checksum(bytes([99, Source.CALLER])))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_token_whose_game_cannot_be_is_called_damaged_once(game):
    with pytest.raises(RuleError, match=r"^the token is damaged: (?!.*token)") as refusal:
        read_state(with_checksum(bytes([game.code, Source.CALLER, 0])))
    assert refusal.value.reason == Reason.INVALID_TOKEN


def test_a_token_that_lost_its_start_is_not_shown_in_the_message():
    token = write_token(table_of(*CASES[1]))
    with pytest.raises(RuleError) as refusal:
        read_state(token[2:])
    assert token[6:16] not in str(refusal.value)


@given(st.sampled_from(["", "rw1_", "rw2_", "rw3_", "XGID=", "TANDEM="]), st.text())
def test_arbitrary_text_opens_soundly_or_is_refused(prefix, text):
    opens_soundly_or_is_refused(prefix + text)


@given(st.integers(0, 3), st.integers(0, 4), st.binary(max_size=70))
def test_arbitrary_bytes_under_a_good_checksum_open_soundly_or_are_refused(game, source, rest):
    opens_soundly_or_is_refused(with_checksum(bytes([game, source]) + rest))


@settings(max_examples=400)
@given(
    st.sampled_from(CASES),
    st.sampled_from([None, CONTROL]),
    st.lists(st.tuples(st.integers(0), st.integers(0, 7)), max_size=3),
)
def test_a_forged_token_opens_soundly_or_is_refused(case, control, flips):
    token = write_token(table_of(*case, control))
    data = bytearray(bytes_of(token))
    for at, bit in flips:
        data[at % len(data)] ^= 1 << bit
    opens_soundly_or_is_refused(with_checksum(bytes(data), token[:4]))


@given(st.sampled_from(["rw2_", "rw3_"]), st.binary(max_size=90))
def test_arbitrary_bytes_of_the_later_formats_open_soundly_or_are_refused(prefix, data):
    opens_soundly_or_is_refused(with_checksum(data, prefix))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("control", "keys", "prefix"),
    [
        (None, NO_KEYS, "rw1_"),
        (CONTROL, NO_KEYS, "rw2_"),
        (None, KEYS, "rw3_"),
        (CONTROL, KEYS, "rw3_"),
    ],
)
def test_a_token_takes_the_oldest_format_that_holds_it(case, control, keys, prefix):
    table = table_of(*case, control)
    token = write_token(table, keys)
    assert re.fullmatch(prefix + r"[\w-]{1,190}", token, re.ASCII)
    assert read_state(token, KEYS) == table


def test_a_seal_hides_the_secret_and_is_the_same_on_every_replica():
    table = table_of(*CASES[1])
    assert SECRET in bytes_of(write_token(table))
    token = write_token(table, KEYS)
    assert SECRET[:4] not in bytes_of(token)
    assert token == write_token(table, TokenKeys([OLD_KEY]))


def test_the_first_key_seals_and_all_open():
    table, both = table_of(*CASES[1]), TokenKeys([NEW_KEY, OLD_KEY])
    assert read_state(write_token(table, KEYS), both) == table
    assert read_state(write_token(table, both), TokenKeys([NEW_KEY])) == table


@pytest.mark.parametrize(
    ("keys", "rule"), [(NO_KEYS, "no_key"), (TokenKeys([NEW_KEY]), "wrong_key")]
)
def test_a_wrong_or_missing_key_has_its_own_reason(keys, rule):
    with pytest.raises(RuleError) as refusal:
        read_state(write_token(table_of(*CASES[1]), KEYS), keys)
    assert (refusal.value.reason, refusal.value.facts) == (Reason.UNKNOWN_TOKEN_KEY, {"rule": rule})


def test_a_sealed_token_that_was_changed_or_cut_is_refused_even_with_a_good_checksum():
    data = bytes_of(write_token(table_of(*CASES[1]), KEYS))
    for at in range(4, len(data)):
        for forged in data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], data[:at]:
            with pytest.raises(RuleError, match="seal is broken"):
                read_state(with_checksum(forged, "rw3_"), KEYS)

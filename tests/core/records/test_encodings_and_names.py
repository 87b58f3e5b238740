"""Bytes into text, and names that look like anything."""

from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rollwright_core.records.files import read_file
from tests.support.calls import refused
from tests.support.records import MATCH, TANDEM, read, write

SGF = "(;FF[4]GM[6]{}PW[{}]PB[Bob];W[31hefe])"


def first_name(content, encoding=""):
    return read_file(content, encoding=encoding).notes.player_names[0]


@pytest.mark.parametrize(
    ("name", "charset"), [("一能", "Shift_JIS"), ("Νίκος", "ISO-8859-7"), ("Зоя", "KOI8-R")]
)
def test_a_declared_charset_wins_and_else_the_one_that_is_named(name, charset):
    assert first_name(SGF.format(f"CA[{charset}]", name).encode(charset), "cp1252") == name
    assert first_name(SGF.format("", name).encode(charset), charset) == name
    assert first_name(MATCH.replace("Ann", name).encode(charset), charset) == name


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_such_whatever_is_named(saved_as):
    assert first_name(MATCH.replace("Ann", "Zoë").encode(saved_as), "cp1251") == "Zoë"


@pytest.mark.parametrize("charset", ["ANSI", "UTF-16", "hex", "punycode", "undefined"])
def test_a_declaration_that_cannot_be_true_is_passed_over(charset):
    assert first_name(SGF.format(f"CA[{charset}]", "Zoë").encode()) == "Zoë"


@pytest.mark.parametrize("encoding", ["greekish", "zlib", "punycode", "utf-7", "a\0b"])
def test_an_unknown_encoding_is_refused(client, encoding):
    with refused("INVALID_REQUEST", "is not an encoding"):
        client.read_record(MATCH.encode(), encoding=encoding)


PARTS = (
    *("(;FF[4]GM[6]", "(;CA[koi8-r]", '[Jacoby "On"]', "[Jacoby On", '[Site "x"]', "Set Pos=", ";"),
    *("#", "1)", "31: 8/5 6/5", "Game 2", "3 point match", "2 player Tandem", "Wins 1 point", ":"),
    *(" : 0", ",1650", "Player 2", "\\", "]", '"', " ", "\t", "é", "\ufeff", "\ufffd", "x" * 31),
)
letters = st.characters(exclude_categories=("Cc", "Cs", "Zl", "Zp"))
names = st.lists(st.sampled_from(PARTS) | letters, max_size=4).map("".join)
read_once = cache(read)


@settings(max_examples=300)
@given(names, names)
@example("(;FF[4]GM[6]", "Bob")
@example('[Jacoby "On"]', "Bob")
@example('[Site "', '"]')
@example("Ann,1650", "")
@example("", "x" * 31 + "\ufffd")
def test_any_name_survives_every_format(left, right):
    for text, style in (MATCH, "text"), (MATCH, "sgf"), (TANDEM, "text"):
        record = read_once(text)
        players = (left, right, *record.notes.player_names[2:])
        record = record._replace(notes=record.notes._replace(player_names=players))
        assert read(write(record, style)) == record

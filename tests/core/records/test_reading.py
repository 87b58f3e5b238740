"""Reading record files, straight through the rules."""

import codecs
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import Ending, Result, WinType
from rollwright_core.records.files import MAX_RECORD_BYTES
from rollwright_core.records.record import Notes
from tests.support.backgammon import refusal
from tests.support.records import MATCH, TANDEM, read, write

MONEY = """\
0 point match
 Game 1
 Ann : 0                         Bob : 0
  1) 31: 8/5 6/5                  Doubles => 2
  2)  Beavers => 4               {}
"""


def test_a_match_is_read_with_its_names_scores_turns_and_results():
    _, games, notes = read(MATCH)
    assert notes == Notes(("Ann", "Bob"), (("Site", "Our club"),))
    assert [game.scores for game in games] == [(0, 0), (0, 1), (2, 1)]
    assert [game.start.crawford_game for game in games] == [False, False, True]
    assert [(turn.player, turn.dice, turn.move.notation) for turn in games[0].turns] == [
        (1, (3, 1), "8/5 6/5"),
        (0, (6, 2), "24/18 13/11"),
        (1, (6, 1), "13/7* 8/7"),
        (0, (6, 6), "pass"),
        (1, (), "double"),
        (0, (), "drop"),
    ]
    assert games[1].turns[-1][:3] == (1, (5, 3), None)
    assert [game.result for game in games] == [
        Result(1, 1, Ending.DROPPED, WinType.SINGLE),
        Result(0, 2, Ending.RESIGNED, WinType.SINGLE),
        Result(1, 2, Ending.RESIGNED, WinType.GAMMON, match_winner=1),
    ]


def test_a_tandem_record_is_read_with_its_resignations():
    _, (game,), notes = read(TANDEM)
    assert notes.player_names == ("Ann", "", "")
    assert [(turn.player, turn.dice, turn.move.notation) for turn in game.turns][2:] == [
        (0, (4,), "c1-g5"),
        (1, (6,), "resign"),
        (0, (), "resign"),
    ]
    assert game.result[:3] == (2, 1, Ending.RESIGNED)


def tabbed(text):
    """As `unexpand -a` leaves it."""
    lines = [re.findall(".{1,8}", line) for line in text.split("\n")]
    return "\n".join("".join(re.sub(" {2,}$", "\t", cell) for cell in line) for line in lines)


SAVED = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tab stops": tabbed,
    "no-break spaces": lambda text: text.replace("  ", "\u00a0 "),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n \n"),
    "a title": lambda text: "Club night: a 5 point match\nGame 7\n=====\n" + text,
    "a footer": lambda text: text + "\nSaved from the club's site\n",
    "comments": lambda text: text.replace("  2)", "; a fine move\n  2)"),
    "curled quotes": lambda text: re.sub('"(.*)"', "\u201c\\1\u201d", text),
    "a note above the games": lambda text: text.replace(" Game 1", "Table 12: 3/4/2026\n Game 1"),
    "an indent": lambda text: text.replace("\n", "\n" + " " * 12),
    "colours": lambda text: re.sub("(?m)^.+", "\x1b[32m\\g<0>\x1b[0m", text),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", [MATCH, TANDEM], ids=["backgammon", "tandem"])
def test_a_file_as_people_save_it_reads_as_the_clean_one_does(text, saved):
    text = text.replace("Ann", "Zoë")
    assert read(SAVED[saved](text)) == read(text)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("66:            ", "66: Cannot Move"),
        ("13/7* 8/7", "13/7 8/7"),
        ("24/13      ", "24/18 18/13"),
        ("????", "???"),
        ("53: ????", "53:"),
        ("      Wins 2 points\n\n", "  4)  Wins 2 point\n\n"),
        ("      Wins 2 points\n\n", "  4)  Wins 817 point\n\n"),
        ("      Wins 2 points\n\n", "  4)" + " " * 30 + "Losses 2 point\n\n      Wins 2 point\n"),
        (
            "\n" + " " * 34 + "Wins 2 points",
            "\n  2)  Losses 2 point     Wins 2 point and the match",
        ),
        ("\n" + " " * 34 + "Wins 2 points", "\n" + " " * 34 + "Wins 9999 point"),
    ],
)
def test_each_dialects_habits_read_the_same(ours, theirs):
    assert ours in MATCH
    assert read(MATCH.replace(ours, theirs)) == read(MATCH)


@pytest.mark.parametrize(
    "names",
    [("", ""), ("Ann Lee", "Bob van Dyk"), ("007", "42"), ("a:1 b", "c : 2"), ("#1", "; x:")],
)
def test_names_may_be_empty_or_hold_spaces_digits_and_colons(names):
    record = read(MATCH.replace("Ann", names[0]).replace("Bob", names[1]))
    assert (record.notes.player_names, record.games) == (names, read(MATCH).games)


def test_in_a_file_a_collapsed_move_without_a_star_hits_nothing():
    text = "1 point match\n Game 1\n A : 0     B : 0\n  1) 21: 6/4 24/23      31: {}"
    for play, read_as in ("24/20", "24/23/20"), ("24/21 21/20", "24/21*/20"):
        move = read(text.format(play)).games[0].turns[1].move
        assert move.notation == read_as


def test_a_file_that_lost_its_columns_is_read_until_only_a_column_could_tell_the_winner():
    collapsed = re.sub(" +", " ", MATCH)
    assert read(collapsed.rpartition("\n Wins")[0]).games[:2] == read(MATCH).games[:2]
    assert "game 3, line 22: only the column tells who won" in refusal(read, collapsed)


def test_without_its_indent_a_result_is_not_guessed_to_be_the_left_columns():
    assert "only the column tells" in refusal(read, re.sub("(?m)^ +", "", MATCH))


def test_a_match_may_stop_after_any_line():
    whole = read(MATCH).games
    lines = MATCH.splitlines()
    for count in range(5, len(lines)):
        *earlier, last = read("\n".join(lines[:count])).games
        assert earlier == whole[: len(earlier)]
        assert last.turns == whole[len(earlier)].turns[: len(last.turns)]


@pytest.mark.parametrize("answer", ["", "Takes"])
def test_a_beaver_is_read_with_or_without_a_take(answer):
    (game,) = read(MONEY.format(answer) + "      Wins 8 points").games
    assert (game.start.rules.beavers, game.result.points) == (True, 8)


def test_a_dropped_beaver_loses_the_doubled_cube():
    (game,) = read(MONEY.format("Drops")).games
    assert game.result[:2] == (0, 2)


def test_the_jacoby_rule_is_known_by_a_gammon_that_scored_one_point():
    position = "XGID=-A----------------o-------:0:0:1:00:0:0:0:0:10"
    text = f'; [Game 1 Position "{position}"]\n0 point match\nGame 1\nA : 0     B : 0\n1) 21: 1/0\n'
    for points, jacoby in (1, True), (2, False):
        (game,) = read(f"{text}    Wins {points} point").games
        assert (game.start.rules.jacoby, game.result.points) == (jacoby, points)


def test_a_file_may_start_after_the_crawford_game():
    text = "5 point match\nGame 4\nA : 4       B : 2\n  1) 31: 8/5 6/5       Doubles => 2"
    record = read(text)
    assert (record.games[0].scores, record.games[0].start.crawford_game) == ((4, 2), False)
    assert read(write(record)) == record


@pytest.mark.parametrize("key", ["Crawford", "Game 1 Position"])
def test_a_header_that_is_given_twice_must_agree_with_itself(key):
    assert "given twice" in refusal(read, f'; [{key} "On"]\n; [{key} "Off"]\n{MATCH}')


def test_a_cube_limit_of_one_means_no_cube():
    assert "without the cube" in refusal(read, '; [CubeLimit "1"]\n' + MATCH)


@pytest.mark.parametrize(
    ("text", "good", "bad", "message"),
    [
        (MATCH, "24/18 13/11", "24/18 8/6 1", "INVALID_MOVE: game 1, line 8: "),
        (MATCH, "65: 24/13", "65: 24/19 13/7", "BLOCKED: game 2, line 14: 24/19 is blocked"),
        (MATCH, "13/11 8/7", "13/11    ", "MUST_PLAY_BOTH_DICE: game 2, line 16: "),
        (MATCH, "24/18 13/11", "           ", "MUST_MOVE: game 1, line 8: "),
        (MATCH, "42: 8/4", "72: 8/4", "INVALID_DICE: game 3, line 21: "),
        (MATCH, "31: 8/5 6/5", "33: 8/5(2) 6/3(2)", "INVALID_DICE: game 1, line 7: "),
        (MATCH, "61: 13/7* 8/7", "", "WRONG_PLAYER: game 1, line 9: "),
        (MATCH, "43: 24/20 13/10", "Doubles => 2", "CANNOT_DOUBLE: game 3, line 21: "),
        (MATCH, "Doubles => 2\n", "Doubles => 4\n", "INVALID_RECORD: game 1, line 9: the cube"),
        (MATCH, "Ann : 2", "Ann : 1", "INVALID_RECORD: game 3, line 20: the score"),
        (MATCH, "Drops                       Wins", "Drops\n     Wins", "the winner differs"),
        (MATCH, "  4)  Drops", "  4)  Naps ", "INVALID_RECORD: game 1, line 10: 'Naps'"),
        (MATCH, "point\n\n", "point\n  5) 21: bar/22\n", "INVALID_RECORD: game 1, line 11: "),
        (MATCH, " Ann : 0                         Bob : 0\n", "", "names and scores"),
        (MATCH, " Game 3", "3 point match", "INVALID_RECORD: line 19: a second match"),
        (MATCH, "Game 1", "Game #1", "INVALID_RECORD: line 7: a play comes before"),
        (MATCH, "point\n\n", "point\n 21: bar/22\n", "game 1, line 11: the game goes on"),
        (TANDEM + "Game 2", " Game 1\n", "", "INVALID_RECORD: line 5: a play comes before"),
        (TANDEM, "P3 wins", "P3 wins\nGame #2\nP1 4: c1-g5", "INVALID_RECORD: game 1, line 11: "),
        (MATCH, " 3 point", " 1 point", "the cube is dead"),
        (MATCH + "Game 4", "Game 4", "Game 4\nAnn : 2   Bob : 3", "already been won"),
        (MATCH, 'Site "Our club"', 'Variation "Gioul"', "UNSUPPORTED_FORMAT: 'Gioul'"),
        (TANDEM, "c1-g5", "c1-g4", "WRONG_DISTANCE: game 1, line 7: "),
        (TANDEM, "P3 2:", "P1 2:", "WRONG_PLAYER: game 1, line 6: "),
        (TANDEM, "P3 wins", "P1 wins", "INVALID_RECORD: game 1, line 9: "),
    ],
)
def test_a_fault_is_reported_with_its_game_line_and_rule(text, good, bad, message):
    assert good in text
    assert message in refusal(read, text.replace(good, bad, 1))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b"RGMH\x01\0\0\0(\x20\0\0",
            "UNSUPPORTED_FORMAT: the file is an eXtreme Gammon file (.xg)",
        ),
        (b"(;FF[4]GM[1]SZ[19];B[pd])", "UNSUPPORTED_FORMAT: game 1, line 1: the file is SGF of"),
        (b'{"format": "BGF"}', "UNSUPPORTED_FORMAT: the file is a BGBlitz file (.bgf)"),
        (b"PK\x03\x04", "UNSUPPORTED_FORMAT: the file is a zip"),
        (bytes(range(256)), "UNSUPPORTED_FORMAT: the file is not text"),
        (b" \n", "INVALID_RECORD: the file is empty"),
        (b"Dear diary", "INVALID_RECORD: the file is not a record"),
        (b"5 point match", "INVALID_RECORD: the file has no game"),
        (b" " * (MAX_RECORD_BYTES + 1), "TOO_LARGE"),
    ],
    ids=range(9),
)
def test_another_kind_of_file_is_named_as_such(content, message):
    assert message in refusal(read, content)


@given(st.binary(max_size=200) | st.text(max_size=200).map(str.encode))
def test_arbitrary_bytes_are_refused(content):
    assert refusal(read, content)


@pytest.mark.shared
@pytest.mark.parametrize(
    ("spaces", "instead"),
    [(" {2,}", "\t"), (" {4}", "\t"), (" {8}", "\t"), (" +", " "), (" +", "\t")],
)
def test_real_matches_with_their_spacing_changed_keep_their_games(cases, spaces, instead):
    for path in sorted((cases / "matches").glob("*-*")):
        text = path.read_text()
        assert read(re.sub(spaces, instead, text)).games == read(text).games, path.name


def test_a_comment_that_looks_like_names_and_scores_is_still_a_comment():
    commented = MATCH.replace("Game 1\n", "Game 1\n; Start: 10 on the clock, time: 30\n")
    assert commented != MATCH
    assert read(commented) == read(MATCH)


def test_a_play_after_the_win_is_refused():
    rows = MONEY.partition("Doubles")[0] + "\n      Wins 1 point\n  2) 42: 8/4 6/4\n"
    with pytest.raises(RuleError, match="line 6: the game goes on"):
        read(rows)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Иван Петров", "cp1251"), ("Иван", "utf-8"), ("José Núñez", "cp1252"), ("René™", "utf-8")],
)
def test_a_name_keeps_its_letters(name, encoding):
    assert read(MATCH.replace("Ann", name).encode(encoding)).notes.player_names == (name, "Bob")


ONE_PLAY = " 1 point match\n\n Game 1\n {} : 0     Bob : 0\n  1) 31: 8/5 6/5\n"


@pytest.mark.parametrize("name", ["José Núñez", "Zoë", "Jürgen Groß", "Määttä", "Ólafur Þór"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"", b""),
        (b"", b"\x1a"),
        (b"; " + b"x" * 20_000 + b"\n", b""),
    ],
    ids=["plain", "Ctrl-Z", "a long note"],
)
def test_windows_1252_is_taken_for_nothing_else(name, before, after):
    content = before + MATCH.replace("Ann", name).encode("cp1252") + after
    assert read(content).notes.player_names == (name, "Bob")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", ["Zoë", "Клим", "山田"])
def test_unicode_is_taken_for_nothing_else(name, encoding):
    content = ("BMW Open\n" + ONE_PLAY.format(name)).encode(encoding)  # As a bitmap starts
    assert read(content).notes.player_names == (name, "Bob")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_may_stop_inside_a_character(encoding):
    text = MATCH.replace("Ann", "Zoë")
    assert read((text + "; é").encode(encoding)[:-1]) == read(text)

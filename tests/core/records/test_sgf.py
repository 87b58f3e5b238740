"""SGF as GNU Backgammon saves it. test_writing.py has GNU Backgammon load ours."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright import RecordFormat
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import Ending
from tests.support.backgammon import refusal
from tests.support.calls import refused
from tests.support.gnubg import gnubg
from tests.support.records import MATCH, TANDEM, read, write

SGF = """\
(;FF[4]GM[6]CA[UTF-8]MI[length:3][game:0][ws:0][bs:0]PW[Ann]PB[Bob]PC[Our club]RU[Crawford]RE[B+1]
;B[31qtst]
;W[62xrmk]
;B[61lrqr]
;W[66]
;B[double]
;W[drop])
(;FF[4]GM[6]MI[length:3][game:1][ws:0][bs:1]PW[Ann]PB[Bob]RU[Crawford]RE[W+2R]
;W[65xrrm];B[44aeaelplp];W[double];B[take];W[21mkhg];PL[B]DI[53])
(;FF[4]GM[6]MI[length:3][game:2][ws:2][bs:1]PW[Ann]PB[Bob]RU[Crawford:CrawfordGame]RE[B+2R]
;W[42hdfd];B[43aelo])
"""


def played(record):
    return [
        (game.scores, [(t.player, sorted(t.dice), t.move and t.move.notation) for t in game.turns])
        for game in record.games
    ]


def test_it_reads_as_the_same_match_in_text_does():
    assert read(SGF) == read(MATCH)


def mirrored(text):
    letters = "abcdefghijklmnopqrstuvwx"
    table = str.maketrans(letters, letters[::-1])
    return re.sub(r"(?<=\[\d\d)[a-z]+", lambda found: found[0].translate(table), text)


SAVED = {
    "analysis and comments": lambda text: text.replace(
        ";W[66]", ";W[66]C[7 point match\n(;B[double\\] \\\\]A[0][xrmk E ver 3 0.5 0.1]LU[-0.2]"
    ),
    "variations": lambda text: text.replace(";W[drop])", "(;W[drop])(;W[take](;B[11])))"),
    "spaces": lambda text: text.replace(";", " ;\t").replace("][", "] ["),
    "one line": lambda text: text.replace("\n", ""),
    "a mail around it": lambda text: f"Here is my match :)\n\n{text}-- \nAnn",
    "long names": lambda text: text.replace(";W[", ";White[").replace("GM[", "GaMe["),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "lettered from the other end": mirrored,
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_file_as_programs_and_people_save_it_reads_as_the_clean_one_does(saved):
    assert read(SAVED[saved](SGF)) == read(SGF)


def test_a_file_may_stop_anywhere_after_its_first_play():
    whole = read(SGF).games
    for size in range(SGF.index(";W[62"), len(SGF), 3):
        *earlier, last = read(SGF[:size]).games
        assert earlier == whole[: len(earlier)]
        assert last.turns == whole[len(earlier)].turns[: len(last.turns)]
        assert last.result in (None, whole[len(earlier)].result)


def test_the_rules_a_beaver_and_a_loss_on_time_are_read():
    text = "(;GM[6]RU[Jacoby:Nackgammon]RE[B+Time];W[31wtwv];B[double];W[double];B[take])"
    (game,) = read(text).games
    assert (game.start.rules.jacoby, game.start.rules.variant) == (True, Variant.NACKGAMMON)
    assert [turn.move.notation for turn in game.turns][1:] == ["double", "beaver", "timeout"]
    assert (game.result.winner, game.result.ending) == (1, Ending.TIMEOUT)


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("W[62xrmk]", "W[62xsmk]", "WRONG_DISTANCE: game 1, line 3: "),
        ("W[62xrmk]", "W[62xrm]", "game 1, line 3: '62xrm' is not a roll"),
        (";W[66]", ";W[66]?", "line 5: '?' is not a property"),
        (";W[66]", ";W[66];CV[4]", "game 1, line 5: the cube is set by hand"),
        (";W[66]", ";W[66];AE[a:y]AW[a]AB[x]", "game 1, line 5: the checkers are set by hand"),
        ("RE[B+1]", "RE[W+1]", "the winner differs"),
        ("RE[B+1]", "RE[Bob]", "is not a result"),
        ("[ws:2]", "[ws:1]", "game 3, line 10: the score is given as 1-1"),
        ("[length:3][game:1]", "[length:5]", "game 2, line 8: a second match"),
        ("RU[Crawford]", "RU[Hypergammon1]", "UNSUPPORTED_FORMAT: game 1, line 1: 'hypergammon1'"),
        (";W[drop]", ";W[double];B[double]", "cannot beaver"),
    ],
)
def test_a_fault_is_reported_with_its_game_line_and_rule(good, bad, message):
    assert message in refusal(read, SGF.replace(good, bad, 1))


PARTS = ["(", ")", ";", "[", "]", "\\", "W", "B", "W[31hefe]", "B[42qusu]", "[double]", "[take]"]
PARTS += ["AE[a:y]", "AW[a][y]", "AB[x]", "PL[B]", "DI[66]", "CV[2]", "CP[w]", "RE[W+2R]", "RW"]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=12))
def test_arbitrary_text_is_refused_or_gives_a_record_that_can_be_written_back(parts):
    try:
        record = read("(;GM[6]" + "".join(parts), [])
    except RuleError:
        return
    assert read(write(record, "sgf"), []).games == record.games


def test_only_backgammon_is_written_as_sgf_and_only_when_asked(client):
    record, sgf = client.read_record(MATCH.encode()).record, RecordFormat.RECORD_FORMAT_SGF
    assert client.write_record(record, format=sgf).content.startswith(b"(;FF[4]GM[6]")
    assert b"3 point match" in client.write_record(record).content
    with refused("UNSUPPORTED_FORMAT", "tandem cannot be written as SGF"):
        client.write_record(client.read_record(TANDEM.encode()).record, format=sgf)
    with refused("INVALID_REQUEST", "format"):
        client.write_record(record, format=9)


@pytest.mark.gnubg
def test_a_match_that_gnubg_has_analysed_reads_as_its_text_does(tmp_path):
    (tmp_path / "in.mat").write_text(MATCH)
    quick = [f"set analysis {kind} eval plies 0" for kind in ("chequerplay", "cubedecision")]
    gnubg(*quick, f"import mat {tmp_path}/in.mat", "analyse match", f"save match {tmp_path}/out")
    saved = (tmp_path / "out").read_bytes()
    assert b"]A[" in saved
    assert played(read(saved)) == played(read(MATCH))


@pytest.mark.gnubg
@pytest.mark.shared
def test_real_matches_that_gnubg_has_saved_read_as_their_text_does(cases, tmp_path):
    paths = sorted((cases / "matches").glob("*-*"))
    assert len(paths) == 42
    pairs = ((f"import mat {path}", f"save match {tmp_path}/{path.name}") for path in paths)
    gnubg("set jacoby off", *(command for pair in pairs for command in pair))
    for path in paths:
        text, saved = read(path.read_bytes()), read((tmp_path / path.name).read_bytes())
        assert played(saved) == played(text), path.name
        assert [g.result for g in saved.games] == [g.result for g in text.games], path.name


def test_a_legal_bear_off_may_be_spelled_by_a_route_that_is_not():
    text = "(;GM[6];AE[a:y]AW[e][i]AB[x];W[64iccz])"
    assert read(text).games[0].turns[0].move.notation == "9/off"
    assert "CANNOT_BEAR_OFF" in refusal(read, text.replace("AW[e]", "AW[h]"))


FIRST_GAME = "(;FF[4]GM[6]MI[length:0][ws:0][bs:0]RU[Jacoby]RE[W+1R]\n;W[31hefe])\n"
SECOND_GAME = "(;FF[4]GM[6]MI[length:0][ws:1][bs:0]RU[Jacoby]\n;B[42qusu])\n"


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (FIRST_GAME.replace(")", "") + SECOND_GAME, "game 1, line 3: GM belongs in a game's first"),
        (FIRST_GAME + SECOND_GAME[1:], "line 4: a move is outside"),
        (FIRST_GAME + ";B[42qusu])", "line 3: a move is outside"),
        (FIRST_GAME.replace("[31hefe]", "[31hefe]W[42hdfd]"), "game 1, line 2: .*turn"),
        (FIRST_GAME + SECOND_GAME.replace("Jacoby", ""), "game 2, line 3: the rules are not"),
    ],
    ids=["no closing", "no opening", "closed early", "two plays in a node", "other rules"],
)
def test_damage_that_would_lose_a_move_or_a_rule_is_refused(text, saying):
    assert len(read(FIRST_GAME + SECOND_GAME).games) == 2
    with pytest.raises(RuleError, match=saying):
        read(text)

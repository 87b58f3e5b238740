"""Match text as sites and other programs really write it."""

import random

import pytest

from rollwright import Ending as ApiEnding
from rollwright import ErrorReason
from rollwright_core.games.backgammon import xgid
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import Ending
from tests.support.backgammon import refusal
from tests.support.calls import refused
from tests.support.records import MATCH, TANDEM, read, rows, write

OPENING = "52: 13/8 24/22", "61: 13/7 8/7"
BOARD = "---A-bD-B---dC---b-d--a-B-"
NACKGAMMON = "1;0;1;0;1;A;B;0;0;0;1;0;0;-2;-2;0;0;0;4;0;3;0;0;0;-4;4;0;0;0;-3;0;-4;0;0;0;2;2;0;3;1;"


def outcome(text):
    record = read(text)
    for style in "text", "sgf":
        assert read(write(record, style)) == record
    return record.games[-1].result[:3]


@pytest.mark.parametrize(
    ("left", "right", "below"),
    [
        ("???", "Wins 1 point", ""),
        ("00: ????", "Wins 1 point", ""),
        ("00: ????", "", ""),
        ("Resign normal", "Wins 1 point", ""),
        ("Resigns single game", "", ""),
        ("64: 24/20", "Wins 1 point", ""),
        ("44: 13/9(3)", "", " " * 34 + "Wins 1 point"),
        ("43: 13/6", "", "      Resigned Game\n" + " " * 34 + "Wins 1 point"),
        ("43: 13/6", "", " " * 34 + "Resigned Game\n" + " " * 34 + "Wins 1 point"),
        ("43: 13/6", "  3)  Losses 1 point          Wins 1 point", ""),
        ("43: 13/9! 13/10??", "", " " * 34 + "Wins 1 point!"),
    ],
)
def test_each_way_to_write_a_resignation_gives_the_game_to_the_other_player(left, right, below):
    assert outcome(rows(*OPENING, left, right) + below) == (1, 1, Ending.RESIGNED)


def test_a_loss_that_has_lost_its_column_gives_way_to_the_win():
    assert outcome(rows(*OPENING) + " Losses 2 point\n\n      Wins 2 point")[:2] == (0, 2)
    both = rows(*OPENING, "Losses 2 point") + "      Wins 2 point"
    assert "won by both players" in refusal(read, both)


def test_a_resignation_in_words_has_its_size():
    assert outcome(rows(*OPENING, "Resigns gammon"))[:2] == (1, 2)


def test_a_play_that_was_begun_before_a_resignation_is_left_unplayed():
    (game,) = read(rows(*OPENING, "64: 24/20", "Wins 1 point")).games
    assert game.turns[-1][:3] == (0, (6, 4), None)
    assert "MUST_PLAY_BOTH_DICE" in refusal(read, rows(*OPENING, "43: 24/20", "21: 6/3"))


@pytest.mark.parametrize("double", ["Doubles ==> 2", "Doubles -> 2", "Doubles => 2?!", "Doubles!"])
def test_a_double_may_have_any_arrow_or_mark(double):
    assert outcome(rows(*OPENING, double, "Drops??")) == (0, 1, Ending.DROPPED)


def test_a_raccoon_is_refused_by_name():
    text = rows(*OPENING, "Doubles => 2", "Beavers => 4", "Raccoons => 8", "Takes", length=0)
    assert "game 1, line 7: raccoons are not played" in refusal(read, text)


@pytest.mark.parametrize(
    "wins", ["Wins 7 points and the match", "Wins 1 point and the match", "Wins 7 points"]
)
@pytest.mark.parametrize("played", [(), OPENING])
def test_a_win_that_no_resignation_could_give_is_a_forfeit(played, wins):
    assert outcome(rows(*played) + f"      {wins}") == (0, 7, Ending.FORFEIT)


def test_a_match_may_be_forfeited_after_a_game_that_ended():
    record = read(rows(*OPENING, "Doubles => 2", "Drops") + "      Wins 1 point and the match")
    assert [game.result[:3] for game in record.games] == [
        (0, 1, Ending.DROPPED),
        (0, 6, Ending.FORFEIT),
    ]


@pytest.mark.parametrize(("cube", "value", "owner"), [("0", 1, None), ("-1", 2, 0), ("2", 4, 1)])
def test_a_game_starts_from_its_set_pos_line_which_is_written_back(cube, value, owner):
    line = f"; Set Pos={BOARD}/{cube}\n"
    record = read(rows("", "22: 6/4(2) 8/6(2)", before=line))
    start = record.games[0].start
    assert (xgid.write_board(start), start.cube_value, start.cube_owner) == (BOARD, value, owner)
    assert start.on_roll == 1
    assert line.encode() in write(record)
    assert read(write(record)) == read(write(record, "sgf")) == record


def test_a_first_row_that_nobody_played_sets_up_nackgammon():
    record = read(rows("", f"12: Illegal play ({NACKGAMMON})", "31: 23/20 23/22", length=1))
    assert (record.games[0].start.rules.variant, len(record.games[0].turns)) == (
        Variant.NACKGAMMON,
        1,
    )


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (rows(*OPENING, before="; Set Pos=-b--E/0\n"), "line 5: an XGID's board is 26"),
        (rows(*OPENING, before=f"; Set Pos={BOARD}/x\n"), "line 5: '; Set Pos="),
        (rows(*OPENING) + f"; Set Pos={BOARD}/0\n", "line 6: Set Pos moves the checkers after"),
        (f"; Set Pos={BOARD}/0\n" + MATCH, "line 1: Set Pos comes before"),
        (
            '; [Game 1 Position "4HPwATDgc/ABMA"]\n' + rows(before=f"; Set Pos={BOARD}/0\n"),
            "not those",
        ),
        (rows("31: Illegal play (7;0;1;)"), "40 fields"),
        ('; [Game 1 Position "4HPwATDgc/ABMA]\n' + MATCH, "line 1: '; [Game 1 Position"),
        (f'; [Set Pos "{BOARD}/0"]\n' + MATCH, "line 1: Set Pos comes before"),
        (rows(*OPENING, before=f'; [Set Pos "{BOARD}/0"]\n'), "is not 'Set Pos=', a board"),
        (rows(*OPENING, before=f'[Set Position "{BOARD}/0"]\n'), "is not 'Set Pos=', a board"),
        (rows(*OPENING, before=f"; [Set Pos={BOARD}/0]\n"), "is not 'Set Pos=', a board"),
        ("; [Variation]\n" + MATCH, "not a whole header"),
        ("; [Variation HyperGammon (3)]\n" + MATCH, "not a whole header"),
        ("[Variation Nack Gammon]\n" + MATCH, "not a whole header"),
        ("; [Clock Ms reserve 9000, delay 0, increment 0]\n" + MATCH, "not a whole header"),
        ("; [Scores 2 - 1 - 0]\n" + TANDEM, "not a whole header"),
        ("; [Crawford Off]\n" + MATCH, "not a whole header"),
        ('; Variation "NackGammon"]\n' + MATCH, "not a whole header"),
        ("; [MayPass 'On']\n" + TANDEM, "not a whole header"),
        ('; [Game 1 Turn "P1 decline"]\n' + MATCH, "is not a header such as"),
        ('; [Game 1 Turn 40 "P1 resign"]\n' + MATCH, "Game 1 Turn 40: the game ends after 6"),
        ('; [Game 1 Times 1 "soon"]\n' + MATCH, "'soon' is not a time"),
        ('; [Clock Ms "5 minutes"]\n' + MATCH, "write the clock as"),
    ],
    ids=range(23),
)
def test_what_would_change_the_game_is_never_passed_over(text, saying):
    assert saying in refusal(read, text)


def test_a_comment_that_names_one_of_our_headers_is_still_a_comment():
    comments = "; [Crawford game comes next, I think]\n; Set position aside\n"
    assert read(comments + MATCH) == read(MATCH)


def test_a_note_that_would_be_read_as_a_board_is_not_written():
    record = read(MATCH)
    noted = record._replace(notes=record.notes._replace(headers=[("Set Pos", f"{BOARD}/0")]))
    assert "leave it out" in refusal(write, noted)


def test_mangled_odd_files_are_refused_or_give_a_record_that_can_be_written_back():
    rng = random.Random(14)
    texts = [
        rows("", "21: 6/4 6/5", "Doubles => 4", "Takes", before=f"; Set Pos={BOARD}/-1\n"),
        rows("", f"12: Illegal play ({NACKGAMMON})", "31: 23/20!", "???", "Wins 1 and the match"),
        rows(*OPENING, f"12: Illegal play ({NACKGAMMON})", "Doubles", "Beavers", "00: ????"),
    ]
    texts += [write(read(text, []), "sgf").decode() for text in (*texts, MATCH)]
    scraps = [*"01269:/?!() \n;[]-\\abyzWB", "", "", "Takes", "Wins ", "DI[31]", ";B[double]"]
    accepted = 0
    for _ in range(1200):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 1, 1, 9]) :]
        try:
            record = read(text, [])
        except RuleError:
            continue
        accepted += 1
        assert read(write(record, rng.choice(["text", "sgf"])), []).games == record.games, text
    assert accepted > 100


# Each file's winner and points, whether the match is won, and whether it breaks a rule.
ODD_FILES = {
    "galaxy-losses.txt": (0, 4, True, False),
    "galaxy-joined-rows.txt": (1, 2, True, False),
    "forfeit.mat": (0, 5, True, False),
    "set-pos.mat": (0, 1, False, False),
    "nackgammon-marker.mat": (0, 1, True, False),
    "illegal-play-board.mat": (0, 0, False, True),
    "illegal-play-stood.mat": (0, 1, False, True),
    "blank-play.mat": (0, 1, False, True),
    "dead-cube.mat": (0, 4, False, True),
    "half-played.mat": (1, 1, False, False),
    "no-dice.mat": (0, 1, False, False),
    "question-marks.mat": (1, 1, False, False),
    "resign-normal.mat": (1, 1, False, False),
    "resigned-game.mat": (0, 1, False, False),
    "long-arrow.mat": (0, 1, False, False),
    "marked-plays.mat": (0, 1, False, False),
    "gnubg.sgf": (0, 1, True, False),
}


@pytest.mark.shared
@pytest.mark.parametrize("name", ODD_FILES)
def test_each_outside_case_has_its_result(cases, client, name):
    content = (cases / "odd" / name).read_bytes()
    response = client.read_record(content, allow_illegal_plays=True)
    result = response.record.games[-1].result
    found = result.winner, result.points, result.HasField("match_winner"), bool(response.warnings)
    assert found == ODD_FILES[name]
    assert (result.ending == ApiEnding.ENDING_FORFEIT) == (name == "forfeit.mat")
    assert client.replay_record(response.record).games[-1].result == result
    for warning in response.warnings:
        reason = ErrorReason.Name(warning.reason).removeprefix("ERROR_REASON_")
        with refused(reason, warning.message):
            client.read_record(content)

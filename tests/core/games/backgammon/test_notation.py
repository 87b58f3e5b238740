import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.errors import RuleError
from tests.support.backgammon import RULES, after, checkers, notations, position, refusal


@pytest.mark.parametrize(
    ("game", "written", "spellings"),
    [
        (
            position(dice=(6, 2)),
            "24/18 13/11",
            [
                "13/11 24/18",
                " 24/18,13/11\r\n",
                "24 / 18 ,  13 / 11",
                "24/18*\t13/11",
                "24-18 13-11",
            ],
        ),
        (position(dice=(6, 5)), "24/13", ["24/18/13", "24/18 18/13", "18/13 24/18"]),
        (
            position({BAR: 1, 6: 1}, {3: 1}, (3, 1)),
            "bar/22* 6/5",
            ["25/22 6/5", "B/22* 6/5", "6/5 BAR/22", "Bar/22*6/5"],
        ),
        (
            position({6: 3}, {6: 2}, (6, 6)),
            "6/off(3)",
            ["6/0 6/o 6/OFF", "6/off (2) 6/off", "6/0( 3 )"],
        ),
        (
            position({13: 2}, {16: 1}, (2, 2)),
            "13/9*(2)",
            ["13/11(2) 11/9(2)", "13/9(2)*", "13/11/9* 13/9", "11/9(2) 13/11(2)"],
        ),
        (position({24: 1}, {5: 1}, (4, 4)), "24/20*/8", ["24/8", "24/16 16/8"]),
        (position({5: 1, 4: 2}, {6: 2}, (3, 3)), "5/off 4/1(2)", ["2/off 4/1 5/2 4/1"]),
    ],
)
def test_every_spelling_is_read_as_the_one_that_is_written(game, written, spellings):
    assert written in notations(game)
    for spelling in [written, *spellings]:
        assert RULES.parse_move(game, spelling).notation == written


def test_a_collapsed_play_is_ambiguous_when_only_one_path_hits():
    game = position({24: 1}, {7: 1}, (6, 5))
    assert sorted(notations(game)) == ["24/18*/13", "24/19/13"]
    assert refusal(after, game, "24/13") == (
        "AMBIGUOUS_MOVE: 24/13 is ambiguous: play 24/18*/13 or 24/19/13"
    )


def test_a_star_that_no_blot_explains_picks_the_path_that_hits():
    assert checkers(after(position({24: 1}, {7: 1}, (6, 5)), "24/13*"), 1) == {BAR: 1}


def test_a_collapsed_play_hits_if_its_only_path_does():
    game = position({24: 1}, {7: 1, 6: 2}, (6, 5))
    assert RULES.parse_move(game, "24/13").notation == "24/18*/13"


@pytest.mark.parametrize("word", [" PASS\n", "Pass"])
def test_words_are_read_in_any_case(word):
    assert RULES.parse_move(position({BAR: 2}, {1: 2, 2: 2}, (2, 1)), word).notation == "pass"


@pytest.mark.parametrize(
    "text",
    ["", "hello", "13", "13/", "13/10 6", "26/23", "8/5(0)", "8/5(9)", "8/5 " * 500, "\u0668/5"],
)
def test_text_that_is_no_move_is_refused(text):
    message = refusal(after, position(dice=(3, 1)), text)
    assert message.startswith("INVALID_MOVE")
    assert len(message) < 200


@given(st.text() | st.text("0123456789/*() ,-barofBO", max_size=16))
def test_any_text_gives_a_legal_move_or_a_refusal(text):
    game = position(dice=(2, 2) if len(text) % 2 else (3, 1))
    try:
        move = RULES.parse_move(game, text)
    except RuleError:
        return
    assert move.notation in notations(game) or move.notation.startswith("resign")

"""`game.position` gives back the same board and rules."""

from contextlib import suppress
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollwright_core.games.backgammon import ids, xgid
from rollwright_core.games.backgammon.state import Options, Variant
from rollwright_core.games.errors import RuleError
from tests.support.backgammon import RULES, after, refusal
from tests.support.playthroughs import playthrough

BOARD = "-b----E-C---eE---c-e----B-"
XGID = f"XGID={BOARD}:0:0:1:00:0:0:0:0:10"
LINE = "PLAKOTO=24x13,18,13p/24x14,12:on_roll=1:dice=5-2:scores=2-1:variant=tavli:match_length=5"


def rule_sets(variant):
    switch, found = (False, True), {}
    for choice in product(switch, switch, (2, 1024), switch, switch, (0, 1, 3), switch):
        with suppress(RuleError):
            options = Options(variant, *choice)
            found[RULES.new(options).rules] = options
    return found.values()


@pytest.mark.parametrize("variant", Variant)
def test_every_rule_set_comes_back_with_its_board_cube_and_score(variant):
    for seed, options in enumerate(rule_sets(variant)):
        for state, _ in islice(playthrough(RULES, options, seed, resigning=0), 0, 40, 3):
            if not state.result:
                again = RULES.parse_position(RULES.format_position(state))
                assert again == state._replace(turn=0, opening=False, first_roll=False)


def test_hypergammon_is_still_hypergammon_after_the_first_move():
    game = after(RULES.new(Options(Variant.HYPERGAMMON)), (2, 1), "24/21")
    again = RULES.parse_position(RULES.format_position(game))
    assert (again.rules.variant, again.sides) == (Variant.HYPERGAMMON, game.sides)


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        (Options(), "0:1:0"),
        (Options(gammons=True), "0:0:0"),
        (Options(cube=True, jacoby=True), "1:0:10"),
        (Options(match_length=1), "0:1:10"),
        (Options(match_length=7), "0:7:10"),
        (Options(match_length=7, cube=False), "0:7:0:cube=off"),
        (Options(match_length=7, crawford=False), "0:7:10:crawford=off"),
        (Options(cube=True, gammons=False), "0:0:10:gammons=off"),
    ],
)
def test_an_xgid_gains_only_what_it_cannot_say(options, fields):
    assert RULES.format_position(RULES.new(options)) == f"XGID={BOARD}:0:0:1:00:0:0:{fields}"


def test_a_line_holds_pins_and_tavlis_present_game():
    game = RULES.parse_position(LINE)
    assert (game.playing, game.player, game.scores) == (Variant.PLAKOTO, 1, (2, 1))
    assert "PINNED" in refusal(after, game, "24/17", (2, 1), "13/10")
    assert after(game, "resign", "accept", "next").playing is Variant.FEVGA
    assert RULES.format_position(game) == LINE


@pytest.mark.parametrize("clean", [LINE, f"XGID={BOARD}:0:0:1:00:0:0:0:7:0:cube=off"])
@pytest.mark.parametrize(
    "paste", ["\ufeff{}\r\n", "What now? {}, I asked.", "'{}'", "{0}\n> {0}.", "({}: help)"]
)
def test_pasted_text_is_read_as_clean_text_is(clean, paste):
    assert RULES.recognises(paste.format(clean))
    assert RULES.parse_position(paste.format(clean)) == RULES.parse_position(clean)


def test_options_override_a_line():
    game = RULES.new(Options(Variant.PLAKOTO, match_length=0, cube=True), LINE)
    assert RULES.format_position(game) == LINE.partition(":scores")[0] + ":cube=on"
    assert RULES.new(Options(Variant.TAVLI), "fevga=24X15/24x15").playing is Variant.FEVGA


def test_portes_may_start_from_another_programs_id():
    game = RULES.new(Options(Variant.PORTES), "4HPwATDgc/ABMA")
    assert RULES.format_position(game) == "PORTES=24x2,13x5,8x3,6x5/24x2,13x5,8x3,6x5"


def test_an_xgid_of_two_stacks_on_24_is_backgammon():
    game = RULES.parse_position("XGID=-o----------------------O-:0:0:1:00:0:0:0:0:10")
    assert game.playing is Variant.STANDARD


@pytest.mark.parametrize("variant", [Variant.PLAKOTO, Variant.FEVGA, Variant.LONG_NARDI])
def test_other_programs_ids_refuse_a_game_that_they_cannot_hold_by_name(variant):
    options = Options(variant)
    game, cannot = RULES.new(options), f"cannot hold a game of {variant.title}"
    ogid = "11ccccchhjjjjkk:66666888dddddop:B1N:62:W:R:3:1:7:14"
    for form, attempt, *arguments in [
        ("an XGID", RULES.new, options, XGID),
        ("an XGID", RULES.parse_position, f"{XGID}:variant={variant.name}"),
        ("an XGID", xgid.write, game),
        ("an OGID", RULES.new, options, ogid),
        ("a GNU Position ID", RULES.new, options, "4HPwATDgc/ABMA"),
        ("a GNU Position ID", ids.position_id, game),
    ]:
        assert refusal(attempt, *arguments).startswith(f"UNSUPPORTED_FORMAT: {form} {cannot}")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("PLAKOTO=24x15", "both players' checkers"),
        ("PLAKOTO=24x16/24x15", "'24x16' cannot be"),
        ("PLAKOTO=24x15/24x13, 18x2", "' 18x2' cannot be"),
        ("PLAKOTO=24,24/24x15", "name each point once"),
        ("PLAKOTO=24x15,3/24x15", "16 checkers"),
        ("PLAKOTO=3p/24x15", "no free opposing checker"),
        ("FEVGA=24x15/24x15:dice=7-1", "'7-1' cannot be a position's dice"),
        ("FEVGA=24x15/24x15:dice=5-2:doubled=on", "a double cannot be waiting"),
        ("FEVGA=24x15/24x15:scores=1-0", "scores need a match_length"),
        ("FEVGA=24x15/24x15:variant=plakoto", "Plakoto has no game of Fevga"),
        ("LONG_NARDI=24x15/24x15:variant=tavli", "Tavli has no game of Long Nardi"),
        (f"{XGID}:variant=hypergamon", "'hypergamon' cannot be"),
        (f"{XGID}:cubes=off", "no field 'cubes'"),
        (f"{XGID} {LINE}", "two different positions"),
        (f"{XGID}:cube=off {XGID}:gammons=off", "two different positions"),
        (f"{LINE} FEVGA=24x15/24x15", "two different positions"),
    ],
)
def test_unsound_text_is_refused_with_its_cause(text, why):
    assert RULES.recognises(text)
    assert why in refusal(RULES.parse_position, text)


def test_a_line_is_not_read_as_a_game_with_another_board():
    assert "is of Plakoto, not of Fevga" in refusal(RULES.new, Options(Variant.FEVGA), LINE)


FIELDS = (
    "variant=tavli variant=standard variant=hypergammon cube=on cube=off gammons=off jacoby=on "
    "beavers=on crawford=on crawford=off cube_limit=1 cube_limit=2 match_length=0 match_length=3 "
    "match_length=99 on_roll=1 dice=6-6 cube_value=2 cube_value=32768 cube_owner=0 doubled=on "
    "scores=2-0 scores=3-3 crawford_game=on"
)


@settings(max_examples=400)
@given(
    st.sampled_from([XGID, "PORTES=25,1/24", "PLAKOTO=24p,1/24p,1", "FEVGA=-/2", "FEVGA=3/3"]),
    st.lists(st.sampled_from(FIELDS.split()), max_size=5),
)
def test_any_fields_give_a_sound_game_or_a_refusal(start, fields):
    try:
        game = RULES.parse_position(":".join([start, *fields]))
    except RuleError:
        return
    assert RULES.unpack(RULES.pack(game)) == game
    assert RULES.parse_position(RULES.format_position(game)) == game

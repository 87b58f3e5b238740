"""Positions as other programs copy them, with whatever text is around them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright_core.games.backgammon.game import Backgammon
from rollwright_core.games.backgammon.ids import match_id, position_id
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import RuleError
from rollwright_core.games.tandem.state import Options as TandemOptions
from tests.support.backgammon import refusal
from tests.support.calls import refused

RULES = Backgammon()
read = RULES.parse_position

START = "-b----E-C---eE---c-e----B-"
# One position in each form: player 1, on the bar and owning the cube, has 6-2 to play at 3-1 to 7.
XGID = "XGID=aa---BD-B---eE---c-e----B-:1:-1:-1:62:3:1:0:7:10"
OGID = "11ccccchhjjjjkk:66666888dddddop:B1N:62:W:R:3:1:7:14"
POINTS = [-1, -1, 0, 0, 0, 2, 4, 0, 2, 0, 0, 0, -5, 5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2, 0]
DIAGRAM = """
X:Zoë   O:山田
Spielstand X:3 O:1 7 pt.(s) match.
 +13-14-15-16-17-18------19-20-21-22-23-24-+
 | X           O    |   | O              X |
Doppler: 2, O am Zug 62
    1. XG Roller++ Bar/23 13/7                  eq:-0,312
      Spieler:  41,20% (G:9,91% B:0,35%)
"""


SNOWIE = "7;0;0;0;1;Zoë;Bob;0;1;3;2;1;0;-2;0;0;0;0;5;0;3;0;0;0;-5;5;0;0;0;-2;0;-4;-2;0;0;0;1;1;6;2;"


def test_a_snowie_position_is_read_from_the_side_on_roll():
    assert RULES.format_position(read(SNOWIE)) == XGID
    for damaged in SNOWIE[:-4], SNOWIE.replace(";2;1;0;-2", ";3;1;0;-2"), SNOWIE + "0;":
        assert "a Snowie position has" in refusal(read, damaged)


@pytest.mark.parametrize("label", ["OGID:", "ogid:", "OGID: ", "OGID="])
def test_an_ogid_may_follow_its_label_closely(label):
    assert read(label + OGID) == read(OGID)


def test_gnubgs_ids_after_a_dropped_beaver_are_a_finished_game():
    assert read("sGfwATDgc/ABMA:QQwAACAAAAAA").result[:2] == (0, 2)


@pytest.mark.parametrize(("ending", "crawford"), [("0:0", True), ("0:1", False), ("1:0", False)])
def test_either_last_field_of_a_fibs_board_says_that_the_crawford_game_is_past(ending, crawford):
    board = fibs(cube=(1, 1, 1, 0), match=(7, 6, 1)).removesuffix("0:0") + ending
    assert read(board).crawford_game == crawford


def fibs(points=POINTS, turn=-1, dice=(0, 0, 6, 2), cube=(2, 0, 1, 0), **fields):
    colour, direction = fields.get("colour", 1), fields.get("direction", -1)
    rest = (colour, direction, 0, 25, 0, 0, *fields.get("bars", (0, 1)), 0, 0)
    numbers = (*fields.get("match", (7, 3, 1)), *points, turn, *dice, *cube, *rest)
    return "board:You:Bob:" + ":".join(map(str, (*numbers, fields.get("after_crawford", 0), 0)))


POSITION_ID, MATCH_ID = position_id(read(XGID)), match_id(read(XGID))


@pytest.mark.parametrize(
    "text",
    [
        XGID + "\n" + DIAGRAM * 20,
        DIAGRAM + XGID.removeprefix("XGID=") + "\r\n" + DIAGRAM,
        f"What would you do here ({XGID})?",
        f"局面は{XGID}です",
        f"\ufeff{XGID[:20]}\u200b{XGID[20:]}\u00a0.",
        f" GNU Backgammon  Position ID: {POSITION_ID}\n    Match ID   : {MATCH_ID}\n{DIAGRAM}",
        f" GNU Backgammon  ID de position: {POSITION_ID}\r\n    ID du match : {MATCH_ID}\r\n",
        f"Position-ID: {POSITION_ID}    Match-ID: {MATCH_ID}",
        f"Match ID: {MATCH_ID}{DIAGRAM}Position ID: {POSITION_ID}",
        f"{DIAGRAM}GNUBGID {POSITION_ID} {MATCH_ID}",
        f"See {POSITION_ID}:{MATCH_ID}, which I got wrong.",
        OGID,
        f"OGID={OGID}{DIAGRAM}",
        fibs(),
        "> " + fibs(dice=(6, 2, 6, 2)) + "\n\0",
        fibs([0, *POINTS[1:]], bars=(0, -1)),
        fibs([-count for count in POINTS[::-1]], turn=1, colour=-1, direction=1),
        f"{XGID}\n{POSITION_ID}:{MATCH_ID}\n{OGID}\n{fibs()}\n{XGID}",
        f"Position ID: {POSITION_ID}\n{XGID}",
        f"Look at {XGID}: what would you play?",
        f"I had _{XGID}_ in the final.",
        f"{XGID}\nThis position identifications quiz has the position ID underneath.",
        f"The match ID below is from a match identical to ours.\n{POSITION_ID}:{MATCH_ID}"
        f"\nPosition ID: {POSITION_ID} Match ID: {MATCH_ID}",
        f"The position ID is {POSITION_ID} and the match ID is {MATCH_ID}.",
    ],
    ids=range(24),
)
def test_each_form_of_a_position_is_found_and_reads_the_same(text):
    assert RULES.recognises(text)
    assert RULES.format_position(read(text)) == XGID


@pytest.mark.parametrize(
    "text",
    [
        f"{XGID}\n{XGID.replace(':62:', ':61:')}",
        f"{XGID} or {XGID.replace(':10', ':3')}",
        f"{XGID}\nPosition ID: 4HPwATDgc/ABMA",
        f"{OGID}\n{fibs(match=(7, 1, 3))}",
        f"Position ID: {POSITION_ID} Match ID: {MATCH_ID}\nMatch ID: cAkAAAAAAAAA",
    ],
)
def test_two_different_positions_in_one_paste_are_refused(text):
    assert "INVALID_POSITION: the text holds two different positions" in refusal(read, text)


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (f"Look: {XGID[:-5]}\n{DIAGRAM}", "10 fields"),
        (f"Look: {XGID}:7", "10 fields"),
        (f"Look: {XGID.replace('eE', 'E')}", "has 25"),
        (f"Position ID: {POSITION_ID}\n{DIAGRAM}Match ID: {MATCH_ID[:-1]}", "Match ID of 12"),
        (OGID.replace(":62:", ":72:"), "'72' cannot be an OGID's dice"),
        (fibs()[:-4], "50 numbers after the names, not 48"),
        (fibs(turn=0), "of a game in play"),
        (fibs(cube=(3, 0, 1, 0)), "power of two"),
        (fibs([1, *POINTS[1:]]), "other player's bar"),
    ],
)
def test_a_damaged_id_is_refused_by_its_own_reader(text, saying):
    assert saying in refusal(read, text)


OGID_START = "11ccccchhhjjjjj:66666888dddddoo"
START_POINTS = [0, -2, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, -5, 5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2, 0]


def fibs_start(cube, **fields):
    return fibs(START_POINTS, dice=(0,) * 4, cube=cube, bars=(0, 0), **fields)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (f"{OGID_START}:N0N", "0:0:1:00:0:0:0:0:10"),
        (f"{OGID_START}:N0N:31:B::0:0:5:", "0:0:1:31:0:0:0:5:10"),
        (f"{OGID_START}:B1O::B:D:1:2:9:11", "1:-1:-1:D:1:2:0:9:10"),
        (f"{OGID_START}:N0N:65:W:R:6:5:7C:42", "0:0:-1:65:6:5:1:7:10"),
        (f"{OGID_START}:N0N::W:C:6:5:7L", "0:0:-1:00:6:5:0:7:10"),
        (fibs_start((1, 1, 1, 1)), "0:0:-1:D:3:1:0:7:10"),
        (fibs_start((1, 1, 1, 0), match=(7, 6, 1)), "0:0:-1:00:6:1:1:7:10"),
        (fibs_start((1, 0, 1, 0), match=(7, 6, 1), after_crawford=1), "0:0:-1:00:6:1:0:7:10"),
        (fibs_start((4, 1, 0, 0), match=(9999, 6, 1)), "2:1:-1:00:0:0:0:0:10"),
        # A maximum of 0 is no limit, unless nothing shows a cube.
        (f"{START}:1:1:1:00:0:0:0:7:0", "1:1:1:00:0:0:0:7:10"),
        (f"{START}:0:0:1:00:0:0:0:5:0", "0:0:1:00:0:0:0:5:10"),
        (f"{START}:0:0:1:00:0:0:1:0:0", "0:0:1:00:0:0:1:0:10"),
        (f"{START}:1:1:1:00:0:0:0:0:0", "1:1:1:00:0:0:0:0:10"),
        (f"{START}:0:0:1:00:0:0:0:0:0", "0:0:1:00:0:0:0:0:0"),
        (f"{START}:0:0:1:00:0:0:0:1:0", "0:0:1:00:0:0:0:1:0"),
    ],
)
def test_the_cube_and_the_score_are_read_from_each_form(text, fields):
    assert RULES.format_position(read(text)) == f"XGID={START}:{fields}"


def test_an_ogid_with_three_checkers_a_side_is_hypergammon():
    state = read("15c:dno:N0N::B::0:0:0:0:3")
    assert (state.rules.variant, state.sides[0][0]) == (Variant.HYPERGAMMON, 0)


def test_a_match_id_just_after_a_beaver_reads_as_an_xgid_with_a_beaver():
    xgid = "XGID=-b---BD-B---eE---c-e----B-:0:0:-1:B:0:0:3:0:10"
    assert read("sGfwATDgc/ABMA:QRkAAAAAAAAA") == read(xgid)


SCRAPS = st.sampled_from([*":-=/ \n019BDN?q", "", "-1", "99999", "XGID=", "Match ID:", "board:"])


@given(
    st.sampled_from([XGID, OGID, fibs(), f"Position ID: {POSITION_ID} Match ID: {MATCH_ID}"]),
    st.lists(st.tuples(st.integers(0, 150), st.integers(0, 3), SCRAPS | st.text()), max_size=3),
)
def test_mangled_text_is_refused_or_gives_a_sound_game(text, edits):
    for at, size, scrap in edits:
        text = text[:at] + scrap + text[at + size :]
    try:
        state = read(text)
    except RuleError:
        return
    assert RULES.unpack(RULES.pack(state)) == state


def test_a_tandem_position_is_found_in_a_paste_too():
    tandem = GAMES["tandem"]
    line = tandem.format_position(tandem.roll(tandem.new(TandemOptions()), (4,)))
    assert tandem.recognises(f"Best move?\n{line}")
    assert tandem.format_position(tandem.parse_position(f"See {line} please")) == line
    assert "two different" in refusal(tandem.parse_position, f"{line} {line.replace(':4:', ':5:')}")


def test_a_tandem_position_never_loses_its_last_fences():
    tandem = GAMES["tandem"]
    state = tandem.new(TandemOptions(players=4))
    for _ in range(8):
        state = tandem.roll(state, (1,))
        state = tandem.apply(state, tandem.legal_moves(state)[0])
    line = tandem.format_position(state)
    start, _, last = line.rpartition(",")
    assert "/" not in last
    assert tandem.format_position(tandem.parse_position(f"See {line}, please")) == line
    assert tandem.format_position(tandem.parse_position(f"See {start},\n{last}")) == line
    for text in f"{start},{last[:2]}", f"{line}x", f"{line}/", f"See {start},\n{last} please":
        assert "INVALID_POSITION" in refusal(tandem.parse_position, text)


def test_a_long_paste_is_taken_wherever_position_text_is(client):
    paste = (XGID + DIAGRAM * 99).encode()[: 16 * 1024].decode(errors="ignore")
    assert client.get_game(paste).game.position == XGID
    assert client.new_game(position=paste).game.position == XGID
    with refused("INVALID_POSITION", "two different positions"):
        client.get_game(f"{XGID} {client.new_game(tandem={}).game.position}")

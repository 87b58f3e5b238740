import pytest
from hypothesis import given
from hypothesis import strategies as st

from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, MoveKind, Result
from rollwright_core.games.tandem.state import Hole, Move, Options
from tests.support.tandem import NORTH_AWAY, TANDEM, play, position, random_position, refusal

EXAMPLE = "TANDEM=3:0:4:c1g1,h1l1,n1r1,s1w1/a3a7,a8a12,a14a18,a19a23/c25g25,h25l25,n25r25,s25w25/"
POSITIONS = st.integers(0, 2**32).map(random_position)


def assert_sound(state):
    """Whatever is accepted can be played on, and is written back as it was read."""
    assert TANDEM.unpack(TANDEM.pack(state)) == state
    assert bool(TANDEM.legal_moves(state)) != bool(state.result)


@pytest.mark.parametrize("text", ["c1-g5", "C1G5", " c1 - g5\r\n", "c1 g5", "c1\N{EN DASH}g5"])
def test_a_move_is_read_in_any_case_and_spacing(text):
    assert TANDEM.parse_move(position(die=4), text).notation == "c1-g5"


@pytest.mark.parametrize("text", ["", "c1", "c1-g5-g9", "13/8", "c\u0661-g5", "resign gammon"])
def test_text_that_is_no_move_is_refused(text):
    assert refusal(TANDEM.parse_move, position(die=4), text)[0] == Reason.INVALID_MOVE


def test_a_position_is_written_as_the_rules_page_shows():
    assert TANDEM.format_position(TANDEM.roll(TANDEM.new(Options(3)), (4,))) == EXAMPLE


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE.lower(),
        EXAMPLE.upper(),
        f"\ufeff  {EXAMPLE.replace(',', ', ')}\r\n",
        EXAMPLE.replace("/", "/\n"),
        EXAMPLE.removeprefix("TANDEM="),
        EXAMPLE.replace("c1g1", "g1c1"),
    ],
)
def test_a_position_is_read_however_it_was_pasted(text):
    assert TANDEM.recognises(text)
    assert TANDEM.format_position(TANDEM.parse_position(text)) == EXAMPLE


@pytest.mark.parametrize(
    "text", ["4HPwATDgc/ABMA:cAkAAAAAAAAA", "-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10", ""]
)
def test_backgammon_positions_are_not_taken_for_tandem(text):
    assert not TANDEM.recognises(text)


@pytest.mark.parametrize(
    ("old", "new", "reason", "words"),
    [
        ("3:0:4:", "3:0:", Reason.INVALID_POSITION, "must start with"),
        ("s25w25/", "s25w25", Reason.INVALID_POSITION, "4 colours"),
        ("c1g1", "c1", Reason.INVALID_POSITION, "'c1' is not a fence"),
        ("c1g1", "c0g0", Reason.INVALID_POSITION, "from a1 to y25"),
        ("c1g1", "x9z9", Reason.INVALID_POSITION, "from a1 to y25"),
        ("3:0:4", "3:0:7", Reason.INVALID_DICE, "not 7"),
        ("3:0:4", "5:0:4", Reason.IMPOSSIBLE_POSITION, "2, 3 or 4 players"),
        ("3:0:4", "3:3:4", Reason.IMPOSSIBLE_POSITION, "no player 3"),
        ("3:0:4", "4:3:4", Reason.IMPOSSIBLE_POSITION, "player 3 is to move, but has no fences"),
        ("3:0:4", "2:0:4", Reason.IMPOSSIBLE_POSITION, "both west and east"),
        ("w25/", "w25/y3y7,y8y12,y14y18,y19y23", Reason.IMPOSSIBLE_POSITION, "east has fences"),
        ("c1g1,", "", Reason.IMPOSSIBLE_POSITION, "south has 3"),
        ("c1g1", "c1g1,m5m6", Reason.IMPOSSIBLE_POSITION, "south has 5"),
        ("c1g1", "c1g2", Reason.IMPOSSIBLE_POSITION, "c1g2 is diagonal"),
        ("c1g1", "c1c8", Reason.IMPOSSIBLE_POSITION, "is 7 long"),
        ("c1g1", "c1c1", Reason.IMPOSSIBLE_POSITION, "is 0 long"),
        ("c1g1", "c1h1", Reason.IMPOSSIBLE_POSITION, "h1l1 crosses south's fence c1h1 at h1"),
        ("c1g1", "a5c5", Reason.IMPOSSIBLE_POSITION, "a3a7 crosses south's fence a5c5 at a5"),
        ("c1g1", "h1l1", Reason.IMPOSSIBLE_POSITION, "crosses"),
        (EXAMPLE[13:], "///", Reason.IMPOSSIBLE_POSITION, "no fences"),
    ],
)
def test_a_bad_position_is_refused_with_its_fault(old, new, reason, words):
    found, message = refusal(TANDEM.parse_position, EXAMPLE.replace(old, new))
    assert found == reason
    assert words in message


def test_two_players_cannot_both_have_finished():
    reason, message = refusal(
        position, south="b25c25,d25e25,f25g25,h25i25", north="b1c1,d1e1,f1g1,h1i1"
    )
    assert reason == Reason.IMPOSSIBLE_POSITION
    assert "two players have finished" in message


@pytest.mark.parametrize("hole", [Hole(-1, 0), Hole(25, 0), Hole(2, 2**31 - 1), Hole(34, -1)])
def test_holes_off_the_board_are_refused_in_structures(hole):
    south, *others = position().fences
    board = (((Hole(2, 0), hole), *south[1:]), *others)
    assert refusal(TANDEM.new, Options(board=board))[0] == Reason.IMPOSSIBLE_POSITION
    for start, end, reason in (hole, Hole(6, 4), Reason.NO_PEG), (Hole(2, 0), hole, Reason.NO_ROOM):
        move = Move(MoveKind.PLAY, 0, start=start, end=end)
        assert refusal(TANDEM.check_move, position(die=4), move)[0] == reason


def test_options_override_position_text():
    state = TANDEM.new(Options(players=4, may_pass=True), EXAMPLE, first_player=1)
    assert (state.rules, state.player, state.dice) == ((4, True, 2000), 1, (4,))


def test_the_text_of_a_finished_game_gives_its_result():
    won = position(south="b25c25,d25e25,f25g25,h25i25", north=NORTH_AWAY, player=1, die=3)
    assert (won.result, won.dice) == (Result(0, 1, Ending.FINISHED), ())
    left = TANDEM.format_position(play(position(players=2), "resign"))
    assert TANDEM.parse_position(left).result == Result(1, 1, Ending.RESIGNED)


def test_packed_bytes_never_change():
    packed = "41070000d007021007100d1012104030e030a0314032021307130d131213"
    assert TANDEM.pack(TANDEM.parse_position(EXAMPLE)).hex() == packed


@given(POSITIONS, st.booleans(), st.sampled_from([1, 65_535, 65_536, 2**31 - 1]))
def test_a_state_survives_text_and_bytes(state, may_pass, max_turns):
    assert TANDEM.parse_position(TANDEM.format_position(state)) == state
    rules = state.rules._replace(may_pass=may_pass, max_turns=max_turns)
    text = TANDEM.format_position(state := state._replace(rules=rules))
    assert TANDEM.parse_position(text) == TANDEM.parse_position(f"Try {text}, please.") == state
    state = state._replace(turn=max_turns - 1)
    assert_sound(state)
    assert_sound(TANDEM.apply(state, TANDEM.legal_moves(state)[0]))
    assert_sound(play(state, "resign"))


@given(st.text() | st.from_regex(r"[a-z][0-9]{1,2}-?[a-z][0-9]{1,2}", fullmatch=True))
def test_any_text_is_a_legal_move_or_is_refused(text):
    state = position(die=2)
    try:
        move = TANDEM.parse_move(state, text)
    except RuleError:
        return
    assert move in TANDEM.legal_moves(state)


@given(
    POSITIONS,
    st.integers(0, 120),
    st.integers(0, 3),
    st.text("abmyz0129:,/", max_size=3) | st.text(),
)
def test_any_edit_of_position_text_is_sound_or_is_refused(state, at, cut, insert):
    text = TANDEM.format_position(state)
    for edited in insert, text[:at] + insert + text[at + cut :]:
        try:
            read = TANDEM.parse_position(edited)
        except RuleError:
            continue
        assert_sound(read)


@given(POSITIONS, st.binary(max_size=50))
def test_any_bytes_unpack_to_exactly_themselves_or_are_refused(state, junk):
    packed = TANDEM.pack(state)
    whole = int.from_bytes(packed, "little")
    flips = [(whole ^ 1 << bit).to_bytes(len(packed), "little") for bit in range(96)]
    for data in junk, packed[: len(junk)], packed + junk, packed[:6] + junk, *flips:
        try:
            state = TANDEM.unpack(data)
        except RuleError:
            continue
        assert TANDEM.pack(state) == data
        assert_sound(state)

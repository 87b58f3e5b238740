import random
import re
from base64 import b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollwright_core.games.backgammon.board import pip_count
from rollwright_core.games.backgammon.ids import match_id, position_id
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Options, Rules, Variant
from rollwright_core.games.errors import RuleError
from rollwright_core.games.protocol import Phase
from tests.support.backgammon import RULES, START, after, checkers, position, refusal, side
from tests.support.gnubg import gnubg
from tests.support.playthroughs import playthrough

BOARD = "-b----E-C---eE---c-e----B-"
XGID = "XGID=-aa---EBB---dDa--c-e----B-:0:0:1:16:0:0:3:0:8"
CLUB_GAMES = [Options(cube=True, jacoby=True, beavers=True), Options(match_length=5)]


def gnu_ids(game):
    return f"{position_id(game)}:{match_id(game)}"


def club_states(seeds):
    return [
        state
        for options in CLUB_GAMES
        for seed in seeds
        for state, _ in playthrough(RULES, options, seed)
    ]


def test_the_start_has_its_known_id_and_pip_count():
    game = RULES.new(Options())
    assert (position_id(game), pip_count(game.sides[0])) == ("4HPwATDgc/ABMA", 167)


def test_a_position_id_lists_the_side_that_is_not_on_roll_first():
    game = RULES.parse_position("HC/wATDg8+AxAA")
    assert checkers(game, 0) == {16: 2, 13: 4, 8: 4, 6: 5}
    assert (game.rules, game.player, game.phase, game.opening) == (Rules(), 0, Phase.ROLL, False)
    assert position_id(game) == "HC/wATDg8+AxAA"


def test_a_named_starter_gets_the_movers_side_of_a_bare_position_id():
    game = RULES.new(Options(), "HC/wATDg8+AxAA", first_player=1)
    assert (game.player, position_id(game)) == (1, "HC/wATDg8+AxAA")


def test_a_match_id_gives_the_score_the_cube_and_the_dice():
    game = RULES.parse_position("4HPwATDgc/ABMA:QYkqASAAIAAA")
    assert game.rules == Rules(gammons=True, cube=True, match_length=9, crawford=True)
    assert (game.scores, game.cube_value, game.cube_owner) == ((2, 4), 2, 0)
    assert (game.player, game.dice) == (1, (5, 2))
    assert match_id(game) == "QYkqASAAIAAE"  # A match is played without the Jacoby rule.


def test_an_xgid_is_read_and_written_back():
    game = RULES.parse_position(XGID)
    assert game.rules == Rules(gammons=True, cube=True, cube_limit=256, jacoby=True, beavers=True)
    assert (position_id(game), game.player, game.dice) == ("4HPkASjg2+ABMA", 0, (1, 6))
    assert RULES.format_position(game) == XGID


def test_an_xgids_top_player_is_player_1_and_its_turn_names_the_doubler():
    game = RULES.parse_position("XGID=aa----E-C---eE---c-e----AA:1:-1:-1:D:1:2:0:7:10")
    assert checkers(game, 0)[BAR] == checkers(game, 1)[BAR] == 1
    assert (game.on_roll, game.player, game.phase) == (1, 0, Phase.RESPOND)
    assert (game.cube_value, game.cube_owner, game.scores) == (2, 1, (1, 2))


def test_a_beavered_xgid_has_the_cube_at_four_times_its_value():
    game = RULES.parse_position(f"{BOARD}:0:0:1:B:0:0:2:0:10")
    assert (game.cube_value, game.cube_owner, game.player) == (4, 1, 0)


def test_an_xgid_with_a_maximum_of_one_has_gammons_and_no_cube():
    assert RULES.parse_position(f"{BOARD}:0:0:1:00:0:0:0:0:0").rules == Rules(gammons=True)


def test_the_plain_game_is_shared_as_a_one_point_match_and_read_back_as_itself():
    text = RULES.format_position(position())
    assert text == f"XGID={BOARD}:0:0:1:00:0:0:0:1:0"
    assert RULES.parse_position(text) == position()


@pytest.mark.parametrize(
    ("clean", "pasted"),
    [
        (XGID, f"  {XGID}\r\n"),
        (XGID, f"\ufeff{XGID}\u00a0"),
        (XGID, XGID.removeprefix("XGID=")),
        (XGID, XGID.replace("XGID=", "xgid = ").replace(":", " : ")),
        (f"{BOARD}:0:0:1:D:0:0:0:0:10", f"{BOARD}:0:0:1:d:0:0:0:0"),
        ("HC/wATDg8+AxAA", " HC/wATDg8+AxAA==\n"),
        ("HC/wATDg8+AxAA:QYkqASAAIAAA", "HC/wATDg8+AxAA : QYkqASAAIAAA"),
        ("HC/wATDg8+AxAA:QYkqASAAIAAA", "Position ID: HC/wATDg8+AxAA\n  Match ID   : QYkqASAAIAAA"),
    ],
)
def test_pasted_text_is_read_as_clean_text_is(clean, pasted):
    assert RULES.recognises(pasted)
    assert RULES.parse_position(pasted) == RULES.parse_position(clean)


def test_options_override_position_text():
    game = RULES.new(Options(match_length=7, scores=(6, 2)), XGID)
    assert (game.rules.jacoby, game.rules.crawford, game.crawford_game) == (False, True, True)
    game = RULES.new(Options(cube=False), f"{BOARD}:2:1:1:00:0:0:3:0:10")
    assert (game.rules, game.cube_value, game.cube_owner) == (Rules(gammons=True), 1, None)


def test_a_variant_is_known_by_its_start_or_by_the_options():
    hyper = RULES.new(Options(variant=Variant.HYPERGAMMON))
    assert RULES.parse_position(position_id(hyper)).sides == hyper.sides
    later = position_id(after(hyper, (2, 1), "24/21"))
    assert RULES.parse_position(later).sides[0][0] == 12
    assert RULES.new(Options(variant=Variant.HYPERGAMMON), later).sides[0][0] == 0


@pytest.mark.parametrize(
    ("mover", "opponent", "why"),
    [
        (START | {6: 6}, START, "16 checkers"),
        (START | {0: 1}, START, "16 checkers"),
        ({6: 300}, START, "300 checkers"),
        ({6: -1, 5: 2}, START, "-1 checkers"),
        ({19: 1}, START, "both players have checkers on one point"),
        ({}, {}, "neither player"),
        (*[dict.fromkeys([*range(1, 7), BAR], 2)] * 2, "closed board"),
    ],
)
def test_an_impossible_board_is_refused(mover, opponent, why):
    message = refusal(RULES.new, Options(board=(side(mover), side(opponent))))
    assert message.startswith("IMPOSSIBLE_POSITION")
    assert why in message


@pytest.mark.parametrize(
    ("text", "reason", "why"),
    [
        (f"{BOARD.replace('E', 'F', 1)}:0:0:1:00:0:0:0:0:10", "IMPOSSIBLE_POSITION", "16"),
        (f"A{BOARD[1:]}:0:0:1:00:0:0:0:0:10", "IMPOSSIBLE_POSITION", "other player's bar"),
        (f"{BOARD}:0:0:1:00:5:0:0:5:10", "IMPOSSIBLE_POSITION", "5-0"),
        (f"{BOARD}:0:0:1:00:1:0:1:5:10", "IMPOSSIBLE_POSITION", "not a Crawford game"),
        (f"{BOARD}:1:1:1:00:4:0:1:5:10", "IMPOSSIBLE_POSITION", "Crawford"),
        (f"{BOARD}:0:0:-1:D:4:0:1:5:10", "IMPOSSIBLE_POSITION", "Crawford"),
        (f"{BOARD}:1:-1:1:D:0:0:0:0:10", "IMPOSSIBLE_POSITION", "opponent owns"),
        (f"{BOARD}:4:1:1:00:0:0:0:0:3", "IMPOSSIBLE_POSITION", "limit of 8"),
        (f"{BOARD}:0:0:1:70:0:0:0:0:10", "INVALID_DICE", "not 7"),
        (f"{BOARD}:0:0:1:R:0:0:3:0:10", "INVALID_POSITION", "raccoon"),
        (f"{BOARD}:0:0:0:00:0:0:0:0:10", "INVALID_POSITION", "turn"),
        (f"{BOARD}:0:0:1:00:0:0:0:99:10", "INVALID_POSITION", "at most 64"),
        (f"{BOARD[1:]}:0:0:1:00:0:0:0:0:10", "INVALID_POSITION", "has 25"),
        (f"{BOARD}:0:0:1", "INVALID_POSITION", "10 fields"),
        ("4HPwATDgc/ABM", "INVALID_POSITION", "14 characters"),
        ("4HPwATDgc/ABMA:QYkq", "INVALID_POSITION", "Match ID"),
        ("AAAAAAAAAAAAgA", "INVALID_POSITION", "past its last point"),
        ("//////////////", "IMPOSSIBLE_POSITION", "checkers"),
    ],
)
def test_unsound_position_text_is_refused_with_its_cause(text, reason, why):
    assert RULES.recognises(text)
    message = refusal(RULES.parse_position, text)
    assert message.startswith(reason)
    assert why in message


def test_gnu_ids_keep_the_cube_the_score_the_offers_and_the_result():
    for game in club_states(range(3)):
        again = RULES.parse_position(gnu_ids(game))
        assert gnu_ids(again) == gnu_ids(game)
        assert (again.result, again.resignation) == (game.result, game.resignation)


def test_packed_bytes_never_change_meaning():
    game = after(RULES.parse_position("4HPwATDgc/ABMA:QYkqASAAIAAA"), "13/6", (0, "resign gammon"))
    assert RULES.pack(game).hex() == "e073f00130e0e7e001300100ad24028808040800"


def _is_sound(game):
    assert RULES.unpack(RULES.pack(game)) == game
    assert game.phase == Phase.OVER or RULES.legal_moves(game)
    assert sum(game.sides[0]) == sum(game.sides[1]) in (3, 15)


NUMBER = st.sampled_from(["0", "0", "1", "1", "-1", "2", "3", "5", "10", "16", "D", "B", "63", ""])


@settings(max_examples=300)
@given(
    st.text()
    | st.builds(
        lambda board, fields: ":".join([board, *fields]),
        st.just(BOARD) | st.text("-------abABp", min_size=26, max_size=26),
        st.lists(NUMBER, min_size=8, max_size=10),
    )
    | st.binary(min_size=10, max_size=10).map(lambda key: b64encode(key).decode())
    | st.binary(min_size=9, max_size=9).map(lambda id: f"4HPwATDgc/ABMA:{b64encode(id).decode()}")
)
def test_any_text_gives_a_sound_game_or_a_refusal(text):
    try:
        game = RULES.parse_position(text)
    except RuleError:
        return
    _is_sound(game)


def test_a_match_id_with_any_bits_changed_gives_a_sound_game_or_a_refusal():
    rng = random.Random(1)
    games = club_states([4])
    sound = 0
    for game in rng.choices(games, k=1500) + [game for game in games if game.result] * 100:
        text = list(match_id(game))
        text[rng.randrange(12)] = rng.choice("ABCEIQgw/+19")
        try:
            changed = RULES.parse_position(f"{position_id(game)}:{''.join(text)}")
        except RuleError:
            continue
        _is_sound(changed)
        sound += 1
    assert sound > 100


@pytest.mark.gnubg
def test_gnubg_reads_our_xgids_as_the_ids_that_we_write():
    games = [g for g in club_states(range(6)) if not (g.result or g.resignation or g.doubled)][::7]
    # With the bottom player on roll, GNU Backgammon asks no questions, and seats them as player 1.
    games = [game for game in games if game.on_roll == 0]
    commands = [f"set xgid {RULES.format_position(game)}\nshow version" for game in games]
    shown = gnubg("set player 0 human", "set automatic roll off", *commands)
    pattern = r"Position ID: (\S+)\s+Match ID   : (\S+)"
    found = [re.findall(pattern, part)[-1] for part in shown.split("GNU Backgammon 1.")[1:-1]]
    assert len(games) > 40
    for game, ids in zip(games, found, strict=True):
        owner = None if game.cube_owner is None else 1 - game.cube_owner
        seated = game._replace(
            sides=game.sides[::-1], scores=game.scores[::-1], on_roll=1, cube_owner=owner
        )
        assert ":".join(ids) == gnu_ids(seated)


@pytest.mark.gnubg
def test_gnubg_writes_back_the_ids_that_we_write_and_counts_the_same_pips():
    games = [game for game in club_states(range(6)) if not game.result]
    # GNU Backgammon takes back an offer that it reads in an ID, so it is told to make them.
    offers = [(game, "double") for game in games if game.doubled and not game.resignation]
    quiet = [game for game in games if game.phase != Phase.RESPOND]
    offers += [(after(game, "resign backgammon"), "resign backgammon") for game in quiet[5:60:10]]
    offers += [(game, "") for game in quiet[::11]]
    games = [game for game, _ in offers]
    commands = [
        f"set gnubgid {gnu_ids(game._replace(doubled=False, resignation=None))}\n"
        f"{offer}\nshow board\nshow pipcount"
        for game, offer in offers
    ]
    shown = gnubg("set player 0 human", "set automatic roll off", *commands)
    parts = re.split(r"The pip counts are: (.*)", shown)
    for game, board, pips in zip(games, parts[:-1:2], parts[1::2], strict=True):
        ids = re.findall(r"Position ID: (\S+)\s+Match ID   : (\S+)", board)[-1]
        assert ":".join(ids) == gnu_ids(game)
        assert sorted(map(int, re.findall(r"\d+", pips))) == sorted(map(pip_count, game.sides))


def test_first_player_cannot_turn_a_dropped_double_around():
    with pytest.raises(RuleError, match="first_player"):
        RULES.new(Options(), "4HPwATDgc/ABMA:MASgABAAAAAE", first_player=1)


@pytest.mark.parametrize(
    "options", [Options(), Options(variant=Variant.HYPERGAMMON), Options(gammons=False)]
)
def test_a_finished_games_match_id_keeps_its_score_under_any_options(options):
    assert RULES.new(options, "AAAAjAAAAAAAAA:MAKgACAAEAAE").scores == (2, 2)

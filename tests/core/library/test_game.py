"""Games, tokens and records through `import rollwright_core as rw`."""

import copy
import pickle
import random

import numpy as np
import pytest

import rollwright_core as rw

OPENING = "4HPwATDgc/ABMA"
VARIANTS = ["standard", "nackgammon", "hypergammon", "portes", "plakoto", "fevga", "long_nardi"]
SETUPS = [
    *(("backgammon", {"variant": variant}) for variant in VARIANTS),
    ("backgammon", {"variant": "tavli", "match_length": 3}),
    ("backgammon", {"match_length": 3}),
    ("tandem", {"players": 3, "max_turns": 40}),
]


def played_out(game, **arguments):
    chance = random.Random(1)
    while not game.over:
        game = game.play(chance.choice(game.legal_moves()), **arguments)
    return game


def refusal(attempt, *arguments, **keywords):
    with pytest.raises(rw.RuleError) as caught:
        attempt(*arguments, **keywords)
    return caught.value


@pytest.mark.parametrize(("name", "options"), SETUPS, ids=str)
def test_a_game_is_played_to_its_end_and_its_record_is_read_back(name, options):
    end = played_out(rw.new_game(name, seed=1, **options))
    assert (end.phase, len(end.legal_moves())) == (rw.Phase.OVER, 0)
    assert rw.open_game(end.state) == end
    names = ("Ann", "Bob", "Cy")[: end.players]
    record = rw.read_record(rw.record_game(end, names).write())
    assert (tuple(record.player_names), record.results[-1]) == (names, end.result)
    *_, (last, move) = record.replay()
    assert (last.position, move) == (end.position, None)


def test_playing_leaves_a_game_as_it_was():
    game = rw.open_game(OPENING, (3, 1))
    token, after = game.state, game.play("8/5 6/5")
    assert (game.state, game.dice, after.player, after.turn) == (token, (3, 1), 1, 1)
    listed = next(move for move in game.legal_moves() if move.notation == "8/5 6/5")
    assert {game.play(listed), rw.open_game(OPENING).play("6/5 8/5", dice=[3, 1])} == {after}


def test_a_move_from_another_position_is_checked():
    move = rw.open_game(OPENING, (6, 5)).legal_moves()[0]
    for game in rw.open_game(OPENING, (2, 1)), rw.new_game("tandem", seed=1):
        game.legal_moves()
        refusal(game.play, move)


def test_a_refusal_has_the_apis_reason_and_facts_and_crosses_processes():
    error = refusal(rw.open_game(OPENING, (5, 1)).play, "24/19 8/7")
    again = pickle.loads(pickle.dumps(error))
    assert (again.reason, again.facts, str(again)) == (rw.Reason.BLOCKED, error.facts, str(error))


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("chess", {}, "backgammon or tandem"),
        ("long_nardi", {}, 'variant="long_nardi"'),
        (None, {}, "name the game"),
        ("tandem", {"position": OPENING}, "options are for tandem"),
        ("backgammon", {"players": 3}, "no option 'players': it has variant"),
        ("backgammon", {"match_length": "5"}, "match_length: Expected `int"),
        ("backgammon", {"match_length": 2.5}, "match_length"),
        ("backgammon", {"match_length": 99}, "1 to 64"),
        ("backgammon", {"cube": object()}, "cube"),
        ("backgammon", {"variant": "acey"}, "one of standard"),
        ("backgammon", {"dice_source": "mine"}, "one of server"),
        ("backgammon", {"seed": 1.0}, "seed"),
        ("backgammon", {"keys": [b"short"]}, "16 bytes"),
    ],
)
def test_a_bad_option_is_named(name, options, words):
    assert words in str(refusal(rw.new_game, name, **options))


def test_an_index_for_a_move_or_a_name_for_a_file_is_explained():
    with pytest.raises(TypeError, match="one of legal_moves"):
        rw.open_game(OPENING, (3, 1)).play(0)
    with pytest.raises(TypeError, match="read_bytes"):
        rw.read_record("final.mat")
    with pytest.raises(rw.WeightsError, match=r"missing\.weights"):
        rw.Engine("missing.weights")


def test_a_format_that_is_not_ours_is_refused_with_those_that_are():
    record = rw.record_game(rw.new_game("backgammon"))
    assert "only as text or sgf" in str(refusal(record.write, "mat"))


def test_the_record_of_a_game_that_was_over_when_opened_keeps_its_names():
    over = rw.open_game(rw.new_game("backgammon").play("forfeit").state)
    assert rw.record_game(over, ["Ann"]).player_names == ("Ann", "")


def test_numpys_numbers_will_do():
    game = rw.new_game(
        "backgammon", match_length=np.int64(5), scores=np.array([1, 2]), seed=np.int8(3)
    )
    assert game == rw.new_game("backgammon", match_length=5, scores=[1, 2], seed=3)
    assert (
        rw.open_game(OPENING).roll(*np.array([3, 1])).state == rw.open_game(OPENING, (3, 1)).state
    )


def test_what_follows_from_a_sealed_token_stays_sealed():
    keys = [bytes(range(32))]
    token = rw.new_game("backgammon", keys=keys).state
    error = refusal(rw.open_game, token)
    assert (error.reason, "`keys`" in str(error)) == (rw.Reason.UNKNOWN_TOKEN_KEY, True)
    game = rw.open_game(token, keys=keys)
    assert game.play(game.legal_moves()[0]).state.startswith("rw3_")


def test_a_clock_and_checkable_dice_reach_the_record():
    start = rw.new_game("backgammon", dice_source="checkable", clock=rw.TimeControl(60_000))
    end = played_out(start.play("roll", entropy="ours", elapsed_ms=0), elapsed_ms=10)
    assert 0 < end.clock.remaining_ms[0] < 60_000
    text = rw.record_game(end).write()
    *_, (last, _) = rw.read_record(text).replay()
    assert b"ours" in text
    assert last.clock.remaining_ms == end.clock.remaining_ms


def test_a_long_game_is_pickled_with_its_history():
    end = played_out(rw.new_game("tandem", max_turns=1200, may_pass=True, seed=1))
    again = pickle.loads(pickle.dumps(end))
    assert again == end == copy.deepcopy(end)
    assert rw.record_game(again).write() == rw.record_game(end).write()


def test_a_board_draws_itself():
    game = rw.open_game(OPENING, (3, 1))
    assert game._repr_svg_().startswith("<svg")
    assert "8/5 6/5" in game.svg("8/5 6/5", viewpoint=1)
    assert game.position in repr(game)

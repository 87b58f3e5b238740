import pytest

from rollwright_core.games.backgammon.ids import match_id, position_id
from rollwright_core.games.catalogue import GAMES
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Ending, MoveKind, Phase, WinType
from tests.support.playthroughs import SETUPS, playthrough

BACKGAMMON, TANDEM = GAMES["backgammon"], GAMES["tandem"]


def make(game, state, text, player):
    return game.apply(state, game.parse_move(state, text, player))


@pytest.mark.parametrize(
    ("word", "ending"), [("forfeit", Ending.FORFEIT), ("timeout", Ending.TIMEOUT)]
)
@pytest.mark.parametrize(("name", "setup"), [(n, setup) for n in GAMES for setup in SETUPS[n]])
def test_any_player_may_forfeit_at_any_time_and_the_token_keeps_it(name, setup, word, ending):
    game = GAMES[name]
    *steps, (end, _) = playthrough(game, SETUPS[name][setup], seed=4, resigning=0.005)
    for state, _ in steps:
        assert word not in [move.notation for move in game.legal_moves(state)]
        seated = [p for p in range(state.players) if name != "tandem" or state.fences[p]]
        for player in seated:
            after = make(game, state, word, player)
            assert game.unpack(game.pack(after)) == after
            if len(seated) > 2:
                assert after == make(game, state, "resign", player)
            else:
                assert (after.phase, after.result.ending) == (Phase.OVER, ending)
                assert {after.result.winner, player} == set(seated)
            if name == "backgammon" and after.playing.hits:
                shared = game.parse_position(f"{position_id(after)}:{match_id(after)}")
                assert shared.result.winner == after.result.winner
    with pytest.raises(RuleError) as caught:
        game.parse_move(end, word, 0)
    assert caught.value.reason == Reason.GAME_OVER


def test_a_forfeit_is_worth_what_the_winner_still_needed():
    state = BACKGAMMON.parse_position("XGID=-b----E-C---eE---c-e----B-:1:1:1:00:2:3:0:11:10")
    after = make(BACKGAMMON, state, "forfeit", 0)
    assert (after.scores, after.result) == ((2, 11), (1, 8, Ending.FORFEIT, WinType.SINGLE, 1))


def test_between_games_the_last_one_stands_and_the_next_is_forfeited():
    state = BACKGAMMON.parse_position("XGID=-b----E-C---eE---c-e----B-:0:0:1:D:2:3:0:11:10")
    after = make(BACKGAMMON, make(BACKGAMMON, state, "drop", 1), "forfeit", 0)
    assert (after.scores, after.result.points, after.result.match_winner) == ((3, 11), 8, 1)


@pytest.mark.parametrize(
    ("board", "points"),
    [
        ("-b----E-C---eE---c-e----B-", 6),
        ("-------O----------------b-", 4),
        ("-N----------------------b-", 2),
    ],
)
def test_for_money_a_forfeit_is_no_way_out_of_a_gammon(board, points):
    state = BACKGAMMON.parse_position(f"XGID={board}:1:1:1:00:0:0:0:0:10")
    assert make(BACKGAMMON, state, "forfeit", 0).result.points == points


@pytest.mark.parametrize("player", [0, 1])
def test_either_player_may_start_the_next_game(player):
    state = BACKGAMMON.parse_position("XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:0:5:10")
    between = make(BACKGAMMON, state, "drop", 1)
    assert BACKGAMMON.parse_move(between, "next", player)[:2] == (MoveKind.NEXT, player)


def test_the_last_to_leave_a_tandem_game_decides_its_ending():
    state = TANDEM.new(SETUPS["tandem"]["three"])
    state = make(TANDEM, make(TANDEM, state, "forfeit", 0), "resign", 2)
    assert state.result[:3] == (1, 1, Ending.RESIGNED)

import pytest

from rollwright_core.games.backgammon.checkers import board_of
from rollwright_core.games.backgammon.kernels import win_size
from rollwright_core.games.backgammon.points import BAR
from rollwright_core.games.backgammon.state import Options, Rules
from rollwright_core.games.protocol import Ending, Phase, Result, WinType
from tests.support.backgammon import RULES, after, notations, position, refusal

LOSERS = {
    WinType.SINGLE: {6: 14},
    WinType.GAMMON: {18: 1, 6: 14},
    WinType.BACKGAMMON: {19: 1, 6: 14},
}
TWO_TURNS = [(3, 1), "8/5 6/5", (3, 1), "8/5 6/5"]


def won(size, *first, **options):
    """Player 0 bears off their last checker, after the moves `first`."""
    return after(position({1: 1}, LOSERS[size], **options), *first, (2, 1), "1/off")


@pytest.mark.parametrize("size", WinType)
def test_the_plain_game_is_worth_one_point_however_it_ends(size):
    assert won(size).result == Result(0, 1, Ending.FINISHED, size)


@pytest.mark.parametrize("size", WinType)
def test_gammons_count_double_and_backgammons_triple(size):
    assert won(size, gammons=True).result.points == size
    assert won(size, "double", "take", cube=True).result.points == 2 * size


def test_a_checker_on_the_bar_makes_a_gammon_a_backgammon():
    game = after(position({1: 1}, {BAR: 1, 6: 14}), (2, 1), "1/off")
    assert game.result.win_type == WinType.BACKGAMMON


@pytest.mark.parametrize("others", [13, 14])
def test_the_rules_and_the_ais_kernel_size_a_win_alike(others):
    for rearmost in range(2, BAR + 1):
        game = position({}, {rearmost: 1, 1: others})
        assert game.result.win_type == win_size(board_of(*game.sides), 0)


def test_hypergammon_counts_gammons_by_its_three_checkers():
    game = after(position({1: 1}, {6: 3}, variant=3, gammons=True), (2, 1), "1/off")
    assert game.result.points == 2


def test_nothing_is_played_in_a_finished_game():
    game = won(WinType.SINGLE)
    assert (game.phase, notations(game)) == (Phase.OVER, [])
    for move in ["roll", "next", "resign single", "6/5", (2, 1)]:
        assert refusal(after, game, move).startswith("GAME_OVER")


def test_a_drop_gives_the_doubler_the_cubes_value_before_the_double():
    game = after(position(cube=True), "double", "take", (3, 1), "8/5 6/5", "double", "drop")
    assert game.result == Result(1, 2, Ending.DROPPED, WinType.SINGLE)


def test_a_take_doubles_the_cube_once_and_gives_it_to_the_taker():
    doubled = after(position(cube=True), "double")
    assert (doubled.cube_value, doubled.player, doubled.phase) == (1, 1, Phase.RESPOND)
    assert notations(doubled) == ["take", "drop"]
    game = after(doubled, "take")
    assert (game.cube_value, game.cube_owner, game.player) == (2, 1, 0)
    assert notations(game) == ["roll"]
    assert refusal(after, game, "take").startswith("WRONG_PHASE")


def test_facing_a_double_pass_means_drop():
    assert after(position(cube=True), "double", "pass").result.ending == Ending.DROPPED


def test_nobody_doubles_out_of_turn_or_answers_their_own_double():
    game = position(cube=True)
    assert refusal(after, game, (1, "double")).startswith("WRONG_PLAYER")
    assert refusal(after, game, "double", (0, "take")).startswith("WRONG_PLAYER")


@pytest.mark.parametrize(
    ("game", "why"),
    [
        (position(), "without the cube"),
        (RULES.new(Options(cube=True)), "opening roll"),
        (RULES.new(Options(cube=True), first_player=1), "opening roll"),
        (position(cube=True, dice=(3, 1)), "before rolling"),
        (after(position(cube=True), "double"), "take or drop"),
        (after(position(cube=True), "double", "take", *TWO_TURNS), "opponent owns"),
        (after(position(cube=True, cube_limit=2), "double", "take", *TWO_TURNS[:2]), "limit of 2"),
        (position(match_length=5, scores=(2, 4)), "Crawford"),
        (position(match_length=1), "dead"),
        (position(match_length=5, scores=(4, 2), crawford=False), "dead"),
        (after(position(match_length=5, scores=(0, 3)), "double", "take", *TWO_TURNS[:2]), "dead"),
    ],
)
def test_a_double_that_is_not_open_is_neither_listed_nor_accepted(game, why):
    assert "double" not in notations(game)
    message = refusal(after, game, "double")
    assert message.startswith("CANNOT_DOUBLE")
    assert why in message


def test_nobody_rolls_or_moves_while_a_double_waits():
    game = after(position(cube=True), "double")
    for move in [(3, 1), "roll", "8/5 6/5", "accept"]:
        assert refusal(after, game, move).startswith("WRONG_PHASE")


def test_with_jacoby_gammons_count_only_once_the_cube_is_turned():
    assert won(WinType.GAMMON, cube=True, jacoby=True).result.points == 1
    assert won(WinType.GAMMON, "double", "take", cube=True, jacoby=True).result.points == 4


def test_a_beaver_redoubles_at_once_and_keeps_the_cube():
    doubled = after(position(cube=True, beavers=True), "double")
    assert notations(doubled) == ["take", "drop", "beaver"]
    game = after(doubled, "beaver")
    assert (game.cube_value, game.cube_owner, game.player, game.phase) == (4, 1, 0, Phase.ROLL)


@pytest.mark.parametrize("options", [{}, {"beavers": True, "cube_limit": 2}])
def test_a_beaver_needs_the_option_and_room_on_the_cube(options):
    game = after(position(cube=True, **options), "double")
    assert notations(game) == ["take", "drop"]
    assert refusal(after, game, "beaver").startswith("CANNOT_DOUBLE")


def test_between_the_games_of_a_match_the_one_move_is_next():
    game = won(WinType.GAMMON, "double", "take", match_length=7)
    assert (game.phase, game.scores, notations(game)) == (Phase.GAME_OVER, (4, 0), ["next"])
    assert refusal(after, game, "resign single").startswith("GAME_OVER")
    assert after(game, "next") == RULES.new(Options(match_length=7, scores=(4, 0)))


def test_a_score_is_never_shown_past_the_match_length():
    game = won(WinType.BACKGAMMON, "double", "take", match_length=5, scores=(2, 1))
    assert (game.phase, game.scores) == (Phase.OVER, (5, 1))
    assert (game.result.points, game.result.match_winner) == (6, 0)


def test_only_the_game_after_a_player_first_comes_within_one_point_is_the_crawford_game():
    game = RULES.new(Options(match_length=4, scores=(2, 0)))
    crawford = []
    for loser in [1, 0, 0, 0]:
        game = after(game, (loser, "resign single"), "accept", "next")
        crawford.append(game.crawford_game)
    assert (game.scores, crawford) == ((3, 3), [True, False, False, False])


def test_the_trailer_may_double_after_the_crawford_game():
    game = after(position(match_length=5, scores=(4, 1)), "resign single", "accept", "next")
    assert notations(after(game, (3, 1), "8/5 6/5")) == ["roll", "double"]


@pytest.mark.parametrize("size", WinType)
@pytest.mark.parametrize("player", [0, 1])
def test_either_player_may_resign_any_size(player, size):
    offered = after(position(cube=True), "double", "take", (player, f"resign {size.name}"))
    assert (offered.player, notations(offered)) == (1 - player, ["accept", "decline"])
    assert after(offered, "accept").result == Result(1 - player, 2 * size, Ending.RESIGNED, size)


@pytest.mark.parametrize(
    "game",
    [RULES.new(Options()), position(), position(dice=(3, 1)), after(position(cube=True), "double")],
)
@pytest.mark.parametrize("player", [0, 1])
def test_a_declined_resignation_leaves_the_game_as_it_was(game, player):
    assert after(game, (player, "resign gammon"), "decline") == game


def test_resigning_while_a_double_waits_loses_the_present_cube():
    game = after(position(cube=True), "double", (1, "resign gammon"), "accept")
    assert (game.result.winner, game.result.points) == (0, 2)


def test_a_resignation_must_be_answered_by_the_other_player_before_play_goes_on():
    game = after(position(dice=(3, 1)), (1, "resign"))
    assert refusal(after, game, (1, "accept")).startswith("WRONG_PLAYER")
    assert refusal(after, game, "8/5 6/5").startswith("WRONG_PHASE")


def test_a_new_offer_to_resign_replaces_the_one_that_waits():
    game = after(position(gammons=True), (0, "resign single"), (0, "resign gammon"), "accept")
    assert game.result.points == 2


def test_a_resigned_gammon_counts_only_where_gammons_do():
    for options in {}, {"cube": True, "jacoby": True}:
        assert after(position(**options), "resign gammon", "accept").result.points == 1


def test_a_match_brings_gammons_the_cube_and_crawford_unless_they_are_turned_off():
    assert RULES.new(Options(match_length=3)).rules == Rules(
        gammons=True, cube=True, match_length=3, crawford=True
    )
    bare = Options(match_length=3, gammons=False, cube=False, crawford=False)
    assert RULES.new(bare).rules == Rules(match_length=3)


@pytest.mark.parametrize(
    "options",
    [
        Options(match_length=-1),
        Options(match_length=65),
        Options(cube=True, cube_limit=12),
        Options(cube=True, cube_limit=0),
        Options(cube=True, cube_limit=2**16),
        Options(jacoby=True),
        Options(match_length=5, beavers=True),
        Options(scores=(1, 0)),
        Options(match_length=5, scores=(5, 0)),
        Options(match_length=5, scores=(-1, 0)),
        Options(match_length=5, scores=(1,)),
    ],
)
def test_options_that_are_out_of_range_or_at_odds_are_refused(options):
    assert refusal(RULES.new, options).startswith("INVALID_OPTIONS")

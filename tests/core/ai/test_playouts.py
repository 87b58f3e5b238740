"""The player of a game with rules alone, here given backgammon's."""

import math

from rollwright_core.ai.playouts import PlayoutPlayer
from rollwright_core.games.catalogue import GAMES
from rollwright_core.questions import Analyse, Choose

GAME = GAMES["backgammon"]
PLAYER = PlayoutPlayer(GAME)
# 2-1 takes both checkers off, or leaves one while the opponent bears off their last.
LAST_ROLL = GAME.pack(GAME.parse_position("XGID=-AA---------------------a-:0:0:1:21:0:0:0:0:0"))


def test_it_takes_a_win_and_knows_a_move_by_any_spelling():
    analysis = PLAYER.analyse(Analyse(GAME.name, LAST_ROLL, 5, 1, ("2/1 1/off",)), math.inf)
    assert analysis.candidates[0].notation == "2/off 1/off"
    assert [each.value for each in analysis.candidates + analysis.named] == [1, 0]


def test_with_no_time_it_still_has_a_legal_move():
    choice = PLAYER.choose(Choose(GAME.name, LAST_ROLL, 8), deadline=0)
    assert (choice.cut_short, len(choice.candidates)) == (True, 1)

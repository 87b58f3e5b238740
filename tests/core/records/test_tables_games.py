"""Records and pictures of Portes, Plakoto, Fevga, Long Nardi and Tavli."""

import random
from xml.etree import ElementTree

import pytest

from rollwright import BackgammonOptions, DiceSource, Phase, Record, RecordFormat
from rollwright_core.games.errors import RuleError
from tests.support.calls import refused
from tests.support.records import read, recorded, rows, write

VARIANTS = ["PORTES", "PLAKOTO", "FEVGA", "LONG_NARDI", "TAVLI"]
PIN = "PLAKOTO=24x13,18,13p/24x14,12"
TAVLI = """\
; [Variation "Tavli"]
5 point match
Game 1
Ann : 0                          Bob : 0
  1) 66: 24/18(2) 13/7(2)
                                 Wins 1 point
Game 2
Ann : 0                          Bob : 1
  1)                             55: 24/19(4)
  2) 65: 24/13
      Wins 2 points
Game 3
Ann : 2                          Bob : 1
  1) 65: 24/13
"""


def options(variant):
    return BackgammonOptions(variant=f"BACKGAMMON_VARIANT_{variant}")


def read_back(client, record):
    return client.read_record(client.write_record(record).content).record


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_game_that_a_frontend_kept_reads_back_and_replays_to_its_end(client, variant):
    record, end = recorded(client, 3, resigning=0.004, backgammon=options(variant))
    again = read_back(client, record)
    assert (again.backgammon, read_back(client, again)) == (record.backgammon, again)
    last = client.replay_record(again).games[-1]
    assert (last.position, last.result) == (end.position, end.result)
    with refused("UNSUPPORTED_FORMAT", f"SGF cannot hold a game of {variant.title()[:4]}"):
        client.write_record(record, format=RecordFormat.RECORD_FORMAT_SGF)


def test_the_callers_roll_for_the_start_is_no_turn(client):
    rng, own = random.Random(1), DiceSource.DICE_SOURCE_CALLER
    start = game = client.new_game(backgammon=options("FEVGA"), dice_source=own).game
    moves = []
    for dice in (2, 5), (6, 6), (), (3, 1), ():
        move = "roll" if dice else rng.choice(client.legal_moves(game.state).moves)
        reply = client.apply_move(game.state, move, dice=dice)
        game = reply.game
        moves.append(reply.move)
    record = client.apply_moves(start.state, moves).record
    assert [(turn.player, turn.dice) for turn in record.games[0].turns] == [
        (1, [6, 6]),
        (0, [3, 1]),
    ]
    by_hand = Record(backgammon=options("FEVGA"), games=[{"turns": [{"move": m} for m in moves]}])
    assert read_back(client, by_hand) == record


def test_a_tavli_match_goes_round_its_games_and_the_winner_starts():
    record = read(TAVLI)
    assert [game.start.playing.name for game in record.games] == ["PORTES", "PLAKOTO", "FEVGA"]
    assert record.games[0].start.rules[2:] == (False, 1024, False, False, 5, False)
    assert b"Position" not in write(record)
    with pytest.raises(RuleError, match=r"game 2, line 9: it is player 1's turn"):
        read(TAVLI.replace("1)                             55", "1) 55"))
    with pytest.raises(RuleError, match="is one of Plakoto, not of Fevga"):
        read('; [Game 2 Position "FEVGA=24x15/24x15"]\n' + TAVLI)


def test_a_record_starts_from_pins_and_goes_on_after_a_draw(client):
    mothers = "PLAKOTO=24p,2,7x13/24,1,7x13:dice=1-1:variant=tavli:match_length=5:scores=1-0"
    played = client.apply_moves(mothers, ["2/1 7/6(3)", "next", "forfeit"])
    record = read_back(client, played.record)
    assert played.game.phase == Phase.PHASE_OVER
    assert (record, record.games[0].result.HasField("winner")) == (played.record, False)
    assert [game.position.partition("=")[0] for game in record.games] == ["PLAKOTO", "FEVGA"]


def test_backgammons_boards_are_refused_in_a_game_that_they_cannot_hold():
    plakoto = '; [Variation "Plakoto"]\n'
    with pytest.raises(RuleError, match="Plakoto is set up by"):
        read(plakoto + rows("31: 8/5 6/5", before="; Set Pos=-b----E-C---eE---c-e----B-/0\n"))
    with pytest.raises(RuleError, match="line 6"):
        read(plakoto + rows("31: 24/18"), [])


def checkers(svg, player):
    (side,) = (g for g in ElementTree.fromstring(svg) if g.get("class") == f"side{player}")
    return {(float(c.get("cx")), float(c.get("cy"))) for c in side if c.get("class") == "checker"}


def test_a_pinned_checker_is_drawn_under_the_one_that_pins_it(client):
    svg = client.render_board(PIN).svg
    on_13 = [{y for x, y in checkers(svg, player) if x == 46} for player in (0, 1)]
    assert on_13 == [{59}, {113}]


@pytest.mark.parametrize("viewpoint", [0, 1])
def test_sides_that_move_the_same_way_start_in_opposite_corners(client, viewpoint):
    svg = client.render_board("LONG_NARDI=24x15/24x15", viewpoint=viewpoint).svg
    near, far = checkers(svg, viewpoint), checkers(svg, 1 - viewpoint)
    assert {(x, y < 345) for x, y in near} == {(766, True)}
    assert {(x, y < 345) for x, y in far} == {(46, False)}

import random

import pytest

from rollwright import DiceSource, Ending, Move, MoveKind, Phase
from rollwright.v1.backgammon_pb2 import BackgammonBoard, BackgammonPlay, Resignation, Step, WinType
from rollwright.v1.tandem_pb2 import Colour, Hole, TandemBoard, TandemPlay
from tests.support.calls import START, refused

CALLER = DiceSource.DICE_SOURCE_CALLER
LAST_CHECKER = "AwAAQAAAAAAAAA"


def test_the_listing_gives_games_options_levels_and_limits(client):
    offer = client.list_games()
    games = {game.name: game for game in offer.games}
    assert (games["tandem"].min_players, games["tandem"].max_players) == (2, 4)
    options = {option.name: option.description for option in games["backgammon"].options}
    assert options["cube_limit"].startswith("The highest value of the cube")
    assert [level.level for level in offer.levels] == list(range(1, 9))
    assert [level.level for level in offer.levels if level.is_default] == [7]
    assert offer.limits.max_batch_size == 256


def test_a_new_game_of_backgammon_is_rolled_and_ready_to_draw(client):
    game = client.new_game(backgammon={}, seed=1).game
    assert (game.phase, game.turn, game.opening) == (Phase.PHASE_MOVE, 0, False)
    assert game.dice[game.player] > game.dice[1 - game.player]
    assert game.backgammon.position_id == START
    for side in game.backgammon.sides:
        assert {p: n for p, n in enumerate(side.checkers) if n} == {24: 2, 13: 5, 8: 3, 6: 5}
        assert side.pip_count == 167
    assert not game.backgammon.HasField("cube")
    assert not game.HasField("result")


def test_a_new_game_of_tandem_is_rolled_and_ready_to_draw(client):
    game = client.new_game(tandem={"players": 2}, seed=1).game
    assert (game.phase, len(game.dice), len(game.tandem.fences)) == (Phase.PHASE_MOVE, 1, 16)
    assert [(peg.x, peg.y) for peg in game.tandem.fences[0].pegs] == [(2, 0), (6, 0)]
    seat = game.tandem.seats[0]
    assert list(seat.colours) == [Colour.COLOUR_SOUTH, Colour.COLOUR_NORTH]
    assert (seat.distance, seat.progress, seat.frozen) == (16 * 24, 0, 0)


@pytest.mark.parametrize(
    "options",
    [
        {"backgammon": {}},
        {"backgammon": {"cube": True, "jacoby": True, "beavers": True}},
        {"backgammon": {"match_length": 3, "variant": "BACKGAMMON_VARIANT_HYPERGAMMON"}},
        {"tandem": {"players": 4, "may_pass": True, "max_turns": 40}},
    ],
)
@pytest.mark.parametrize("source", DiceSource.values())
def test_one_loop_plays_every_game_under_every_option(client, options, source):
    chance = random.Random(1)
    reply = client.new_game(**options, dice_source=source, include_moves=True)
    while reply.game.phase != Phase.PHASE_OVER:
        assert reply.game.forced == (len(reply.moves) == 1)
        move, dice = chance.choice(reply.moves), ()
        if move.kind == MoveKind.MOVE_KIND_ROLL and source == CALLER:
            dice = chance.sample(range(1, 7), 2 if "backgammon" in options else 1)
        choice = chance.choice([move, move.notation])
        reply = client.apply_move(reply.game.state, choice, dice=dice, include_moves=True)
        assert reply.move.notation == move.notation
    assert reply.game.result.ending != Ending.ENDING_UNSPECIFIED
    assert not reply.moves
    assert client.get_game(reply.game.state).game == reply.game


def test_a_retried_call_gets_the_same_dice(client):
    new = client.new_game(backgammon={}, include_moves=True)
    assert client.apply_move(new.game.state, new.moves[0]) == client.apply_move(
        new.game.state, new.moves[0]
    )


def test_the_dice_follow_the_seed_whatever_is_played(client):
    def rolls(seed, pick):
        reply, seen = client.new_game(backgammon={}, seed=seed, include_moves=True), []
        for _ in range(8):
            seen.append(list(reply.game.dice))
            reply = client.apply_move(reply.game.state, reply.moves[pick], include_moves=True)
        return seen

    assert rolls(0, 0) == rolls(0, -1) != rolls(1, 0)


def test_the_roll_count_goes_on_into_the_next_game_of_a_match(client):
    game, openings = client.new_game(backgammon={"match_length": 9}, seed=4).game, set()
    for _ in range(5):
        openings.add(tuple(game.dice))
        for word in ("resign single", "accept", "next"):
            game = client.apply_move(game.state, word).game
    assert len(openings) > 1


def test_the_server_does_not_roll_past_a_chance_to_double(client):
    new = client.new_game(backgammon={"cube": True}, seed=1, include_moves=True)
    reply = client.apply_move(new.game.state, new.moves[0], include_moves=True)
    assert sorted(move.notation for move in reply.moves) == ["double", "roll"]
    rolled = client.apply_move(reply.game.state, "roll")
    assert rolled.game.phase == Phase.PHASE_MOVE
    assert rolled.move.dice == rolled.game.dice


def test_a_callers_opening_dice_are_one_for_each_player(client):
    game = client.new_game(backgammon={}, dice_source=CALLER).game
    assert (game.opening, game.phase) == (True, Phase.PHASE_ROLL)
    assert client.get_game(game.state, dice=(2, 5)).game.player == 1
    assert client.apply_move(game.state, "roll", dice=(2, 5)).move.player == 1
    assert client.apply_move(game.state, "8/5 6/5", dice=(3, 1)).move.player == 0
    with refused("INVALID_DICE", "tie"):
        client.get_game(game.state, dice=(3, 3))


def test_with_a_callers_dice_tandem_starts_with_player_0(client):
    game = client.new_game(tandem={"players": 3}, dice_source=CALLER).game
    assert (game.player, game.opening) == (0, False)
    assert len(client.legal_moves(game.state, dice=[4]).moves) == 8


def test_a_named_starter_may_roll_doubles(client):
    game = client.new_game(backgammon={}, dice_source=CALLER, first_player=1).game
    assert client.get_game(game.state, dice=(3, 3)).game.player == 1


def test_checkable_dice_wait_for_entropy_and_keep_the_secret_until_the_match_ends(client):
    source = DiceSource.DICE_SOURCE_CHECKABLE
    new = client.new_game(backgammon={"match_length": 2}, dice_source=source).game
    assert (new.phase, len(new.dice_proof.commitment)) == (Phase.PHASE_ROLL, 64)
    rolls = {tuple(client.apply_move(new.state, "roll", entropy=e).game.dice) for e in "abcdefgh"}
    assert len(rolls) > 1
    game = client.apply_move(new.state, "roll", entropy="ours").game
    with refused("DICE_NOT_EXPECTED", "entropy"):
        client.apply_move(game.state, "resign single", entropy="late")
    for word in ("resign single", "accept", "next", "resign gammon", "accept"):
        assert not game.dice_proof.secret
        game = client.apply_move(game.state, word).game
    assert (game.dice_proof.commitment, game.dice_proof.entropy) == (
        new.dice_proof.commitment,
        "ours",
    )
    assert len(game.dice_proof.secret) == 32


def test_steps_come_back_in_the_callers_order_with_their_dice(client):
    steps = [Step(from_point=6, to_point=5), Step(from_point=8, to_point=5)]
    played = client.apply_move(START, Move(backgammon=BackgammonPlay(steps=steps)), dice=(3, 1))
    assert [(s.from_point, s.die) for s in played.move.backgammon.steps] == [(6, 1), (8, 3)]
    assert (played.move.notation, list(played.move.dice)) == ("8/5 6/5", [3, 1])


def test_a_play_of_no_steps_is_the_pass_of_a_player_who_cannot_move(client):
    on_the_bar = "XGID=-b----E-C---eE---c-e----AA:0:0:1:66:0:0:0:0:10"
    assert client.apply_move(on_the_bar, Move(backgammon=BackgammonPlay())).move.notation == "pass"


def test_a_peg_is_moved_by_its_two_holes(client):
    game = client.new_game(tandem={}, dice_source=CALLER).game
    play = TandemPlay(from_hole=Hole(x=2, y=0), to_hole=Hole(x=6, y=4))
    move = client.apply_move(game.state, Move(tandem=play), dice=[4]).move
    assert (move.notation, move.tandem.anchor) == ("c1-g5", Hole(x=6, y=0))


def test_the_step_graph_stands_in_for_the_list_of_plays(client):
    reply = client.legal_moves(START, dice=(6, 5), step_by_step=True)
    assert not reply.moves
    graph, ends = reply.step_graph, set()

    def walk(node, steps):
        for step, following in zip(node.steps, node.next, strict=True):
            walk(graph.nodes[following], [*steps, graph.steps[step]])
        if not node.steps:
            move = Move(backgammon=BackgammonPlay(steps=steps))
            ends.add(client.apply_move(START, move, dice=(6, 5)).game.state)

    walk(graph.nodes[0], [])
    assert len(ends) == len(client.legal_moves(START, dice=(6, 5)).moves) == 7
    assert [m.notation for m in client.legal_moves(START, step_by_step=True).moves] == ["roll"]


@pytest.mark.parametrize("name", ["backgammon", "tandem"])
def test_a_table_that_was_sent_can_be_started_from(client, name):
    reply = client.new_game(**{name: {}}, seed=2, include_moves=True)
    for _ in range(6):
        reply = client.apply_move(reply.game.state, reply.moves[-1], include_moves=True)
    table = getattr(reply.game, name)
    board = (
        TandemBoard(fences=table.fences) if name == "tandem" else BackgammonBoard(sides=table.sides)
    )
    again = client.new_game(
        **{f"{name}_board": board}, dice_source=CALLER, first_player=reply.game.player
    ).game
    assert client.get_game(again.state, dice=reply.game.dice).game.position == reply.game.position


def test_options_override_position_text_and_the_dice_source_is_obeyed(client):
    xgid = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10"
    assert client.get_game(xgid).game.backgammon.options.cube
    game = client.new_game(position=xgid, backgammon={"cube": False}).game
    assert (game.backgammon.options.gammons, game.phase) == (True, Phase.PHASE_MOVE)


@pytest.mark.parametrize(
    "pasted",
    [
        " XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10\r\n",
        "xgid=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10",
        "-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10",
    ],
)
def test_pasted_text_is_read(client, pasted):
    assert client.apply_move(pasted, " 8/5,  6/5\n").move.notation == "8/5 6/5"


def test_anyone_may_resign_but_only_the_player_to_act_may_move(client):
    with refused("WRONG_PLAYER"):
        client.apply_move(START, "8/5 6/5", dice=(3, 1), player=1)
    offer = Move(resignation=Resignation(win_type=WinType.WIN_TYPE_GAMMON))
    offered = client.apply_move(START, offer, player=1)
    assert (offered.move.notation, offered.game.player) == ("resign gammon", 0)
    assert offered.game.backgammon.resignation == offered.move.resignation
    over = client.apply_move(offered.game.state, Move(kind=MoveKind.MOVE_KIND_ACCEPT)).game
    assert (over.result.winner, over.result.ending) == (0, Ending.ENDING_RESIGNED)


def test_a_finished_game_has_a_result_and_takes_no_move(client):
    game = client.apply_move(LAST_CHECKER, "4/off", dice=(6, 2)).game
    assert game.result.HasField("winner")
    assert (game.phase, game.result.winner, game.result.points) == (Phase.PHASE_OVER, 0, 1)
    assert not client.legal_moves(game.state).moves
    for call in (
        lambda: client.apply_move(game.state, "resign"),
        lambda: client.apply_move(game.state, "roll", dice=(1, 2)),
        lambda: client.choose_move(game.state),
    ):
        with refused("GAME_OVER", code="FAILED_PRECONDITION"):
            call()

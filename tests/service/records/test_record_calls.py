"""ReadRecord and WriteRecord, through the API."""

import csv
import re

import pytest

from rollwright import (
    BackgammonOptions,
    DiceSource,
    Ending,
    GameRecord,
    Move,
    Record,
    TandemOptions,
    Turn,
)
from rollwright.v1.game_pb2 import Result
from tests.support.calls import refused
from tests.support.records import MATCH, recorded


def round_trip(client, record):
    return client.read_record(client.write_record(record).content).record


def notations(record):
    return [
        [turn.move.notation for turn in game.turns if turn.move.notation != "roll"]
        for game in record.games
    ]


def turn(player, dice, notation):
    return Turn(player=player, dice=dice, move=Move(notation=notation))


def one_game(*turns, **fields):
    return Record(backgammon=BackgammonOptions(), games=[GameRecord(turns=turns, **fields)])


def test_a_file_is_read_into_messages_that_the_engine_can_go_on_from(client):
    record = client.read_record(MATCH.encode()).record
    assert (record.player_names, record.backgammon.match_length) == (["Ann", "Bob"], 3)
    assert [(header.key, header.value) for header in record.headers] == [("Site", "Our club")]
    second = record.games[1]
    assert (second.scores, second.result.ending) == ([0, 1], Ending.ENDING_RESIGNED)
    assert (second.turns[-1].dice, second.turns[-1].HasField("move")) == ([5, 3], False)
    first = second.turns[0]
    assert client.apply_move(second.position, first.move, dice=first.dice).move == first.move
    assert round_trip(client, record) == record


@pytest.mark.parametrize(
    "new_game",
    [
        {"backgammon": BackgammonOptions(match_length=7)},
        {"backgammon": BackgammonOptions(cube=True, beavers=True), "keep_rolls": False},
        {"backgammon": BackgammonOptions(), "position": "HC/wATDg8+AxAA"},
        {"tandem": TandemOptions(players=4, max_turns=40)},
        {"tandem": TandemOptions(max_turns=9), "dice_source": DiceSource.DICE_SOURCE_CHECKABLE},
    ],
)
def test_a_frontend_can_build_a_record_from_the_moves_that_it_was_sent(client, new_game):
    built, _ = recorded(client, 1, resigning=0.05, **new_game)
    record = round_trip(client, built)
    name = built.WhichOneof("options")
    assert (getattr(record, name), record.dice_proof) == (getattr(built, name), built.dice_proof)
    assert notations(record) == notations(built)
    assert [game.result for game in record.games] == [game.result for game in built.games]
    assert round_trip(client, record) == record


def test_a_named_starter_may_open_a_record_with_a_double(client):
    record = round_trip(client, one_game(turn(1, [3, 3], "8/5(2) 6/3(2)")))
    assert (record.games[0].turns[0].player, notations(record)) == (1, [["8/5(2) 6/3(2)"]])


def test_a_turn_that_names_no_player_is_made_by_whoever_must_act(client):
    turns = turn(None, [1, 3], "8/4"), turn(None, [6, 5], "24/13")
    tops_turn = "XGID=-b----E-C---eE---c-e----B-:0:0:-1:00:0:0:0:1:0"
    for position, players in ("", [0, 1]), (tops_turn, [1, 0]):
        record = round_trip(client, one_game(*turns, position=position))
        assert [one.player for one in record.games[0].turns] == players


def test_a_roll_that_the_other_player_resigned_on_is_kept(client):
    built = one_game(
        Turn(player=0, dice=[3, 1]), turn(1, [], "resign gammon"), turn(0, [], "accept")
    )
    turns = round_trip(client, built).games[0].turns
    assert [(one.player, one.dice, one.move.notation) for one in turns] == [
        (0, [3, 1], "roll"),
        (1, [], "resign gammon"),
        (0, [], "accept"),
    ]


@pytest.mark.parametrize("starter", [0, 1])
def test_a_resignation_may_be_declined_before_the_opening_roll(client, starter):
    built = one_game(
        turn(0, [], "resign single"), turn(1, [], "decline"), turn(starter, [3, 1], "8/4")
    )
    assert notations(round_trip(client, built)) == notations(built)


OPENING = turn(0, [3, 1], "8/5 6/5")
BORNE_OFF = "XGID=-BB-----------------------:0:0:1:00:0:0:0:3:10"


@pytest.mark.parametrize(
    ("record", "reason", "saying"),
    [
        (Record(), "INVALID_REQUEST", "name its game"),
        (Record(tandem=TandemOptions()), "INVALID_RECORD", "no game"),
        (one_game(OPENING, turn(1, [5, 4], "24/19 13/9")), "BLOCKED", "games[0].turns[1]: 24/19"),
        (one_game(OPENING, OPENING), "WRONG_PLAYER", "games[0].turns[1]"),
        (one_game(turn(7, [3, 1], "8/5 6/5")), "WRONG_PLAYER", "player 7"),
        (one_game(turn(0, [], "8/5 6/5")), "DICE_REQUIRED", "turns[0]"),
        (one_game(turn(0, [3], "8/5")), "INVALID_DICE", "two dice"),
        (one_game(turn(0, [3, 1], "")), "INVALID_MOVE", "games[0].turns[0]"),
        (one_game(Turn()), "DICE_REQUIRED", "needs a move"),
        (one_game(Turn(dice=[6, 1]), OPENING), "DICE_NOT_EXPECTED", "6-1"),
        (one_game(OPENING, position="nonsense"), "INVALID_POSITION", "games[0]"),
        (one_game(position=BORNE_OFF), "INVALID_RECORD", "already over"),
        (one_game(OPENING, scores=[0, 10**6]), "INVALID_RECORD", "999999 at most"),
        (one_game(OPENING, scores=[1]), "INVALID_RECORD", "2 numbers"),
        (one_game(OPENING, result=Result(winner=5)), "INVALID_RECORD", "do not end it"),
        (one_game(OPENING, result=Result(winner=1, points=4)), "INVALID_RECORD", "worth 1"),
        (
            one_game(OPENING, result=Result(winner=1, ending=Ending.ENDING_FINISHED)),
            "INVALID_RECORD",
            "do not end it",
        ),
        (Record(tandem=TandemOptions(), games=[GameRecord()], player_names=list("abc")),
         "INVALID_RECORD", "3 players of 2"),
    ],
)  # fmt: skip
def test_a_record_that_does_not_add_up_is_refused_with_the_place(client, record, reason, saying):
    with refused(reason, saying):
        client.write_record(record)


def test_a_file_past_the_stated_limit_is_refused(client):
    limit = client.list_games().limits.max_record_bytes
    with refused("TOO_LARGE", str(limit)):
        client.read_record(MATCH.encode().ljust(limit + 1))


@pytest.fixture(scope="module")
def real_matches(cases, client):
    rows = csv.DictReader((cases / "matches.tsv").read_text().splitlines(), delimiter="\t")
    contents = [(row, (cases / "matches" / row["file"]).read_bytes()) for row in rows]
    assert len(contents) == 42
    return [
        (row, content.decode(), client.read_record(content).record) for row, content in contents
    ]


@pytest.mark.shared
def test_real_matches_have_their_counts_winners_and_scores(real_matches):
    for row, text, record in real_matches:
        rolls = [t for game in record.games for t in game.turns if t.dice and t.HasField("move")]
        assert (len(record.games), len(rolls)) == (int(row["games"]), int(row["played_rolls"]))
        scores = [list(map(int, found)) for found in re.findall(r" : (\d+) .* : (\d+)", text)]
        assert [game.scores for game in record.games] == scores
        wins = re.findall(r"^(.*)Wins (\d+) points?( and the match)?", text, re.MULTILINE)
        for game, (before, figure, match_won) in zip(record.games, wins, strict=True):
            result = game.result
            assert result.winner == (len(before) > 15)
            length = record.backgammon.match_length
            won = bool(length) and game.scores[result.winner] + result.points >= length
            assert result.HasField("match_winner") == won >= bool(match_won)
            assert result.points == int(figure) or (won and result.points > int(figure))


@pytest.mark.shared
def test_real_matches_survive_writing_and_reading(client, real_matches):
    for _, _, record in real_matches:
        assert round_trip(client, record) == record


@pytest.mark.shared
def test_every_roll_of_the_real_matches_is_legal_through_apply_move(client, real_matches):
    """The plays go in as the files spell them, wherever that is not ambiguous outside a file."""
    rolls = 0
    for _, text, record in real_matches:
        spellings = iter(re.findall(r"\b[1-6]{2}:((?: [a-z\d]+/\S+)*)(?! \?)", text))
        for game in record.games:
            state = game.position
            for one in game.turns:
                if not one.HasField("move"):
                    continue
                move = one.move.notation
                if one.dice:
                    rolls += 1
                    spelling = next(spellings) or "pass"
                    move = spelling if move.count("/") <= len(move.split()) else move
                response = client.apply_move(state, move, dice=one.dice, player=one.player)
                assert response.move.notation == one.move.notation
                state = response.game.state
            if game.result.ending != Ending.ENDING_RESIGNED:
                assert response.game.result == game.result
    assert rolls == 7521

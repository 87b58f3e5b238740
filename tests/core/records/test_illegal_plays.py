"""Plays and doubles that broke the rules and stood."""

import pytest

from rollwright import ErrorReason, MoveKind, RecordFormat
from tests.support.calls import refused
from tests.support.records import rows

OPENING = "52: 13/8 24/22", "61: 13/7 8/7"


def snowie(player, mover, other):
    points = ";".join(str(other.get(at, 0) - mover.get(25 - at, 0)) for at in range(26))
    return f"7;0;1;0;{player};Wins (x);12: y;0;0;0;1;0;{points};0;0;"


BOARD = snowie(0, {24: 1, 22: 1, 13: 4, 9: 1, 8: 3, 6: 5}, {24: 2, 13: 4, 8: 2, 7: 2, 6: 5})
LIMITED = '; [CubeLimit "2"]\n'

# Each file, the rule that its first illegal move breaks, and that move's line and turn.
FILES = {
    "wrong distance": (rows(*OPENING, "31: 13/9 24/23", "21: 6/3"), "WRONG_DISTANCE", 6, 2),
    "backwards": (rows(*OPENING, "31: 6/7", "21: 24/22* 6/5"), "WRONG_DISTANCE", 6, 2),
    "half a roll": (rows(*OPENING, "31: 8/5", "21: 6/3"), "MUST_PLAY_BOTH_DICE", 6, 2),
    "no play": (rows("52:", "61: 13/7 8/7"), "MUST_MOVE", 5, 0),
    "the first play": (rows("52: 13/9", "61: 13/7 8/7"), "WRONG_DISTANCE", 5, 0),
    "a board": (rows(*OPENING, f"31: Illegal play ({BOARD})", "21: 6/3"), "WRONG_DISTANCE", 6, 2),
    "a dead cube, taken": (
        rows(*OPENING, "Doubles", "Takes", "21: 6/3", "Doubles", "Takes", "21: 6/3", scores=(0, 5)),
        "CANNOT_DOUBLE", 7, 5,
    ),
    "a dead cube, dropped": (
        rows(*OPENING, "Doubles", "Takes", "21: 6/3", "Doubles", "Drops", scores=(0, 5)),
        "CANNOT_DOUBLE", 7, 5,
    ),
    "the Crawford game": (
        rows(*OPENING, "Doubles", "Takes", "21: 6/3", scores=(0, 6)), "CANNOT_DOUBLE", 6, 2
    ),
    "the opponent's cube": (
        rows(*OPENING, "Doubles", "Takes", "21: 6/3", "21: 6/3", "Doubles", "Drops"),
        "CANNOT_DOUBLE", 8, 6,
    ),
    "past the limit": (
        LIMITED + rows(*OPENING, "Doubles", "Takes", "21: 6/3", "Doubles", "Takes"),
        "CANNOT_DOUBLE", 8, 5,
    ),
    "a beaver in a match": (rows(*OPENING, "Doubles", "Beavers", "21: 6/3"), "CANNOT_DOUBLE", 6, 3),
}  # fmt: skip


def read(client, text):
    return client.read_record(text.encode(), allow_illegal_plays=True)


@pytest.mark.parametrize(("text", "reason", "line", "index"), FILES.values(), ids=FILES)
def test_an_illegal_move_is_refused_or_else_is_a_warning(client, text, reason, line, index):
    response = read(client, text)
    (warning,) = response.warnings
    assert ErrorReason.Name(warning.reason) == f"ERROR_REASON_{reason}"
    assert (warning.game_index, warning.line, warning.turn_index) == (0, line, index)
    turns = response.record.games[0].turns
    assert [at for at, turn in enumerate(turns) if turn.HasField("illegal")] == [index]
    with refused(reason, warning.message):
        client.read_record(text.encode())


@pytest.mark.parametrize("name", FILES)
def test_its_record_can_be_written_replayed_and_reviewed(client, name):
    text, _, _, index = FILES[name]
    record = read(client, text).record
    for style in RecordFormat.RECORD_FORMAT_TEXT, RecordFormat.RECORD_FORMAT_SGF:
        written = client.write_record(record, format=style).content
        assert read(client, written.decode()).record == record

    replay = client.replay_record(record)
    assert [step.turn_index for step in replay.steps if step.illegal] == [index]
    for game in replay.games:
        assert client.get_game(game.state).game.position == game.position

    verdicts = [r.verdict for r in client.review_record(record, level=5) if r.HasField("verdict")]
    judged = {v.turn_index for v in verdicts if v.played.move.kind != MoveKind.MOVE_KIND_ROLL}
    assert judged
    assert index not in judged


def test_the_game_goes_on_from_the_board_that_was_left(client):
    for name in "wrong distance", "a board":
        replay = client.replay_record(read(client, FILES[name][0]).record)
        checkers = replay.games[-1].backgammon.sides[0].checkers
        assert (checkers[9], checkers[23]) == (1, name == "wrong distance")


def test_a_board_that_a_legal_play_leaves_is_that_play(client):
    board = snowie(1, {24: 2, 13: 4, 8: 2, 7: 2, 6: 5}, {24: 1, 22: 1, 13: 4, 8: 4, 6: 5})
    response = read(client, rows(OPENING[0], f"61: Illegal play ({board})"))
    assert not response.warnings
    assert response.record.games[0].turns[1].move.notation == "13/7 8/7"


@pytest.mark.parametrize(
    ("play", "reason"), [("31: 9/6 9/8", "NO_CHECKER"), ("65: 24/19 13/7", "BLOCKED")]
)
def test_a_play_that_no_board_could_show_is_still_refused(client, play, reason):
    with refused(reason, "game 1, line 6"):
        read(client, rows(*OPENING, play, "21: 6/3"))


def test_without_its_mark_an_illegal_turn_is_refused(client):
    record = read(client, FILES["wrong distance"][0]).record
    record.games[0].turns[2].ClearField("illegal")
    with refused("WRONG_DISTANCE", "games[0].turns[2]"):
        client.write_record(record)

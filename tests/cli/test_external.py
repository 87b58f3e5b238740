import re
import socket
import subprocess
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from harness.servers import ROLLWRIGHT, clean_environment, stop
from rollwright_cli.commands.external import command
from tests.support.gnubg import gnubg

OPENING = "0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0"


def points(**counts):
    """From `p24=2`: positive checkers go down to 1, and negative ones up to 24."""
    return ":".join(str(counts.get(f"p{point}", 0)) for point in range(26))


def board(checkers=OPENING, dice="0:0", *, names="You:Bob", score="0:0:0", turn=1, cube="1:1:1:0"):
    """`score` starts with the match length, and `cube` ends with whether a double waits."""
    return f"board:{names}:{score}:{checkers}:{turn}:{dice}:0:0:{cube}:1:-1:0:25:0:0:0:0:2:0:1:0"


@contextmanager
def running_external(server, level):
    arguments = ["external", "--port", "0", "--level", str(level), "--address", server.address]
    with subprocess.Popen(
        [*ROLLWRIGHT, *arguments], stdout=subprocess.PIPE, text=True, env=clean_environment()
    ) as process:
        try:
            yield int(re.search(r"Listening on 127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        finally:
            assert stop(process) == 0


@pytest.fixture(scope="module")
def port(server):
    with running_external(server, 6) as port:
        yield port


@pytest.fixture
def ask(port):
    with (
        socket.create_connection(("127.0.0.1", port), 240) as connection,
        connection.makefile() as replies,
    ):

        def ask(line, end="\n"):
            connection.sendall(f"{line}{end}".encode(errors="surrogateescape"))
            return replies.readline().removesuffix("\n")

        yield ask


@pytest.mark.parametrize(
    ("question", "steps"),
    [
        (board(dice="3:1"), ["6/5", "8/5"]),
        (board(dice="3:1", turn=-1), ["6/5", "8/5"]),
        (board(points(p2=1, p1=1, p24=-1), "2:1"), ["1/0", "2/0"]),
        (board(points(p25=1, p22=-1, p24=-2, p21=-2), "3:1"), ["25/22*"]),
        (board(points(p25=1, p22=-2, p24=-2), "3:1"), []),
        (board(), ["roll"]),
        (board(points(p2=2, p23=-2)), ["double"]),
        (board(turn=-1, cube="1:1:1:1"), ["take"]),
        (board(points(p6=2, p24=-2), turn=-1, cube="1:1:1:1"), ["drop"]),
    ],
)
def test_a_board_is_answered_in_the_protocols_words(ask, question, steps):
    assert sorted(ask(question, "\r\n").split()) == steps


def test_gnubgs_scores_come_the_other_way_round_and_its_beaver_is_taken(ask):
    # After the Crawford game the trailer doubles at once, and the leader never does.
    assert ask(board(score="5:1:4")) == "double"
    assert ask(board(score="5:4:1")) == "roll"
    assert ask(board(names="gnubg:me", score="5:4:1"), "\n\0") == "double"
    assert ask(board(names="gnubg:me", score="5:1:4"), "\n\0") == "roll"
    assert ask(board(names="gnubg:me", cube="2:0:1:1"), "\n\0") == "take"


def test_an_evaluation_gives_the_chances_and_the_equity(ask):
    # Two checkers on the 2 point come off with 26 rolls of 36, and else the opponent wins.
    question = f"evaluation fibsboard {board(points(p2=2, p24=-1), '6:6')} plies 2"
    cubeless = [float(figure) for figure in ask(question).split()]
    assert cubeless == pytest.approx([26 / 36, 0, 0, 0, 0, 16 / 36], abs=0.001)
    assert float(ask(f"{question} cubeful").split()[5]) > 0.8


TOO_GOOD = points(p6=3, p5=3, p4=3, p3=2, p2=2, p1=2, p0=-2, p12=-5, p17=-3, p19=-5)
SHUT_OUT = points(p19=-3, p20=-3, p21=-3, p22=-2, p23=-2, p24=-2, p25=2, p13=5, p8=3, p6=5)
CRAWFORD = board(score="5:1:4").removesuffix(":1:0") + ":0:0"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (board(TOO_GOOD), "roll"),
        (board(TOO_GOOD) + " jacobyrule on", "double"),
        (board(TOO_GOOD) + " crawfordrule on JacobyRule yes beavers on", "double"),
        (board(score="5:0:0") + " jacobyrule on beavers on", "roll"),
        (CRAWFORD + " crawfordrule on", "roll"),
        (CRAWFORD + " crawfordrule off", "double"),
        (board(SHUT_OUT, cube="1:1:1:1") + " beavers on", "beaver"),
        (board(SHUT_OUT, cube="1:1:1:1") + " beavers off", "take"),
        (board(TOO_GOOD) + " resignation 1", "accept"),
        (board(TOO_GOOD, turn=-1) + " resignation 1", "reject"),
        (board(SHUT_OUT) + " resignation 1", "reject"),
        (board(SHUT_OUT) + " resignation 3", "accept"),
        (board(SHUT_OUT, turn=-1, cube="1:0:0:0"), "drop"),
        (board(turn=-1, cube="2:0:0:0", score="7:0:0"), "take"),
        (CRAWFORD.replace(":1:1:1:0:1:-1", ":1:0:0:0:1:-1"), "roll"),
        (board(points(p25=1, p22=-1, p24=-2, p21=-2), "3:1", score="99:10:2"), "25/22*"),
        (board(score="99:90:98"), "double"),
        ("set debug on", "Debug output ON"),
        (board() + " jacobyrule 1", "Error: jacobyrule is on or off"),
    ],
    ids=range(19),
)
def test_what_bots_add_to_a_board_is_followed(ask, question, answer):
    assert ask(question) == answer


def test_the_last_word_on_the_cube_says_which_equity_is_given(ask):
    question = f"evaluation fibsboard {board(points(p2=2, p24=-1))}"
    assert ask(f"{question} cubeless cube on") == ask(f"{question} cubeful") != ask(question)
    assert ask(f"{question} cubeful cube off") == ask(question)


def test_quit_closes_the_connection(ask):
    assert ask("quit") == ""


def test_a_bad_line_is_an_error_and_the_connection_goes_on(ask):
    for line in "", "resign", "\udcff", "board:1:2", board(dice="7:1"), "evaluation fibsboard x":
        assert ask(line).startswith("Error: ")
    assert ask("set interface new") == "New interface ON"
    assert ask("version") == "Interface: 2"


def test_an_endless_line_ends_its_connection(ask):
    assert ask("x" * 5000, end="") == "Error: a line has 4096 bytes at most"


def test_a_port_that_is_taken_is_one_line(port):
    result = CliRunner().invoke(command, ["--port", str(port)])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert f"cannot listen on 127.0.0.1:{port}" in result.stderr


@pytest.mark.gnubg
@pytest.mark.parametrize("seat", [0, 1])
def test_gnubg_plays_a_whole_match_with_the_cube_against_it(port, client, tmp_path, seat):
    other = 1 - seat
    gnubg(
        f"set seed {seat + 1}",
        "set display off",
        f"set player {other} gnubg",
        f"set player {other} chequerplay evaluation plies 0",
        f"set player {other} cubedecision evaluation plies 0",
        f"set player {seat} external 127.0.0.1:{port}",
        "set automatic game on",
        "new match 7",
        f"export match mat {tmp_path}/match.mat",
    )
    record = client.read_record((tmp_path / "match.mat").read_bytes()).record
    assert record.games[-1].result.HasField("match_winner")
    turns = [turn for game in record.games for turn in game.turns]
    said = {turn.move.notation for turn in turns if turn.player == seat}
    assert "double" in said
    assert said & {"take", "drop"}
    # It would make other choices than its own judge if it took the board wrongly.
    *_, last = client.review_record(record, level=6)
    assert last.summary.players[seat].pr < 0.5

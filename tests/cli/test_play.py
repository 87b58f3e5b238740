import os
import re
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from harness.servers import ROLLWRIGHT, clean_environment, eventually
from rollwright import Ending, MoveKind
from rollwright_cli.main import main

LAST_FENCE = (
    "TANDEM=3:0:2:b25c25,d25e25,f25g25,m22m25/a3a7,a8a12,a14a18,a19a23/c3d3,f3g3,i3j3,l3l4/"
)
BEAR_OFF = "XGID=-BB--------------------bb-:0:0:1:00:0:0:0:0:10"
ON_THE_BAR = "XGID=-a----G-C---bC---b-e--bbAA:1:1:1:63:0:0:0:0:10"


@pytest.fixture
def play(server, client, monkeypatch, tmp_path):
    """Runs the command on typed lines, against the shared server."""
    client.choose_move(LAST_FENCE)  # Waits for the AI to be warm.
    monkeypatch.chdir(tmp_path)
    for name in {"FORCE_COLOR", "TTY_COMPATIBLE", *os.environ.keys() - clean_environment().keys()}:
        monkeypatch.delenv(name, raising=False)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}

    def run(flags, *lines, status=0, charset="utf-8", **variables):
        result = CliRunner(charset=charset).invoke(
            main,
            ["play", *flags.split(), "--address", server.address],
            input="".join(f"{line}\n" for line in lines),
            env=variables,
            catch_exceptions=False,
        )
        assert result.exit_code == status, result.output
        return result.output

    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


def saved(client, name):
    return client.read_record(Path(name).read_bytes()).record


def test_a_typed_tandem_move_is_played_and_the_ai_replies(play):
    output = play(
        "tandem --players 3 --first-player 0 --dice own --level 5", "4", "C1 G5", "1", "2"
    )
    assert "South rolls 4 and plays c1-g5." in output
    assert re.search(r"West rolls 1 and plays \w+-\w+\.\n.*\nNorth rolls 2 and plays", output)
    assert "--position 'TANDEM=3:0:0:g1g5," in output


def test_the_tandem_board_reads_without_colour(play):
    output = play(f"tandem --position {LAST_FENCE}")
    assert "\x1b" not in output
    assert "25 + S═S S═S S═S · + · · · S · · · + · · · + · · · + 25  ▶ South (you)\n" in output
    assert " 3 W · N─N · N─N · N─N · n · · " in output
    assert "3 of 4 frozen" in output
    assert max(map(len, output.splitlines()[:-1])) <= 80


def test_the_backgammon_board_reads_without_colour_from_either_seat(play):
    lines = play(f"backgammon --position {ON_THE_BAR}").splitlines()
    top = lines.index(" 13 14 15 16 17 18      19 20 21 22 23 24 ")
    assert lines[top + 2].startswith("│ ●  :  ·  :  ○  : │   │ ○  :  ·  ○  ○  ● │")
    assert lines[top + 6].startswith("│                  │ ● │ ○                │")
    assert lines[top + 7] == "│                  │bar│     [6] [3]      │    Cube [2], Gold's"
    assert lines[top + 8].startswith("│                  │   │ 7                │")
    turned = play(f"backgammon --position {ON_THE_BAR} --seat 1 --first-player 1").splitlines()
    assert turned[top + 2].startswith("│ ○  :  ·  :  ●  : │   │ ●  :  ·  :  ·  ○ │")


def test_a_terminal_gets_colour_and_an_ascii_one_gets_no_other_characters(play):
    assert "\x1b[" in play(
        "tandem --pause 0", FORCE_COLOR="1", NO_COLOR=None, TERM="xterm-256color"
    )
    for game in "tandem", "backgammon":
        assert "?" not in play(f"{game} --level 1", charset="latin-1")


def test_a_refused_move_shows_the_servers_sentence_and_asks_again(play):
    output = play(f"tandem --position {LAST_FENCE}", "b25-c23", "[red]\x1b[2J", "m22-o25")
    assert "south's fence b25c25 is frozen: both its pegs are on the finish line" in output
    assert "'[red]\\x1b[2J' is not a move" in output
    assert "\x1b" not in output
    assert output.endswith("South wins on turn 1.\n")


def test_moves_and_hints_are_numbered_and_a_number_plays_one(play):
    output = play(f"tandem --position {LAST_FENCE}", "1", "moves m22-", "9", "help", "hint", "1")
    assert "type moves or hint first" in output
    assert re.search(r"1 m22-o25 +2 m22-m23 +3 m22-k25", output)
    assert "The list runs from 1 to 3." in output
    assert "take back your last move" in output
    assert re.search(r"1 +m22-[ko]25 +100.0%", output)
    assert "South wins" in output


def test_undo_takes_back_ones_own_move_and_the_replies(play):
    lines = ("undo", "position", "moves", "1", "undo", "position")
    output = play("tandem --seed 1 --first-player 0 --level 1", *lines)
    assert "no move of yours to take back" in output
    before, after = re.findall(r"^TANDEM=.*", output, re.M)
    assert "West+East rolls" in output
    assert before == after


def test_cube_actions_are_typed_and_a_hint_gives_their_equities(play):
    flags = f"backgammon --position {BEAR_OFF} --beavers --seat 0 --seat 1"
    output = play(flags, "hint", "double", "beaver", "resign single", "decline", "resign", "accept")
    assert re.search(r"No double +\+\d", output)
    assert "Blue, take or drop or beaver>" in output
    assert "Blue beavers, and keeps the cube at 4." in output
    assert "Blue declines the resignation." in output
    assert "Blue wins 4 points by resignation." in output


def test_a_move_typed_between_games_does_not_end_the_match(play):
    flags = f"backgammon --position {BEAR_OFF} --match-length 3 --seat 0 --seat 1"
    output = play(flags, "resign single", "accept", "roll", "next")
    assert "next starts the match's next one" in output
    assert re.search(r"play \d-\d> \nTo go on from here", output)


@pytest.mark.parametrize(
    ("flags", "lines", "ending"),
    [
        ("backgammon --match-length 5 --first-player 0", [], "Blue wins the match by forfeit."),
        ("backgammon --first-player 0", [], " by forfeit."),
        ("tandem --first-player 0", [], "West+East wins by forfeit."),
        (
            f"backgammon --position {BEAR_OFF} --match-length 5 --seat 0 --seat 1",
            ["resign single", "accept"],
            " wins the match by forfeit.",
        ),
    ],
)
def test_a_forfeit_ends_it_all_and_is_saved(play, client, flags, lines, ending):
    output = play(f"{flags} --save game.txt", *lines, "Forfeit")
    assert " forfeits.\n" in output
    assert f"{ending}\n" in output
    assert saved(client, "game.txt").games[-1].result.ending == Ending.ENDING_FORFEIT


def test_the_ai_plays_on_after_a_resignation_and_the_record_shows_it(play, client):
    play("tandem --players 3 --level 2 --seed 3 --first-player 0 --save game.txt", "resign")
    (game,) = saved(client, "game.txt").games
    assert game.turns[0].move.kind == MoveKind.MOVE_KIND_RESIGN
    assert game.result.ending == Ending.ENDING_FINISHED
    assert game.result.winner in (1, 2)


def test_a_watched_match_is_played_out_saved_and_repeatable(play, client):
    flags = "backgammon --watch --match-length 3 --variant hypergammon --level 5 --level 2 --seed 4"
    output = play(f"{flags} --save match.mat")
    Path("match.mat").unlink()
    assert output == play(f"{flags} --save match.mat")
    record = saved(client, "match.mat")
    assert record.player_names == ["Rollwright level 5", "Rollwright level 2"]
    assert f"{('Gold', 'Blue')[record.games[-1].result.match_winner]} wins the match 3-" in output


@pytest.mark.parametrize(
    ("flags", "ending"),
    [
        ("tandem --max-turns 4", "resign"),
        (f"backgammon --position {BEAR_OFF}", "resign backgammon"),
    ],
)
def test_checkable_dice_show_their_proof_and_the_record_passes_the_check(
    play, client, flags, ending
):
    lines = ("x" * 5000, "my lucky wörds", "undo", "", ending)
    output = play(f"{flags} --dice checkable --save game.txt", *lines)
    proof = saved(client, "game.txt").dice_proof
    assert proof.entropy == "my lucky wörds"
    assert output.index(proof.commitment) < output.index("Type anything") < output.index("no undo")
    assert f"The server's secret: {proof.secret}\n" in output
    assert CliRunner().invoke(main, ["check-dice", "game.txt"]).exit_code == 0


def test_real_dice_are_asked_for_until_they_are_a_roll_and_are_saved(play, client):
    lines = ("many", "33", "71", "3-1", "8/5 6/5", "26", "quit")
    output = play("backgammon --dice own --save game.txt", *lines)
    turns = saved(client, "game.txt").games[0].turns
    assert [(turn.player, sorted(turn.dice)) for turn in turns] == [(0, [1, 3]), (1, [2, 6])]
    assert output.count("The roll for Gold's die, then Blue's die>") == 4
    assert "Gold rolls 3-1 and plays 8/5 6/5." in output


def test_an_opening_roll_that_the_second_player_wins_is_saved_as_theirs(play, client):
    play("backgammon --dice own --save game.txt", "13", "quit")
    (turn,) = saved(client, "game.txt").games[0].turns
    assert (turn.player, turn.move.notation) == (1, "8/5 6/5")


def test_a_saved_game_is_not_replaced_by_another(play, tmp_path):
    play(f"tandem --position {LAST_FENCE} --save game.txt", "save", "quit")
    first = (tmp_path / "game.txt").read_bytes()
    assert "would overwrite" in play("backgammon --save game.txt", "quit", status=2)
    assert (tmp_path / "game.txt").read_bytes() == first


def test_saving_from_the_prompt_spares_other_files_and_survives_a_bad_name(play, client, tmp_path):
    (tmp_path / "precious").write_text("keep")
    lines = ("save", "save precious", "save no/such/folder", "save a\0b", "save my game", "save")
    output = play(f"tandem --position {LAST_FENCE}", *lines)
    assert "'precious' already exists" in output
    assert output.count("Cannot save") == 2
    assert output.count("rollwright review 'my game'") == 2
    assert (tmp_path / "precious").read_text() == "keep"
    assert saved(client, "my game").games[0].position.endswith(LAST_FENCE[12:])


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("tandem --players 5", 1, "Tandem is for 2, 3 or 4 players, not 5"),
        ("tandem --players 99999999999", 2, "--players"),
        ("tandem --players 3 --seat 3", 2, "--seat is from 0 to 2"),
        ("tandem --watch --seat 0", 2, "not both"),
        ("tandem --pr 12 --level 7", 2, "--level or --pr, not both"),
        ("tandem --entropy x", 2, "needs --dice checkable"),
        ("tandem --pause nan", 2, "--pause"),
        ("tandem --position TANDEM=\udcff", 1, "is not a Tandem position"),
        ("tandem --save no/such/file", 2, "not a writable folder"),
        ("tandem --save=", 2, "the file's name is empty"),
        ("backgammon --jacoby --no-cube", 1, "Jacoby"),
    ],
)
def test_bad_flags_are_one_line_before_any_play(play, flags, status, words):
    assert words in play(flags, status=status).splitlines()[-1]


@pytest.mark.parametrize(("ending", "status"), [(None, 0), (signal.SIGINT, 130)])
def test_leaving_saves_the_game_and_ends_the_private_server(client, tmp_path, ending, status):
    client.choose_move(LAST_FENCE)  # So that the private server finds its kernels compiled.
    with subprocess.Popen(
        [*ROLLWRIGHT, "play", "tandem", "--save", str(tmp_path / "game.txt")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=clean_environment(),
        start_new_session=True,
    ) as process:
        try:
            shown = b""
            while not re.search(rb"play \d> $", shown):
                shown += (more := os.read(process.stdout.fileno(), 9999))
                assert more, process.stderr.read()
            player = psutil.Process(process.pid)
            family = player.children(recursive=True)
            if ending:
                # Python misses a signal that comes between its prompt and its read.
                eventually(lambda: player.status() == psutil.STATUS_SLEEPING)
                process.send_signal(ending)
                process.wait(60)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, b"Traceback" in errors) == (status, False)
    assert len(family) >= 2
    eventually(lambda: not psutil.wait_procs(family, 0)[1], 30)
    assert saved(client, tmp_path / "game.txt").games[0].turns


def test_plakoto_shows_a_pinned_checker_under_those_that_pin_it(play):
    pins = "PLAKOTO=24x8,13p,6x6/24x13,19p,12:dice=2-1"
    lines = play(f"backgammon --position {pins}", "13/10", "help").splitlines()
    top = lines.index(" 13 14 15 16 17 18      19 20 21 22 23 24 ")
    assert [line[1:4] for line in lines[top + 2 : top + 5]] == ["(●)", " ○ ", " · "]
    assert [line[24:27] for line in lines[top + 8 : top + 13]] == [" 6 ", *[" ● "] * 3, "(○)"]
    assert any(line.endswith("  Plakoto") for line in lines)
    assert any(line.endswith("the checker on 13 is pinned") for line in lines)
    assert any(line.startswith("In Plakoto nothing is hit") for line in lines)
    assert lines[-1] == f"To go on from here: --position '{pins}'"
    assert max(map(len, lines[:-1])) <= 80


def test_the_mother_wins_or_draws_a_game_of_plakoto(play):
    won = play("backgammon --position PLAKOTO=4x15/24,6x14:dice=3-1", "4/1 4/3")
    assert won.endswith("Gold wins 2 points by pinning the mother.\n")
    drawn = play("backgammon --position PLAKOTO=24p,4x14/24,6x13,1:dice=3-1", "4/1 4/3")
    assert drawn.endswith("Both mothers are pinned: the game is drawn.\n")


def test_in_long_nardi_the_starter_rolls_afresh_and_the_other_side_starts_on_the_12(play):
    flags = "backgammon --variant long_nardi --dice own --seat 0 --seat 1"
    output = play(flags, "2 5", "6 6", "24/18(2)", "1 2")
    assert "Blue rolls 6-6 and plays 24/18(2)." in output
    bottom = output.splitlines()[-10:-5]
    assert (bottom[0][1:4], bottom[3][24:27], bottom[4][24:27]) == ("13 ", " ○'", " ○ ")


def test_an_opponent_of_a_pr_offers_to_resign_once_and_a_hint_says_why(play):
    lost = "XGID=--BB---------------k------:0:0:-1:00:0:0:0:0:10"
    output = play(f"backgammon --pr 12 --seed 1 --position {lost}", "decline", "quit")
    assert "AI PR 12" in output
    assert output.count("offers to resign") == 1
    opening = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
    assert "8/5 6/5 makes the 5 point" in play(f"backgammon --position {opening}", "hint", "quit")

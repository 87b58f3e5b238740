import json
import re
import signal
import subprocess

import pytest
from click.testing import CliRunner

from harness.servers import ROLLWRIGHT, clean_environment
from rollwright_cli.main import main
from tests.support.calls import START

BEAR_OFF = "XGID=--B--------------------b--:0:0:1:00:0:0:0:0:10"
LAST_FENCE = (
    "TANDEM=3:0:2:b25c25,d25e25,f25g25,m22m25/a3a7,a8a12,a14a18,a19a23/c3d3,f3g3,i3j3,l3l4/"
)


@pytest.fixture
def run(server):
    def run(*words, status=0, typed=None):
        result = CliRunner().invoke(
            main, [*words, "--address", server.address], input=typed, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result.stderr if status else result.stdout

    return run


def test_an_analysis_has_the_board_the_best_play_and_the_named_ones_loss(run):
    shown = run("analyse", START, "--dice", "3-1", "--move", "24/20", "--candidates", "2")
    assert "[3] [1]" in shown
    assert re.search(
        r"^ +8/5 6/5 +5\d\.\d% .*\n.*\n > 24/20 .* 0\.1\d\d +(error|blunder)", shown, re.M
    )
    assert "makes the 5 point" in shown


def test_a_cube_decision_has_its_equities_and_each_roll_to_come(run):
    shown = run("analyse", BEAR_OFF, "--rolls")
    assert re.search(r"Double, pass +\+1\.000", shown)
    assert "Proper cube action: double, take." in shown
    assert len(re.findall(r"^ \d-\d +\S*/", shown, re.M)) == 21


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_paste_is_read_from_standard_input(run, encoding):
    paste = f"Zoë to play\r\n{BEAR_OFF}\r\n".encode(encoding)
    analysis = json.loads(run("analyse", "-", "--json", typed=paste))
    assert analysis["cube"]["properAction"] == "CUBE_ACTION_DOUBLE_TAKE"


def test_both_commands_take_a_tandem_position(run):
    for words in ["analyse"], ["rollout", "--trials", "6", "--truncate", "2"]:
        shown = run(*words, LAST_FENCE)
        assert "3 of 4 frozen" in shown
        assert re.search(r"m22-[ko]25 +100\.0%", shown)


def test_a_rollout_is_repeated_by_its_seed_as_a_table_or_json(run):
    words = ["rollout", START, "--dice", "31", "--move", "8/5 6/5", "--move", "24/20"]
    words += ["--trials", "36", "--truncate", "4", "--no-early-stop"]
    result = json.loads(run(*words, "--json"))
    shown = run(*words, "--seed", result["seed"])
    assert f"36 trials, truncated at 4 turns, seed {result['seed']}." in shown
    for candidate in result["candidates"]:
        figures = re.escape(f"{candidate['equity']:+.3f}"), f"{candidate['standardError']:.3f}"
        assert re.search("{} .* {} +{}".format(candidate["move"]["notation"], *figures), shown)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (
            ["analyse", START, "--dice", "51", "--move", "24/19 24/23"],
            1,
            "--move '24/19 24/23': 24/19 is blocked",
        ),
        (["analyse", START, "--move", "8/5 6/5"], 1, "no roll: give it with --dice"),
        (["rollout", START, "--move", "8/5 6/5"], 1, "no roll: give it with --dice"),
        (["analyse", LAST_FENCE, "--dice", "3"], 1, "has already been rolled: leave out --dice"),
        (["analyse", "match.mat"], 1, "rollwright review"),
        (["analyze", START], 2, "Did you mean 'analyse'"),
        (["analyse", START, "--dice", "three"], 2, "such as 31"),
        (["analyse", " "], 2, "it is empty"),
        (["analyse", "nonsense\udcff"], 1, "position"),
        (["rollout", START, "--trials", "1000000"], 1, "20,736|20736"),
        (["rollout", START, "--trials", "1" * 20], 2, "--trials"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(run, words, status, message):
    assert re.search(message, run(*words, status=status).splitlines()[-1])


def test_ctrl_c_stops_a_rollout_and_prints_the_figures_so_far(server):
    words = ["rollout", START, "--trials", "20736", "--json", "--address", server.address]
    with subprocess.Popen(
        [*ROLLWRIGHT, *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=clean_environment(TTY_COMPATIBLE="1", TERM="xterm"),
    ) as process:
        try:
            assert any(b"of 20,736 trials" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            output, _ = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 130
    assert 0 < json.loads(output)["trials"] < 20736


def test_a_decision_is_shown_across_scores_and_cube_positions(run):
    shown = run(
        "analyse",
        "XGID=--A--A------------------a-:0:0:1:00:0:0:0:0:10",
        "--scores",
        "--away",
        "3",
        "--level",
        "5",
    )
    assert re.search(r"Away +Centred +Owns 2 +Owns 4", shown)
    assert re.search(r"^ money +double, take .* double, take .* double, take", shown, re.M)
    assert re.search(r"^ 2-2 +double, take \(0\.\d+\) *$", shown, re.M)
    assert "1-2" not in shown
    cells = json.loads(run("analyse", START, "--dice", "43", "--scores", "--json", "--level", "5"))
    best = {(c["score"], c["cube"]): c["analysis"]["candidates"][0]["equity"] for c in cells}
    assert best["money", "Owns 2"] > best["money", "Centred"] > best["money", "Opponent owns 2"]
    assert ("2-1 Crawford", "Owns 2") not in best
    assert "of backgammon" in run("analyse", LAST_FENCE, "--scores", status=2)


def test_the_money_row_keeps_the_positions_jacoby_rule_and_beavers(run):
    position = "XGID=-b----E-C---eE---c-e----B-:0:0:1:D:0:0:3:0:10"
    flags = "--json", "--level", "5"
    money, *_ = json.loads(run("analyse", position, "--scores", "--away", "2", *flags))
    alone = json.loads(run("analyse", position, *flags))
    assert money["analysis"]["cube"] == alone["cube"]
    assert money["analysis"]["candidates"][0]["move"]["notation"] == "beaver"

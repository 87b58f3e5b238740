import json
import re
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

from engine_service.cli.review import command
from rollwright import TandemOptions
from tests.support.records import MATCH, recorded

NAME = "<script>[red]&amp;"


@pytest.fixture
def run(server, tmp_path):
    def run(content, *flags, charset="utf-8"):
        file = tmp_path / "match.txt"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        arguments = [file, "--address", server.address, "--level", 5, *flags]
        return CliRunner(charset).invoke(command, list(map(str, arguments)), catch_exceptions=False)

    return run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def test_the_table_has_the_score_the_mistakes_and_each_players_error_rate(run):
    shown = run(MATCH.replace("Ann", NAME + "\x1b[2J")).stdout
    assert f"match to 3: {NAME} [2J 2, Bob 3" in shown
    assert re.search(r"2 +3 .* double +no double +0\.\d{3} +(doubtful|error|blunder)", shown)
    assert "Error rate" in shown
    assert "8/5 6/5" not in shown
    assert "8/5 6/5" in run(MATCH, "--all").stdout


def test_a_name_that_the_terminal_cannot_show_does_not_stop_the_table(run):
    assert "Zo? 2, Bob 3" in run(MATCH.replace("Ann", "Zoë"), charset="ascii").stdout


def test_json_is_all_that_goes_to_standard_output(run):
    review = json.loads(run(MATCH, "--json").stdout)
    assert [player["name"] for player in review["summary"]["players"]] == ["Ann", "Bob"]
    first = review["verdicts"][0]
    assert (first["gameIndex"], first["loss"], first["grade"]) == (0, 0, "GRADE_GOOD")


@pytest.mark.parametrize("game", ["backgammon", "tandem"])
def test_the_report_has_boards_and_a_plot_loads_nothing_and_keeps_names_as_text(
    run, client, tmp_path, game
):
    content = MATCH.replace("Ann", NAME)
    if game == "tandem":
        record, _ = recorded(client, 1, tandem=TandemOptions(), resigning=0.02)
        record.player_names.append(NAME)
        content = client.write_record(record).content
    assert run(content, "--html", tmp_path / "report.html").exit_code == 0
    page = Page(tmp_path / "report.html")
    assert NAME in page.text
    assert "script" not in [tag for tag, _ in page.tags]
    assert {"plot", f"board {game}", "arrow" if game == "tandem" else "cube"} <= {
        *page.values("class")
    }
    assert not page.values("src")
    assert {*page.values("href")} == {f"#{name}" for name in page.values("id")}


def test_a_record_with_no_moves_has_an_empty_review(run, tmp_path):
    result = run("5 point match\nGame 1\n", "--html", tmp_path / "report.html")
    assert (result.exit_code, "No mistakes" in result.stdout) == (0, True)


def test_a_bad_file_is_one_line_that_names_the_cause(run):
    result = run(MATCH.replace("24/13", "24/19 13/7"))
    assert result.exit_code == 1
    assert result.stderr.endswith(
        "match.txt: game 2, line 14: 24/19 is blocked: the opponent has 5 checkers there\n"
    )


def test_a_missing_file_is_one_line_before_any_server_starts(tmp_path):
    result = CliRunner().invoke(command, [str(tmp_path / "none.mat")])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "No such file" in result.stderr


def test_the_report_never_overwrites_the_record(run, tmp_path):
    assert "overwrite" in run(MATCH, "--html", tmp_path / "match.txt").stderr
    assert (tmp_path / "match.txt").read_text() == MATCH

import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

import rollwright_core as rw
from harness.records import session
from rollwright import (
    Client,
    PlayerSummary,
    RecordFormat,
    RollwrightError,
    TandemOptions,
    UnavailableError,
)
from rollwright_cli.commands.review import command
from rollwright_cli.report.csv_output import season_csv
from rollwright_cli.report.season import FileSummary, Season
from tests.support.records import MATCH, TANDEM, recorded

NAME = "<script>[red]&amp;"
SLOPPY = MATCH.replace("42: 8/4 6/4", "42: 6/2 6/4 ").replace("65: 24/13  ", "65: 13/2   ")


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
    assert re.search(r"^ PR +\d+\.\d +\d+\.\d", shown, re.M)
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
    result = run(MATCH.replace("24/13", "24/x"))
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "match.txt: game 2, line 14: " in result.stderr


def test_a_missing_file_is_one_line_before_any_server_starts(tmp_path):
    result = CliRunner().invoke(command, [str(tmp_path / "none.mat")])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "No such file" in result.stderr


def test_the_report_never_overwrites_the_record(run, tmp_path):
    assert "overwrite" in run(MATCH, "--html", tmp_path / "match.txt").stderr
    assert (tmp_path / "match.txt").read_text() == MATCH


def test_an_illegal_play_that_stood_is_reviewed_with_a_warning(run, tmp_path):
    result = run(MATCH.replace("24/13", "24/18 13/7"), "--json", "--html", tmp_path / "r.html")
    (warning,) = json.loads(result.stdout)["warnings"]
    assert (result.exit_code, warning["gameIndex"], warning["line"]) == (0, 1, 14)
    assert f"match.txt: {warning['message']}\n" in result.stderr
    assert warning["message"] in Page(tmp_path / "r.html").text


FORMULA = '=1+1";<script>'


@pytest.fixture
def folder(tmp_path):
    """Ann's three matches: one undated, and one in the second seat. And two files not hers."""
    swapped = MATCH.replace("Ann", "Cy").replace("Bob", "ANN")
    files = {
        "a.mat": MATCH.replace("Bob", FORMULA),
        "b.TXT": f'; [EventDate "2025.11.02"]\n{MATCH}',
        "old/c.mat": f'; [EventDate "2025.3.7"]\n{swapped}',
        "others.mat": MATCH.replace("Ann", "Cy"),
        "broken.mat": "words",
        ".hidden/d.mat": MATCH,
        "notes.md": "words",
    }
    for name, text in files.items():
        (tmp_path / "club" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "club" / name).write_text(text)
    return tmp_path / "club"


@pytest.fixture
def season(server):
    def season(*words):
        words = [*map(str, words), "--address", server.address, "--level", "5"]
        return CliRunner().invoke(command, words, catch_exceptions=False)

    return season


def test_a_season_goes_past_a_bad_file_and_weighs_every_decision_the_same(season, run, folder):
    result = season(folder, folder / "a.mat", folder / "missing.mat", "--json")
    assert result.exit_code == 1
    assert re.findall(r"^Left out: .*/(\w+)\.mat", result.stderr, re.M) == [
        "broken",
        "missing",
        "others",
    ]
    shown = json.loads(result.stdout)
    own = shown["games"]["backgammon"]
    assert shown["player"] == "Ann"
    assert [(file["date"], file["score"]) for file in own["files"]] == [
        ("2025-03-07", 3),
        ("2025-11-02", 2),
        ("", 2),
    ]
    ann, bob = json.loads(run(MATCH, "--json").stdout)["summary"]["players"]
    loss, decisions = (2 * ann[name] + bob[name] for name in ("totalLoss", "decisions"))
    assert own["total"]["pr"] == pytest.approx(500 * loss / decisions)
    losses = [mistake["verdict"]["loss"] for mistake in own["worst"]]
    assert losses == sorted(losses, reverse=True)
    seats = {(Path(mistake["file"]).stem, mistake["verdict"]["player"]) for mistake in own["worst"]}
    assert {("a", 0), ("b", 0)} <= seats <= {("a", 0), ("b", 0), ("c", 1)}


def test_a_report_replaces_an_earlier_report_and_no_other_file(season, folder, tmp_path):
    flags = "--html", tmp_path / "season.html", "--csv", tmp_path / "season.csv"
    for _ in range(2):
        assert "The table is in" in season(folder / "a.mat", *flags).stderr
    # As the shell spells out `--html *.mat`.
    for flag, file in ("--html", folder / "others.mat"), ("--csv", flags[1]), ("--html", flags[3]):
        before = file.read_bytes()
        assert "would overwrite" in season(flag, file, folder / "a.mat").stderr
        assert file.read_bytes() == before


def test_a_season_counts_a_match_once_however_it_was_saved(season, client, tmp_path):
    match = session(60)
    record = client.read_record(match.encode()).record
    files = {
        "29.mat": match.encode(),
        "29 (1).mat": match.replace("\n", "\r\n").encode(),
        "29.sgf": client.write_record(record, format=RecordFormat.RECORD_FORMAT_SGF).content,
        "half.mat": match.partition(" Game 2")[0].encode(),
        "30.mat": MATCH.encode(),
        "31.mat": MATCH.replace("24/20 13/10", "13/9 13/10").encode(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    result = season(tmp_path, "--json")
    counted = json.loads(result.stdout)["games"]["backgammon"]["files"]
    assert [Path(file["file"]).name for file in counted] == ["29.mat", "30.mat", "31.mat"]
    assert (result.exit_code, result.stderr.count("its match is in")) == (0, 3)


def test_the_encoding_of_a_file_can_be_named(run):
    content = MATCH.replace("Ann", "Νίκος").encode("cp1253")
    assert "Νίκος 2, Bob 3" in run(content, "--encoding", "windows-1253").stdout


def test_a_season_keeps_names_as_text_in_its_table_its_page_and_a_spreadsheet(
    season, folder, tmp_path
):
    (folder / "broken.mat").unlink()
    html, table = tmp_path / "season.html", tmp_path / "season.csv"
    result = season(folder, "--player", "ann", "--html", html, "--csv", table)
    assert (result.exit_code, FORMULA in result.stdout) == (0, True)
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["opponents"] for row in rows] == ["Cy", "Bob", f"'{FORMULA}"]
    assert f"{float(rows[0]['pr']):.1f}" in result.stdout
    page = Page(html)
    assert FORMULA in page.text
    assert "script" not in [tag for tag, _ in page.tags]
    assert {"plot", "board backgammon"} <= {*page.values("class")}
    assert len({*page.values("href")} & {f"#{name}" for name in page.values("id")}) == 3


@pytest.mark.parametrize(
    ("failure", "status", "kept"),
    [
        (RollwrightError("no"), 1, "ac"),
        (UnavailableError("no"), 1, "a"),
        (KeyboardInterrupt, 130, "a"),
    ],
)
def test_a_review_that_fails_or_is_stopped_loses_none_of_the_others(
    season, folder, monkeypatch, failure, status, kept
):
    real = Client.review_record

    def failing_for_bob(client, record, **others):
        if "Bob" in record.player_names:
            raise failure
        return real(client, record, **others)

    monkeypatch.setattr(Client, "review_record", failing_for_bob)
    result = season(folder / "a.mat", folder / "b.TXT", folder / "old", "--json")
    files = json.loads(result.stdout)["games"]["backgammon"]["files"]
    assert (result.exit_code, {Path(file["file"]).stem for file in files}) == (status, {*kept})
    assert "b.TXT: " in result.stderr


def test_each_game_and_variant_is_summed_up_apart(season, folder):
    (folder / "tandem.txt").write_text(TANDEM)
    game = rw.new_game("backgammon", variant="nackgammon", seed=1)
    record = rw.record_game(game.play(game.legal_moves()[0]))
    (folder / "nack.txt").write_bytes(record.write().replace(b"Player 1", b"Ann"))
    files = [folder / name for name in ("a.mat", "tandem.txt", "nack.txt")]
    assert "Ann: Nackgammon, 1 file" in season(*files).stdout
    games = json.loads(season(*files, "--json").stdout)["games"]
    assert {game: len(own["files"]) for game, own in games.items()} == {
        "backgammon": 1,
        "nackgammon": 1,
        "tandem": 1,
    }


def test_a_season_that_cannot_be_made_says_why(season, folder, tmp_path):
    (tmp_path / "empty").mkdir()
    for words, message in [
        ([folder, "--player", "Dee"], "'Dee' is in no file; 'Ann' is in most"),
        ([tmp_path / "empty"], "holds no .mat, .txt or .sgf file"),
        ([folder / "broken.mat", folder / "notes.md"], "none of the files could be read"),
        ([folder, "--csv", folder / "b.TXT"], "would overwrite"),
        ([folder, "--all"], "not of a season"),
    ]:
        result = season(*words)
        assert (result.exit_code > 0, message in result.stderr.splitlines()[-1]) == (True, True)


def test_a_name_like_a_number_or_a_date_stays_text_in_a_spreadsheet():
    converted = ["007", "3E5", "50%", "1/2", "May 5", "1-Mar", "SEPT2", "3 pm", "True", "#N/A"]
    plain = ["3Eve", "May", "Mark 5", "Jan Smit", "Player 2", "Зоя 7"]
    summary = PlayerSummary()
    files = [
        FileSummary("a.mat", "backgammon", "", "", name, 0, 0, False, summary, [], [])
        for name in converted + plain
    ]
    rows = csv.DictReader(season_csv([Season("Ann", "backgammon", 7, files)]).splitlines())
    assert [row["opponents"] for row in rows] == [f"'{name}" for name in converted] + plain


def test_a_season_has_its_loss_by_kind_and_reason_and_as_many_mistakes_as_asked(run, tmp_path):
    report = tmp_path / "season.html"
    flags = "--player", "Ann", "--mistakes"
    season = json.loads(run(SLOPPY, *flags, 99, "--json").stdout)["games"]["backgammon"]
    total, worst = season["total"], [each["verdict"] for each in season["worst"]]
    assert sum(each["loss"] for each in season["byClass"]) == pytest.approx(total["totalLoss"])
    assert sum(each["decisions"] for each in season["byClass"]) == total["decisions"]
    mistakes = total["doubtful"] + total["errors"] + total["blunders"]
    assert sum(each["decisions"] for each in season["byReason"]) == len(worst) == mistakes > 1
    shown = run(SLOPPY, *flags, 1, "--html", report).stdout
    assert re.search(r"File +Game +Turn .*Why", shown)
    for text in shown, Page(report).text:
        assert "Loss by kind of position" in text
        assert "Mistakes by reason" in text
    assert worst[0]["played"]["reasons"][0]["text"] in Page(report).text
    assert [tag for tag, _ in Page(report).tags].count("article") == 1


@pytest.mark.parametrize("most", [0, 1])
def test_one_file_lists_as_many_mistakes_as_asked_and_denies_none(run, tmp_path, most):
    shown = run(SLOPPY, "--mistakes", most, "--html", tmp_path / "report.html").stdout
    assert "No mistakes" not in shown
    page = Page(tmp_path / "report.html")
    assert [tag for tag, _ in page.tags].count("article") == most
    assert {*page.values("href")} == {f"#{name}" for name in page.values("id")}


def test_mistakes_are_written_as_cards_with_pictures_and_tags(run, tmp_path):
    file = tmp_path / "deck.tsv"
    verdicts = json.loads(run(SLOPPY, "--json", "--cards", file).stdout)["verdicts"]
    lines = [line for line in file.read_text().splitlines() if not line.startswith("#")]
    cards = list(csv.reader(lines, delimiter="\t"))
    assert len(cards) == sum(each["grade"] != "GRADE_GOOD" for each in verdicts)
    assert {"play", "double"} <= {tags.split()[0] for *_, tags in cards}
    assert all('<img src="data:image/svg+xml' in front for _, front, _, _ in cards)
    assert run(MATCH, "--cards", file, "--mistakes", 1).exit_code == 0
    assert file.read_text().count("<small>") == 1
    assert "ends in .tsv" in run(MATCH, "--cards", tmp_path / "deck.apkg").stderr
    assert "would overwrite" in run(MATCH, "--cards", tmp_path / "match.txt").stderr

"""The forms that other programs write, from ../shared/cases/foreign."""

import re

import pytest

from rollwright import RecordFormat
from tests.support.gnubg import gnubg

STYLES = {"mat": RecordFormat.RECORD_FORMAT_TEXT, "sgf": RecordFormat.RECORD_FORMAT_SGF}
PLAYS = "Ann 42 8/4 6/4, Bob 61 13/7 8/7"
DROP = f"{PLAYS}, Ann double, Bob drop, Ann wins 1"


def told(record):
    names, games = record.player_names, []
    for game in record.games:
        said = [
            " ".join(f"{names[t.player]} {''.join(map(str, t.dice))} {t.move.notation}".split())
            for t in game.turns
        ]
        if game.HasField("result"):
            match = " and the match" * game.result.HasField("match_winner")
            said.append(f"{names[game.result.winner]} wins {game.result.points}{match}")
        games.append(", ".join(said))
    return "; ".join(games)


FILES = {
    "sgf-saved-after-a-roll.sgf": "Ann 31 8/5 6/5, Bob 64",
    "sgf-roll-then-resign.sgf": f"{PLAYS}, Ann 52, Bob wins 1",
    "sgf-jacoby-gammon-resigned.sgf": "Ann 31 8/5 6/5, Ann wins 2; Ann 31 8/5 6/5",
    "sgf-bare-resign.sgf": f"{PLAYS}, Ann wins 1",
    "sgf-co-owner.sgf": PLAYS,
    "sgf-charset.sgf": "太郎 42 8/4 6/4, 一能 61 13/7 8/7",
    "sgf-name-cut-short.sgf": "José 31 8/5 6/5",
    "sgf-star-result.sgf": PLAYS,
    "sgf-chess-result.sgf": f"{PLAYS}, Ann wins 1 and the match",
    "sgf-empty-move.sgf": "Bob 53 8/3 6/3, Ann 65 24/13",
    "sgf-late-result.sgf": f"{PLAYS}, Ann wins 1",
    "money-no-score.mat": f"{DROP}; Bob 53 8/3 6/3, Ann 65 24/13, Bob double, Ann drop, Bob wins 1",
    "name-rating.mat": DROP,
    "gam.gam": DROP,
}


@pytest.fixture
def foreign(cases, client):
    return lambda name: client.read_record((cases / "foreign" / name).read_bytes()).record


@pytest.mark.shared
@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_as_its_program_means_it_and_survives_a_write(foreign, client, name):
    record = foreign(name)
    assert told(record) == FILES[name]
    for style in STYLES.values():
        assert (
            client.read_record(client.write_record(record, format=style).content).record == record
        )
    ends = [game for game in client.replay_record(record).games if game.HasField("result")]
    results = [game.result for game in record.games if game.HasField("result")]
    assert [client.get_game(game.state).game.result for game in ends] == results


@pytest.mark.shared
def test_what_the_moves_do_not_show_is_read_too(foreign, client):
    cube = client.get_game(foreign("sgf-co-owner.sgf").games[0].position).game.backgammon.cube
    assert (cube.value, cube.owner) == (2, 1)
    assert foreign("sgf-name-cut-short.sgf").player_names[1] == "АлександраБорис"
    assert foreign("sgf-jacoby-gammon-resigned.sgf").backgammon.jacoby
    ratings = [(header.key, header.value) for header in foreign("name-rating.mat").headers]
    assert ratings == [("Player 1 Elo", "1650"), ("Player 2 Elo", "1712")]
    assert foreign("gam.gam").backgammon.match_length == 0


@pytest.mark.shared
def test_a_snowie_position_is_a_state(cases, client):
    text = (cases / "foreign" / "snowie-position.txt").read_text()
    table = client.get_game(text).game.backgammon
    assert (table.position_id, table.match_id) == ("EQAAEAEAAAAAAA", "UQngADAAEAAE")


@pytest.mark.gnubg
@pytest.mark.parametrize("rest", ["1:-1:-1:62:3:1:0:7", "2:-1:1:00:0:0:1:0", "0:0:1:51:4:2:1:5"])
def test_the_snowie_positions_that_gnubg_writes_are_read(client, tmp_path, rest):
    game = client.get_game(f"XGID=aa---BD-B---eE---c-e----AA:{rest}:10").game
    ids = f"{game.backgammon.position_id}:{game.backgammon.match_id}"
    gnubg(f"set gnubgid {ids}", f"export position snowietxt {tmp_path}/position.txt")
    assert client.get_game((tmp_path / "position.txt").read_text()).game.position == game.position


@pytest.mark.shared
def test_no_file_is_left_untried(cases):
    names = {file.name for file in (cases / "foreign").iterdir()}
    assert names == {*FILES, "snowie-position.txt", "README.md"}


@pytest.mark.gnubg
@pytest.mark.parametrize("answer", ["take", "drop"])
@pytest.mark.parametrize("turn", [1, -1])
def test_gnubg_scores_a_game_that_starts_with_a_double_as_we_do(client, tmp_path, turn, answer):
    start = f"XGID=-aaa-CBBB--AdB---b-cabBA--:0:0:{turn}:D:0:0:0:0:8"
    record = client.apply_moves(start, [answer] + ["resign", "accept"] * (answer == "take")).record
    record.player_names[:] = "Ann", "Bob"
    result = record.games[0].result
    for suffix, style in STYLES.items():
        file = tmp_path / f"game.{suffix}"
        file.write_bytes(client.write_record(record, format=style).content)
        assert client.read_record(file.read_bytes()).record == record
        shown = gnubg(f"{'import mat' if suffix == 'mat' else 'load match'} {file}", "show score")
        scores = re.findall(r"Ann (\d+), Bob (\d+)", shown)[-1]
        assert [*map(int, scores)] == [result.points * (result.winner == seat) for seat in (0, 1)]

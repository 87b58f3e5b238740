"""The example site, used over HTTP as its page uses it, with a real engine behind it."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from harness.http import fetch
from harness.servers import clean_environment, eventually, running_server, stop
from rollwright_cli.main import main

SITE = Path(__file__).parents[2] / "examples" / "site"
OUTAGE_SECONDS = 4


class Site:
    """Keeps every reply, so that a test can show that none gave anything away."""

    def __init__(self, url):
        self.url, self.replies = url, []

    def ask(self, path, body=None):
        reply = fetch(f"{self.url}/{path}", body and json.dumps(body).encode())
        assert not re.search(rb"rw\d_[\w-]{20}", reply.body), "a reply holds a token"
        self.replies.append(reply.body)
        return reply

    def view(self, link):
        return self.ask(f"links/{link}").json

    def move(self, link, view, move):
        return self.ask(f"links/{link}", {"step": view["step"], "move": move})

    def start(self, game, size, seconds=3600):
        *seats, watch = self.ask("matches", {"game": game, "size": size, "seconds": seconds}).json
        for number, seat in enumerate(seats):
            ready = {"words": f"Zoë {number}", "name": "ABCD"[number] + "nn"}
            assert self.ask(f"links/{seat}", ready).status == 200
        return seats, watch

    def play(self, client, seats, watch, moves=10_000):
        """The AI sits in both seats, and sees only what they see. Gives the spectator's view."""
        view = self.view(watch)
        while view["game"]["phase"] != "PHASE_OVER" and moves:
            game, moves = view["game"], moves - 1
            between = game["phase"] == "PHASE_GAME_OVER"
            move = (
                "next" if between else client.choose_move(game["position"], level=5).move.notation
            )
            reply = self.move(seats[game["player"]], view, move)
            assert reply.status == 200, reply.body
            view = self.view(watch)
            assert (view["you"], view["legal"], view["game"]) == (None, {}, reply.json["game"])
        return view


@contextmanager
def running_site(database, *flags):
    command = [sys.executable, SITE, "--port", "0", "--database", database, *flags]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=clean_environment()
    ) as process:
        try:
            yield Site(process.stdout.readline().split()[-1])
        finally:
            assert stop(process) == 0


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site") / "db", "--engine", server.address) as site:
        yield site


def assert_checks(site, link, before, tmp_path):
    """The saved match proves its dice against the commitment that the players saw."""
    (tmp_path / "match.txt").write_bytes(site.ask(f"links/{link}/match.txt").body)
    seen = ["--commitment", before["diceProof"]["commitment"], "--entropy", "Zoë 0|Zoë 1"]
    ended = CliRunner().invoke(main, ["check-dice", str(tmp_path / "match.txt"), *seen])
    assert ended.exit_code == 0, ended.output


@pytest.mark.parametrize(("game", "size"), [("backgammon", 2), ("tandem", 2)])
def test_two_players_and_a_spectator_finish_a_game(site, client, tmp_path, game, size):
    site.replies.clear()
    seats, watch = site.start(game, size)
    first = site.view(watch)["game"]
    assert site.ask(f"links/{seats[0]}/match.txt").status == 409
    assert site.ask(f"links/{seats[0]}/review").status == 409
    end = site.play(client, seats, watch)

    secret = end["game"]["diceProof"]["secret"].encode()
    assert len(secret) == 32
    assert all(b"PHASE_OVER" in reply for reply in site.replies if secret in reply)
    assert_checks(site, watch, first, tmp_path)
    review = site.ask(f"links/{seats[1]}/review").json
    assert len(review["pr"]) == 2
    assert min(review["pr"]) >= 0


def test_of_many_moves_sent_at_once_one_counts(site):
    seats, watch = site.start("tandem", 2)
    seat = seats[site.view(watch)["game"]["player"]]
    view = site.view(seat)
    moves = [move["notation"] for move in view["legal"]["moves"][:4]]
    with ThreadPoolExecutor(len(moves)) as pool:
        statuses = [reply.status for reply in pool.map(lambda m: site.move(seat, view, m), moves)]
    assert sorted(statuses) == [200, 409, 409, 409]
    assert [move["notation"] for move in site.view(watch)["played"]] == [
        "roll",
        moves[statuses.index(200)],
    ]


def test_a_player_who_offers_to_resign_can_still_move(site, client):
    seats, watch = site.start("backgammon", 5)
    before = site.view(watch)
    mover = before["game"]["player"]
    offered = site.move(seats[mover], before, "resign single").json
    assert (offered["offered"], offered["game"]["phase"]) == (True, "PHASE_MOVE")
    assert "stepGraph" in offered["legal"]
    answers = site.view(seats[1 - mover])["legal"]["moves"]
    assert [move["notation"] for move in answers] == ["accept", "decline"]
    play = client.legal_moves(before["game"]["position"]).moves[0].notation
    assert site.move(seats[mover], offered, play).json["game"]["player"] == 1 - mover


def test_a_forfeit_counts_although_the_opponent_has_moved(site, client):
    seats, watch = site.start("backgammon", 5)
    seen = site.view(watch)
    site.play(client, seats, watch, moves=1)
    assert site.move(seats[0], seen, "forfeit").json["game"]["result"]["matchWinner"] == 1


def test_a_silent_player_loses_on_time(site, tmp_path):
    seats, watch = site.start("backgammon", 11, seconds=1)
    eventually(lambda: site.view(watch)["game"]["phase"] == "PHASE_OVER")
    end = site.view(seats[0])
    first, last = end["played"]
    starter = first["player"]
    assert (last["player"], last["notation"]) == (starter, "timeout")
    assert site.ask(f"links/{watch}/review").json == {"pr": [None, None], "blunders": []}
    result = end["game"]["result"]
    assert (result["ending"], result["matchWinner"]) == ("ENDING_TIMEOUT", 1 - starter)
    assert_checks(site, watch, end["game"], tmp_path)


def test_a_match_goes_on_after_the_site_and_the_server_restart(client, tmp_path):
    with (
        running_server() as server,
        running_site(tmp_path / "db", "--engine", server.address) as site,
    ):
        seats, watch = site.start("backgammon", 1)
        before = site.play(client, seats, watch, moves=6)
    time.sleep(OUTAGE_SECONDS)
    with running_site(tmp_path / "db") as site:  # This time it starts a server of its own.
        after = site.view(watch)
        assert after["game"] == before["game"]
        assert after["elapsedMs"] - before["elapsedMs"] < 1000 * OUTAGE_SECONDS
        end = site.play(client, seats, watch)
        assert end["played"][:7] == before["played"]
        assert_checks(site, watch, before["game"], tmp_path)


def test_only_the_seat_to_act_moves_and_only_once_all_have_given_words(site):
    *seats, watch = site.ask("matches", {"game": "tandem", "size": 3, "seconds": 600}).json
    assert site.ask(f"links/{seats[0]}", {"words": "mine alone", "name": "Ann"}).status == 200
    assert site.ask(f"links/{seats[0]}", {"words": "better ones", "name": ""}).status == 409
    assert b"mine alone" not in site.ask(f"links/{seats[1]}").body
    assert site.move(seats[0], site.view(watch), "roll").status == 409
    for seat in seats[1:]:
        view = site.ask(f"links/{seat}", {"words": "x" * 30, "name": ""}).json
    to_act = view["game"]["player"]
    move = site.view(seats[to_act])["legal"]["moves"][0]["notation"]
    assert site.move(watch, view, move).status == 403
    name = ["Ann", "Player 2", "Player 3"][to_act]
    assert f"{name}'s turn" in site.move(seats[to_act - 1], view, move).json["error"]
    assert site.view(watch)["step"] == view["step"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("matches", {"game": "tandem", "size": True, "seconds": 60}, 400),
        ("matches", {"game": "backgammon", "size": 0, "seconds": 60}, 400),
        ("links/nobody", None, 404),
        ("../matches.py", None, 404),
        ("matches", {"game": "chess", "size": 1, "seconds": 60}, 400),
        ("matches", {"game": "tandem", "size": 5, "seconds": 60}, 400),
        ("matches", {"game": "tandem", "size": 2, "seconds": 10**12}, 400),
        ("matches", ["tandem"], 400),
    ],
)
def test_a_bad_request_gets_a_sentence(site, path, body, status):
    reply = site.ask(path, body)
    assert (reply.status, list(reply.json)) == (status, ["error"])

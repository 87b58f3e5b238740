from collections import Counter
from functools import cache
from itertools import islice

import numpy as np
import pytest
from click.testing import CliRunner

import rollwright_core as rw
from rollwright import TandemOptions
from rollwright_cli.commands import people
from rollwright_cli.main import main
from rollwright_core.ai.people import model
from rollwright_core.ai.people.backgammon import BackgammonPerson
from rollwright_core.ai.player import new_player
from rollwright_core.analysis.choice import STRENGTHS
from rollwright_core.questions import Candidate, Choose
from rollwright_core.training.people import learning
from rollwright_core.training.people.calibration import SCALES, outcomes, pr_of, self_play
from tests.support.calls import refused

OPENING = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"
CLOSED_OUT = "XGID=-ECCBa-----------aabbbbbbB:2:1:1:00:0:0:0:5:10"


@cache
def engine():
    return rw.Engine()


def moves(position, count=200, **strength):
    game = rw.open_game(position)
    return Counter(engine().choose(game, seed=n, **strength).move.notation for n in range(count))


@pytest.mark.parametrize("pr", [2, 7, 18, 35])
def test_no_strength_redoubles_when_closed_out_or_buries_a_checker_in_the_opening(pr):
    assert set(moves(CLOSED_OUT, pr=pr)) == {"roll"}
    opening = moves(OPENING, pr=pr)
    assert opening.most_common(1)[0][0] == "8/5 6/5"
    assert "6/2" not in opening


@pytest.mark.parametrize(("wins", "may_pass"), [(0.49, True), (0.51, False)])
def test_only_the_underdog_passes_by_mistake(wins, may_pass):
    state = rw.open_game(OPENING.replace(":31:", ":D:")).table
    chances = [(each, 1 - each) if state.player == 0 else (1 - each, each) for each in (wins, 0)]
    ranking = [
        Candidate("take", chances[0], -0.99, 0, (0, 0)),
        Candidate("drop", chances[1], -1, 0, (0, 0)),
    ]
    takers = (
        BackgammonPerson(Choose("backgammon", b"", seed=n), "backgammon", 30) for n in range(200)
    )
    assert (
        any(each.cube_action(state, ranking)[0].notation == "drop" for each in takers) == may_pass
    )


def test_a_seed_repeats_a_move_and_a_low_level_is_its_pr():
    position = OPENING.replace(":31:", ":43:")
    assert len(moves(position, pr=18)) > 2
    assert moves(position, pr=18) == moves(position, level=2)


@pytest.mark.parametrize("name", SCALES)
def test_the_shipped_scale_covers_the_range_that_is_offered(name):
    game, options = SCALES[name]
    least, most, _ = STRENGTHS[game.name].range_at(game.new(options))
    prs, _ = model.load_model(model.SHIPPED).dials[name]
    assert prs[0] <= least
    assert prs[-1] >= most


@pytest.mark.parametrize(("name", "prs"), [("backgammon", (6, 20)), ("tandem_3", (6, 12))])
def test_a_review_gives_about_the_pr_that_was_asked_for(name, prs):
    game = SCALES[name].game
    player = new_player(game.name)
    states = islice(self_play(player, SCALES[name], seed=1), 150)
    found = [outcomes(player, game, state, prs) for state in states]
    for at, pr in enumerate(prs):
        assert pr_of([each for own in found for each in own[at]]) == pytest.approx(pr, rel=0.35)


def test_a_pr_outside_the_listed_range_or_beside_a_level_is_refused(client):
    ranges = {game.name: game.pr_ranges[0] for game in client.list_games().games}
    tandem = client.new_game(tandem=TandemOptions()).game.state
    for state, offered in (OPENING, ranges["backgammon"]), (tandem, ranges["tandem"]):
        assert all(
            client.choose_move(state, pr=pr).move.notation for pr in (offered.min, offered.max)
        )
        for pr in offered.min - 0.1, offered.max + 0.1, 0, float("nan"):
            with refused("INVALID_REQUEST", f"pr must be {offered.min:g} to {offered.max:g}"):
                client.choose_move(state, pr=pr)
    with refused("INVALID_REQUEST", "give level or pr, not both"):
        client.choose_move(OPENING, level=3, pr=8)


@pytest.mark.parametrize(
    ("board", "rest", "move"),
    [
        ("------H-----------------b-", "00:0:0:0:0", "resign single"),
        ("------H-----------------b-", "21:0:0:0:0", "resign single"),
        ("-------------O----------b-", "00:0:0:0:0", "resign gammon"),
        ("-------------O----------b-", "00:0:4:1:5", "resign single"),
        ("-------------------O----b-", "21:0:0:0:0", "resign backgammon"),
        ("------NA----------------b-", "00:0:0:0:0", "roll"),  # It may yet save the gammon.
        ("-D----------------------b-", "00:0:0:0:0", "roll"),  # Any double wins.
    ],
)
def test_a_settled_game_is_resigned_for_what_it_would_cost(client, board, rest, move):
    position = f"XGID={board}:0:0:1:{rest}:10"
    assert not client.choose_move(position).move.notation.startswith("resign")
    chosen = client.choose_move(position, may_resign=True)
    assert chosen.move.notation == move
    if move != "roll":
        offered = client.choose_move(position, may_resign=True, apply=True).game
        assert client.choose_move(offered.state).move.notation == "accept"


def test_learning_finds_a_habit_that_equity_does_not_explain():
    random = np.random.default_rng(0)

    def example():
        facts = random.normal(size=(4, 3)).astype(np.float32), np.ones(1, np.float32)
        losses = random.exponential(0.02, 4).astype(np.float32)
        return learning.Example(lambda: facts, losses, int(facts[0][:, 1].argmax()))

    examples = [example() for _ in range(3000)]
    habits = learning.learned(learning.new_habits(examples[0], (8, 8)), examples[200:], 50)
    looks = [(habits.impressions(*e.facts(), e.losses).look, e.chosen) for e in examples[:200]]
    assert sum(look.argmax() == chosen for look, chosen in looks) > 180


def test_a_folder_of_matches_is_fitted_to_a_file_that_plays(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "_in_use", [])
    out = tmp_path / "club.npz"
    arguments = ["people", "fit", str(tmp_path), "--out", str(out), "--decisions", "50"]
    (tmp_path / "notes.txt").write_text("Bring dice.")
    assert "has 0 decisions" in CliRunner().invoke(main, arguments).output
    for seed in range(10):
        game = rw.new_game("backgammon", match_length=3, seed=seed)
        while not game.over:
            game = game.play(engine().choose(game, level=2, seed=seed).move)
        (tmp_path / f"{seed}.mat").write_bytes(rw.record_game(game).write())
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    assert "Left out" in result.output
    monkeypatch.setattr(model, "_in_use", [])
    monkeypatch.setenv(model.VARIABLE, str(out))
    assert engine().choose(rw.open_game(OPENING), pr=5, seed=1).move.notation == "8/5 6/5"
    assert (model.model_in_use().plays.heads != model.load_model(model.SHIPPED).plays.heads).any()


def test_calibrating_a_file_keeps_its_habits(tmp_path, monkeypatch):
    shipped, out = model.load_model(model.SHIPPED), tmp_path / "club.npz"
    club = shipped._replace(plays=shipped.plays._replace(heads=-shipped.plays.heads))
    out.write_bytes(model.model_bytes(club))
    monkeypatch.setattr(model, "_in_use", [])
    monkeypatch.setattr(people, "self_play", lambda *_: ())
    monkeypatch.setattr(people, "dial", lambda *_: np.ones((2, 2)))
    result = CliRunner().invoke(main, ["people", "calibrate", "backgammon", "--out", str(out)])
    assert result.exit_code == 0, result.output
    after = model.load_model(out)
    assert (after.plays.heads == club.plays.heads).all()
    assert (after.dials["backgammon"] == 1).all()


@pytest.mark.parametrize("content", [b"", b"text", model.SHIPPED.read_bytes()[:5000]], ids=len)
def test_a_damaged_file_of_habits_is_named(tmp_path, content):
    (tmp_path / "club.npz").write_bytes(content)
    with pytest.raises(rw.WeightsError, match=r"club\.npz is not a file that"):
        model.load_model(tmp_path / "club.npz")

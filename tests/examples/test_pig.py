"""docs/contributing.md's game, installed as that page says, with nothing but its rules."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from harness.servers import running_server
from rollwright import Client, Phase

ROOT = Path(__file__).parents[2]
PIG = ROOT / "examples/pig"


@pytest.fixture(scope="module")
def with_pig(tmp_path_factory):
    """What an editable install leaves, written here since building one needs the network."""
    project = tomllib.loads((PIG / "pyproject.toml").read_text())["project"]
    ((group, points),) = project["entry-points"].items()
    info = tmp_path_factory.mktemp("site") / "rollwright_pig-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    lines = [f"[{group}]", *(f"{name} = {entry}" for name, entry in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    return {"PYTHONPATH": f"{info.parent}{os.pathsep}{PIG}"}


def python(variables, *arguments):
    command = [sys.executable, *arguments]
    ended = subprocess.run(
        command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def test_a_real_server_plays_and_analyses_it(with_pig):
    with running_server(**with_pig) as server, Client(server.address, timeout=240) as client:
        assert client.list_games().games[-1].name == "pig"
        game = client.new_game(position="PIG=30", seed=1).game
        while game.phase != Phase.PHASE_OVER:
            if game.player == 0:
                game = client.apply_move(game.state, client.legal_moves(game.state).moves[0]).game
            else:
                game = client.choose_move(game.state, level=5, apply=True).game
        assert game.position.split(":")[1 + game.result.winner] == "30"

        # With 93 in hand, another roll would risk it all for next to nothing.
        rich = "PIG=100:0:50:0:90:3"
        analysis = client.analyse_position(rich, level=5, include_rolls=True)
        *_, rollout = client.rollout(rich, trials=144, seed=1)
        for reply in analysis, rollout:
            assert [each.move.notation for each in reply.candidates] == ["hold", "again"]
        assert len(analysis.rolls) == 6


AGAINST_RANDOM = """
import random, rollwright_core as rw

engine, wins = rw.Engine(), 0
for seed in range(60):
    game, chance = rw.new_game("pig", goal=30, seed=seed), random.Random(seed)
    while not game.over:
        moves = game.legal_moves()
        ours = game.player == seed % 2 and len(moves) > 1
        game = game.play(engine.choose(game, 5, seed=1).move if ours else chance.choice(moves))
    wins += game.result.winner == seed % 2
print(wins)
"""


def test_the_player_that_it_gets_for_nothing_beats_a_random_one(with_pig):
    assert int(python(with_pig, "-c", AGAINST_RANDOM)) >= 40


def test_it_passes_the_tests_that_every_game_must(with_pig):
    output = python(with_pig, "-m", "pytest", "-q", "-pno:cacheprovider", "tests/core", "-k", "pig")
    assert int(output.splitlines()[-1].split()[0]) > 10

"""Real positions, and how long the AI takes over them with no service in the way."""

import itertools
import time
from typing import NamedTuple

from engine_service.jobs.contract import MAX_SEARCH_SECONDS
from rollwright import BackgammonOptions, Phase, TandemOptions
from rollwright_core.games.catalogue import GAMES
from rollwright_core.questions import Choose

OPTIONS = {"backgammon": BackgammonOptions(), "tandem": TandemOptions()}


class Decision(NamedTuple):
    kind: str
    position: str


def decisions(client, kind):
    """Yield the unforced decisions of seeded games that level 5 plays against itself."""
    for seed in itertools.count():
        game = client.new_game(seed=seed, **{kind: OPTIONS[kind]}).game
        while game.phase != Phase.PHASE_OVER:
            if not game.forced:
                yield Decision(kind, game.position)
            game = client.choose_move(game.state, level=5, seed=seed, apply=True).game


def thinking_seconds(players, decision, level, candidates=1):
    game = GAMES[decision.kind]
    position = game.pack(game.parse_position(decision.position))
    question = Choose(game.name, position, level, max_candidates=candidates, seed=0)
    start = time.monotonic()
    players[game.name].choose(question, start + MAX_SEARCH_SECONDS)
    return time.monotonic() - start

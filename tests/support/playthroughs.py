"""Seeded games of any kind, played straight through the rules."""

import random

from rollwright_core.games.backgammon.state import Options as BackgammonOptions
from rollwright_core.games.backgammon.state import Variant
from rollwright_core.games.catalogue import CATALOGUE
from rollwright_core.games.protocol import MoveKind, Phase
from rollwright_core.games.tandem.state import Options as TandemOptions
from rollwright_core.records.record import Roll

CHOSEN_SETUPS = {
    "backgammon": {
        "plain": BackgammonOptions(),
        "money": BackgammonOptions(cube=True, jacoby=True, beavers=True, cube_limit=16),
        "match": BackgammonOptions(match_length=5),
        "nackgammon": BackgammonOptions(variant=Variant.NACKGAMMON, gammons=True),
        "hypergammon": BackgammonOptions(variant=Variant.HYPERGAMMON, match_length=3, cube=False),
        "portes": BackgammonOptions(variant=Variant.PORTES, cube=True, jacoby=True),
        "plakoto": BackgammonOptions(variant=Variant.PLAKOTO),
        "fevga": BackgammonOptions(variant=Variant.FEVGA, gammons=False),
        "long_nardi": BackgammonOptions(variant=Variant.LONG_NARDI, match_length=2, cube=True),
        "tavli": BackgammonOptions(variant=Variant.TAVLI),
    },
    "tandem": {
        "two": TandemOptions(players=2, max_turns=60),
        "three": TandemOptions(players=3, may_pass=True, max_turns=60),
        "four": TandemOptions(players=4, max_turns=60),
    },
}
SETUPS = {name: {"default": entry.options()} for name, entry in CATALOGUE.items()} | CHOSEN_SETUPS
"""Each game's options that the conformance suite plays under."""


def playthrough(game, options, seed, resigning=0.01, position=None):
    """Every state of a game with the move made in it: a `Roll` for a roll, and None at the end."""
    # Only `random()` is promised to give the same numbers in every version of Python.
    chance = random.Random(seed).random
    dice = iter(lambda: int(chance() * 6) + 1, None)
    state = game.new(options, position)
    resigned = set()
    while state.phase != Phase.OVER:
        moves = game.legal_moves(state)
        eager = state.phase == Phase.ROLL and chance() < 0.9
        move = moves[0 if eager else int(chance() * len(moves))]
        if not state.result and chance() < resigning:
            player = int(chance() * state.players)
            if player not in resigned:
                move = game.parse_move(state, "resign", player)
                resigned.add(player)
        if move.kind == MoveKind.ROLL:
            following = game.draw(state, dice)
            move = Roll(following.player, following.dice)
        else:
            following = game.apply(state, move)
        yield state, move
        state = following
    yield state, None

"""Games between levels, through the same `Player` that a worker runs."""

import math

from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.protocol import MoveKind, Phase
from rollwright_core.questions import Choose


def ask(player, state, level, seed=None):
    question = Choose(GAME.name, GAME.pack(state), level, seed=seed)
    return player.choose(question, math.inf).candidates[0]


def play(player, state, levels, random):
    """Yield each move of a game or match as (state, move, candidate, next state).

    Rolls are left out, as is the candidate of a word that is forced.
    """
    dice = iter(lambda: random.randint(1, 6), None)
    while state.phase != Phase.OVER:
        chosen = None
        if state.phase == Phase.MOVE or len(moves := GAME.legal_moves(state)) > 1:
            chosen = ask(player, state, levels[state.player], random.getrandbits(32))
            moves = [GAME.parse_move(state, chosen.notation)]
        if moves[0].kind == MoveKind.ROLL:
            state = GAME.draw(state, dice)
        else:
            before, state = state, GAME.apply(state, moves[0])
            yield before, moves[0], chosen, state

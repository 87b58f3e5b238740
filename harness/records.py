"""Match text of any length."""

import random
from itertools import zip_longest

from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.state import Options

_TURNS_A_GAME = 30


def session(turns):
    """A money session of exactly so many turns: random games, each resigned."""
    rng, lines = random.Random(1), ["0 point match"]
    for number, done in enumerate(range(0, turns, _TURNS_A_GAME)):
        state, played = GAME.new(Options(), first_player=0), []
        for _ in range(min(_TURNS_A_GAME, turns - done)):
            dice = (rng.randint(1, 6), rng.randint(1, 6)) if played else (3, 1)
            state = GAME.roll(state, dice)
            move = rng.choice(GAME.legal_moves(state))
            played.append(f"{dice[0]}{dice[1]}: {move.notation if move.steps else ''}")
            state = GAME.apply(state, move)
        rows = enumerate(zip_longest(played[::2], played[1::2], fillvalue=""), 1)
        lines += [f" Game {number + 1}", f" Ann : {number:<26}Bob : 0"]
        lines += [f"{row:3}) {left:<28} {right}" for row, (left, right) in rows]
        lines.append("      Wins 1 point")
    return "\n".join(lines)

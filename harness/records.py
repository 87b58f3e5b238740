"""Match text of any length."""

import random
from itertools import zip_longest

from rollwright_core.games.backgammon.game import Backgammon
from rollwright_core.games.backgammon.state import Options

_TURNS_A_GAME = 40


def session(turns):
    """A money session of exactly so many turns: the same game, resigned again and again."""
    rules, rng, entries = Backgammon(), random.Random(1), []
    state = rules.new(Options(), first_player=0)
    for _ in range(_TURNS_A_GAME):
        dice = (rng.randint(1, 6), rng.randint(1, 6)) if entries else (3, 1)
        state = rules.roll(state, dice)
        move = rng.choice(rules.legal_moves(state))
        entries.append(f"{dice[0]}{dice[1]}: {move.notation}")
        state = rules.apply(state, move)
    lines = ["0 point match"]
    for number, done in enumerate(range(0, turns, _TURNS_A_GAME)):
        played = entries[: turns - done]
        rows = enumerate(zip_longest(played[::2], played[1::2], fillvalue=""), 1)
        lines += [f" Game {number + 1}", f" Ann : {number:<26}Bob : 0"]
        lines += [f"{row:3}) {left:<28} {right}" for row, (left, right) in rows]
        lines.append("      Wins 1 point")
    return "\n".join(lines)

"""Whole games of Tandem through the public rules, between the racer and levels of the AI."""

import math
import random
import time
from dataclasses import dataclass, field
from functools import cache

from rollwright_core.ai.tandem.player import Player
from rollwright_core.games.tandem.board import distance_to_finish, seats
from rollwright_core.games.tandem.game import GAME as TANDEM
from rollwright_core.games.tandem.standing import is_frozen
from rollwright_core.games.tandem.state import Options
from rollwright_core.questions import Choose

RACER = 0
"""Stands among the levels for the racer."""


@dataclass
class Log:
    """One game."""

    winner: int | None = None
    turns: int = 0
    chances: list = field(default_factory=list)
    """What the AI stated after each of its moves."""
    seconds: dict = field(default_factory=dict)
    """For each level, the CPU of each of its answers."""


@cache
def player():
    return Player()


def racers_move(state, rng):
    """The move that lowers its fence's cost most: 0 if frozen, else 1 + distance / 3.5."""

    def cost(colour, fence):
        nearest = min(distance_to_finish(colour, peg) for peg in fence)
        return 0 if is_frozen(colour, fence) else 1 + nearest / 3.5

    colours = {
        peg: colour
        for colour in seats(state.players)[state.player]
        for fence in state.fences[colour]
        for peg in fence
    }

    def gain(move):
        if not move.start:
            return -math.inf
        colour = colours[move.start]
        saved = cost(colour, (move.anchor, move.start)) - cost(colour, (move.anchor, move.end))
        return round(saved, 9)

    return max(TANDEM.legal_moves(state), key=lambda move: (gain(move), rng.random()))


def play_game(levels, seed, start=None):
    """`levels` is indexed by seat. The dice depend on the seed alone."""
    dice, rng = random.Random(f"dice {seed}"), random.Random(f"choices {seed}")
    rolls = iter(lambda: dice.randint(1, 6), 0)
    state, log = start or TANDEM.new(Options(len(levels))), Log()
    while not state.result:
        state = TANDEM.draw(state, rolls)
        if (level := levels[state.player]) == RACER:
            move = racers_move(state, rng)
        else:
            question = Choose("tandem", TANDEM.pack(state), level, seed=rng.getrandbits(32))
            answer, began = player().choose, time.process_time()
            best = answer(question, math.inf).candidates[0]
            log.seconds.setdefault(level, []).append(time.process_time() - began)
            log.chances.append(best.win_probabilities)
            move = TANDEM.parse_move(state, best.notation)
        state = TANDEM.apply(state, move)
    log.winner, log.turns = state.result.winner, state.turn
    return log


def rotated_games(level, other, players, games, seed):
    """Yield `level`'s seat and the game. Each run of dice is played once from every seat."""
    for index in range(games):
        seat = index % players
        levels = [level if place == seat else other for place in range(players)]
        yield seat, play_game(levels, f"{seed} {level} {other} {players} {index // players}")

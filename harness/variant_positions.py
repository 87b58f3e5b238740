"""Positions of any backgammon variant, each before a roll, and the evaluator's figures for them."""

import csv
import math
from contextlib import suppress
from itertools import islice
from random import Random

import numpy as np

from harness.backgammon_games import play
from harness.greedy import Greedy
from rollwright_core.games.backgammon import board
from rollwright_core.games.backgammon.game import GAME
from rollwright_core.games.backgammon.points import BAR, OFF
from rollwright_core.games.backgammon.state import Options, Variant
from rollwright_core.games.errors import RuleError
from rollwright_core.questions import Analyse

VARIANTS = [variant for variant in Variant if variant is not Variant.TAVLI]


def cubeless(variant):
    return Options(variant, gammons=True, cube=False)


def from_games(player, variant, count, seed, share=0.2):
    """A share of the turns of the player's games at level 5."""
    random = Random(seed)

    def positions():
        while True:
            for *_, after in play(player, GAME.new(cubeless(variant)), (5, 5), random):
                if not after.result and random.random() < share:
                    yield after

    return list(islice(positions(), count))


def from_greedy_games(variant, count, seed):
    """No net has a say in these, so they stay the same whatever the weights."""
    return from_games(Greedy(), variant, count, seed, share=0.5)


def set_up_at_random(variant, count, seed):
    """Checkers in heaps anywhere, and often some borne off, as no game would leave them."""
    random, positions = Random(seed), []
    while len(positions) < count:
        sides, pins = ([0] * (BAR + 1), [0] * (BAR + 1)), ([], [])
        for player, (mine, theirs) in enumerate((sides, sides[::-1])):
            points = random.sample(range(1, BAR + variant.hits), random.randint(2, 9))
            points += [OFF] * (random.random() < 0.25)
            for point in random.choices(points, k=board.CHECKERS[variant]):
                facing = board.opposite(variant, point)
                if OFF < point < BAR and theirs[facing]:
                    if variant is not Variant.PLAKOTO or theirs[facing] > 1:
                        continue
                    pins[1 - player].append(facing)
                mine[point] += 1
        options = cubeless(variant)._replace(board=sides, pinned=[set(each) for each in pins])
        with suppress(RuleError):
            if not (state := GAME.new(options, first_player=0)).result:
                positions.append(state)
    return positions


def exact_hypergammon(path):
    """The positions and equities of a file with the columns position_id and equity."""
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    states = [GAME.new(cubeless(Variant.HYPERGAMMON), row["position_id"]) for row in rows]
    return states, np.array([float(row["equity"]) for row in rows])


def equities(player, positions, level):
    questions = (Analyse(GAME.name, GAME.pack(state), level) for state in positions)
    return np.array([player.analyse(each, math.inf).candidates[0].value for each in questions])


def lookahead_gaps(player, positions):
    """What one turn of lookahead adds to the evaluator's equity for the player on roll."""
    return equities(player, positions, 6) - equities(player, positions, 5)

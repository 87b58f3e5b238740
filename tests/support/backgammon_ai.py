"""Puts questions to the backgammon AI, in this process."""

import math
from functools import cache

from ai_worker.backgammon.decision import GAME
from ai_worker.backgammon.player import Player
from engine_service.games.backgammon.points import BAR
from engine_service.games.backgammon.state import Options
from engine_service.jobs.kinds import Analyse, Choose

START = {24: 2, 13: 5, 8: 3, 6: 5}

shared_player = cache(Player)


def position(mover=START, opponent=START, dice=(), **options):
    """Player 0 is on roll. Checkers that are left out have been borne off."""
    sides = tuple(tuple(side.get(p, 0) for p in range(BAR + 1)) for side in (mover, opponent))
    state = GAME.new(Options(board=sides, **options), first_player=0)._replace(first_roll=False)
    return GAME.roll(state, dice) if dice else state


def after(state, *moves, player=None):
    for move in moves:
        state = GAME.apply(state, GAME.parse_move(state, move, player))
    return state


def ask(state, level=7, deadline=math.inf, **question):
    return shared_player().choose(Choose(GAME.name, GAME.pack(state), level, **question), deadline)


def analysis(state, *moves, level=7):
    question = Analyse(GAME.name, GAME.pack(state), level, moves=moves, luck=True)
    return shared_player().analyse(question, math.inf)


def choice(state, level=7, **question):
    return ask(state, level, **question).candidates[0].notation
